#pragma once

#include <stdexcept>

namespace freshet::storage {

// The database failed or cannot be reached. Unless this is an OutcomeUnknown, nothing was stored.
// The message never holds a password.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A commit may or may not have happened, so it must never be replayed.
class OutcomeUnknown : public Error {
 public:
  using Error::Error;
};

// Stored bytes are not what was written, or a row that must exist does not. Trying again will not
// help, but the rows around it can still be used.
class Damage : public Error {
 public:
  using Error::Error;
};

}  // namespace freshet::storage
