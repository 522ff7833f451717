// Numbers to and from text, the same in every locale.
#pragma once

#include <optional>
#include "app/core/words.h"

namespace vergence {

/// A finite number that fills the text, apart from spaces around it.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that parses back to the same number.
std::string number_text(double value);
std::string fixed_text(double value, int decimals);

}  // namespace vergence
