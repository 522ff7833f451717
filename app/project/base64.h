// RFC 4648, with padding.
#pragma once

#include <optional>
#include <string>

namespace vergence {

std::string encode_base64(std::string_view bytes);
/// The result is empty if the text is not base64.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace vergence
