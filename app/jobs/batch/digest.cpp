#include "app/jobs/batch/digest.h"

#include <fmt/ranges.h>

#include <array>

extern "C" {
#include <libavutil/md5.h>
}

namespace vergence {

std::string digest_of(std::string_view bytes) {
  std::array<uint8_t, 16> sum{};
  av_md5_sum(sum.data(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  return fmt::format("{:02x}", fmt::join(sum, ""));
}

}  // namespace vergence
