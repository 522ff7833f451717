// Numbers to and from text, the same in every locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vergence {

std::string_view trimmed(std::string_view text);
std::string without_byte_order_mark(std::string text);

/// A finite number that fills the text, apart from spaces around it.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that parses back to the same number.
std::string number_text(double value);
std::string fixed_text(double value, int decimals);

/// "a, b or c".
std::string alternatives_text(const std::vector<std::string>& items);

}  // namespace vergence
