#include "app/source/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <regex>

#include "app/source/video/ffmpeg_functions.h"

namespace vergence {
namespace {

/// The start of a field that holds a credential, with the mark before it.
const std::string kSecretField =
    "[/?&;_,# "
    "](?:[a-z-]*(?:pas|pw|psw|token|key|secret|auth|sig|cred|login|user|usr|account)[a-z-]*(?:=|:|%3d)|"
    "(?:password|passwd|pwd)/)";
const std::string kChannelField =
    "[/?&;_,]((?:channel|chn?|chid|cam|camera|subtype|stream|streamtype|profile)=[a-z0-9]{1,12})(?=$|[/"
    "&;_,.])";

struct AddressParts {
  std::string place;   ///< The scheme, the host and the path, up to the first field.
  std::string fields;  ///< They may hold secrets.
};

size_t first_secret_in(const std::string& text) {
  static const std::regex secret(kSecretField, std::regex::icase);
  std::smatch found;
  return std::regex_search(text, found, secret) ? static_cast<size_t>(found.position()) : std::string::npos;
}

/// A password may hold any character. So the user's part ends at the last @, unless that is a later secret's.
std::string without_user(const std::string& text) {
  static const std::regex host(R"(^(\[[^\]]*\]|[\w.-]+)(:\d+)?([/?]|$))");
  const size_t secret = first_secret_in(text);
  const size_t start = text.rfind('@', secret) + 1;
  std::string rest = text.substr(start);
  return std::regex_search(rest, host) ? rest : text.substr(text.rfind('@') + 1);
}

AddressParts parts_of_address(const std::string& address) {
  // The depth to which std::regex recurses grows with its input.
  constexpr size_t kLongest = 4096;
  static const std::regex scheme(R"(^[a-zA-Z][\w+.-]*:/+)");
  const std::string text = address.substr(0, kLongest);
  std::smatch found;
  const std::string start = std::regex_search(text, found, scheme) ? found.str() : "";
  const std::string rest = without_user(text.substr(start.size()));
  const size_t end = std::min({rest.find_first_of("?&;# "), first_secret_in(rest), rest.size()});
  return {start + rest.substr(0, end), rest.substr(end)};
}

const std::regex& channel_field() {
  static const std::regex field(kChannelField, std::regex::icase);
  return field;
}

}  // namespace

std::string public_address(const std::string& address) {
  const AddressParts parts = parts_of_address(address);
  std::string shown = parts.place;
  for (std::sregex_iterator field(parts.fields.begin(), parts.fields.end(), channel_field()), end;
       field != end; ++field)
    shown += (shown.size() == parts.place.size() ? "?" : "&") + field->str(1);
  return shown;
}

std::string camera_name(const std::string& address) {
  static const std::regex secret(kSecretField + "(?:(?!_[a-z]+=)[^&;/])*", std::regex::icase);
  const std::string others = std::regex_replace(
      std::regex_replace(parts_of_address(address).fields, secret, ""), channel_field(), "");
  if (others.empty()) return public_address(address);
  // Sixteen bits tell a recorder's channels apart, and are too few to give away a secret of an unknown name.
  return fmt::format("{} #{:04x}", public_address(address),
                     av_crc(av_crc_get_table(AV_CRC_16_ANSI), 0,
                            reinterpret_cast<const uint8_t*>(others.data()), others.size()));
}

}  // namespace vergence
