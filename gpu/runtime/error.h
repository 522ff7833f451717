#pragma once

#include <stdexcept>

namespace vergence {

/// Anything that went wrong, as one sentence for the user: what, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Unwinds work whose result is no longer wanted. It is not a failure.
class Cancelled : public std::exception {};

}  // namespace vergence
