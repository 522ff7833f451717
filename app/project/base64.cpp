#include "app/project/base64.h"

#include <array>
#include <cstdint>

namespace vergence {
namespace {

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  auto next = text.begin();
  uint32_t bits = 0;
  int count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<uint8_t>(byte);
    for (count += 8; count >= 6; count -= 6) *next++ = kBase64Digits[bits >> (count - 6) & 63];
  }
  if (count > 0) *next = kBase64Digits[bits << (6 - count) & 63];
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  if (text.size() % 4 != 0) return std::nullopt;
  for (int pad = 0; pad < 2 && text.ends_with('='); ++pad) text.remove_suffix(1);
  std::array<size_t, 256> values{};
  for (size_t code = 0; code < values.size(); ++code)
    values[code] = kBase64Digits.find(static_cast<char>(code));

  std::string bytes;
  bytes.reserve(text.size() * 3 / 4);
  size_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    const size_t value = values[static_cast<uint8_t>(digit)];
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | value;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(static_cast<char>(bits >> count));
  }
  return bytes;
}

}  // namespace vergence
