#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace vergence {

/// A setting with which the user can answer a message. The command line words it as a flag, Python as a
/// keyword, and the window as a button.
struct Remedy {
  std::string setting;                ///< It is named as its flag is, without the dashes.
  std::vector<std::string> values{};  ///< Those to choose from, if the message can propose any.
  std::string purpose{};              ///< A phrase to follow the setting, such as "if the cameras converge".

  bool operator==(const Remedy&) const = default;
};

using Remedies = std::vector<Remedy>;

/// Anything that went wrong, as a sentence for the user that names no flag and no button.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& sentence, Remedies alternatives = {})
      : std::runtime_error(sentence), remedies(std::move(alternatives)) {}

  Remedies remedies;
};

/// Unwinds work whose result is no longer wanted. It is not a failure.
class Cancelled : public std::exception {};

}  // namespace vergence
