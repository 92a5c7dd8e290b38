// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). Browsers withhold crypto.subtle from a plain-HTTP page
// unless it is on localhost, and a team's shared server is often just such a page.

const BLOCK_BYTES = 64;

/** @param {number} count */
function firstPrimes(count) {
  /** @type {number[]} */
  const primes = [];
  for (let n = 2; primes.length < count; n++) {
    if (primes.every((prime) => n % prime !== 0)) primes.push(n);
  }
  return primes;
}

/** @param {number} root */
const fractionBits = (root) => (root % 1) * 2 ** 32;
const INITIAL_STATE = Uint32Array.from(firstPrimes(8).map(Math.sqrt), fractionBits);
const ROUND_CONSTANTS = Uint32Array.from(firstPrimes(64).map(Math.cbrt), fractionBits);

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Uint8Array} message */
function padded(message) {
  const bytes = new Uint8Array(Math.ceil((message.length + 9) / BLOCK_BYTES) * BLOCK_BYTES);
  bytes.set(message);
  bytes[message.length] = 0x80;
  const view = new DataView(bytes.buffer);
  view.setBigUint64(bytes.length - 8, BigInt(message.length * 8));
  return view;
}

/** @type {(blocks: DataView, offset: number) => Uint32Array} */
function schedule(blocks, offset) {
  const words = new Uint32Array(64);
  for (let i = 0; i < 16; i++) words[i] = blocks.getUint32(offset + 4 * i);
  for (let i = 16; i < 64; i++) {
    const [far, near] = [words[i - 15], words[i - 2]];
    const sigma0 = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const sigma1 = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    words[i] = words[i - 16] + sigma0 + words[i - 7] + sigma1;
  }
  return words;
}

/** @type {(state: Uint32Array, words: Uint32Array) => Uint32Array<ArrayBuffer>} */
function compress(state, words) {
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const t = h + sum1 + choice + ROUND_CONSTANTS[i] + words[i];
    [a, b, c, d, e, f, g, h] = [(t + sum0 + majority) | 0, a, b, c, (d + t) | 0, e, f, g];
  }
  return Uint32Array.from([a, b, c, d, e, f, g, h], (word, i) => word + state[i]);
}

/** @type {(message: Uint8Array) => Uint8Array} */
export function sha256(message) {
  const blocks = padded(message);
  let state = INITIAL_STATE;
  for (let offset = 0; offset < blocks.byteLength; offset += BLOCK_BYTES) {
    state = compress(state, schedule(blocks, offset));
  }
  return Uint8Array.from({ length: 32 }, (_, i) => state[i >> 2] >>> (24 - 8 * (i % 4)));
}

/** @type {(key: Uint8Array, message: Uint8Array) => Uint8Array} */
export function hmacSha256(key, message) {
  const block = new Uint8Array(BLOCK_BYTES);
  block.set(key.length > BLOCK_BYTES ? sha256(key) : key);
  /** @type {(pad: number, rest: Uint8Array) => Uint8Array} */
  const keyed = (pad, rest) => sha256(Uint8Array.from([...block.map((b) => b ^ pad), ...rest]));
  return keyed(0x5c, keyed(0x36, message));
}
