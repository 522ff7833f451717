#include "app/source/video/stated_size.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <string>

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace vergence {
namespace {

/// Returns 0 for a segment of unknown size, as one is that was written to a pipe.
uint64_t end_of_segment(const std::string& head) {
  const size_t id = head.find("\x18\x53\x80\x67");
  if (id == std::string::npos || id + 12 > head.size() || head[id + 4] == 0) return 0;
  // The leading zeros say how many bytes the number has, and all ones mean that it is unknown.
  const int bytes = std::countl_zero(static_cast<uint8_t>(head[id + 4])) + 1;
  const uint64_t unknown = (uint64_t{1} << (7 * bytes)) - 1;
  const uint64_t size = (AV_RB64(&head[id + 4]) >> (64 - 8 * bytes)) & unknown;
  return size == unknown ? 0 : id + 4 + bytes + size;
}

}  // namespace

bool is_shorter_than_stated(const Path& path, std::string_view format) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  if (error) return false;
  std::string head(256, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (format.starts_with("matroska")) return size < end_of_segment(head);
  if (format == "avi") return AV_RL32(&head[4]) != UINT32_MAX && size < AV_RL32(&head[4]);
  // A capture that begins within a packet may be of any length.
  const bool begins_with_packet = head[0] == 'G' || head[4] == 'G';
  return format == "mpegts" && begins_with_packet &&
         std::ranges::none_of(std::array{188U, 192U, 204U},
                              [&](unsigned packet) { return size % packet == 0; });
}

}  // namespace vergence
