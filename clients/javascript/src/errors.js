class FreshetError extends Error {
  name = "FreshetError";
}

module.exports = { FreshetError };
