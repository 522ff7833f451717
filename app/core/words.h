#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vergence {

std::string_view trimmed(std::string_view text);
std::string without_byte_order_mark(std::string text);

/// Puts A to Z in lower case, the same in every locale.
std::string case_folded(std::string_view text);

/// Joins the items as "a, b or c".
std::string alternatives_text(const std::vector<std::string>& items);

}  // namespace vergence
