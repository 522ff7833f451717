// Numbers to and from text, the same in every locale.
#pragma once

#include <optional>
#include "app/core/words.h"

namespace vergence {

/// Reads a finite number. The result is empty if the text holds anything more than that and spaces.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that parses back to the same number.
std::string number_text(double value);
std::string fixed_text(double value, int decimals);

}  // namespace vergence
