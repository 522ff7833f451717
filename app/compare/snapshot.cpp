#include "app/compare/snapshot.h"

namespace vergence {
namespace {

/// FNV-1a over the levels. Projects store it, so it must stay as it is.
uint64_t hash_of_levels(const cv::Mat_<uint16_t>& planes) {
  uint64_t hash = 0xCBF29CE484222325;
  for (int y = 0; y < planes.rows; ++y) {
    const uint16_t* row = planes[y];
    for (int x = 0; x < planes.cols; ++x) hash = (hash ^ row[x]) * 0x100000001B3;
  }
  return hash;
}

}  // namespace

std::optional<size_t> FrameName::find_in(const Source& source) const {
  // A lone pair is named after its folder, which may have been renamed.
  if (source.size() == 1 && index == 0) return 0;
  if (index < source.size() && source.describe(index).name == name) return index;
  for (size_t other = 0; other < source.size(); ++other) {
    if (source.describe(other).name == name) return other;
  }
  return std::nullopt;
}

Fingerprint fingerprint_of(const StereoPair& pair) {
  return {hash_of_levels(pair.left.planes), hash_of_levels(pair.right.planes)};
}

std::vector<const Parameter*> matching_differences(const Parameters& one, const Parameters& other) {
  std::vector<const Parameter*> differing;
  for (const Parameter& parameter : parameter_table()) {
    const bool is_used = parameter.is_for_matching() && (one.applies(parameter) || other.applies(parameter));
    if (is_used && !one.agrees_on(parameter, other)) differing.push_back(&parameter);
  }
  return differing;
}

}  // namespace vergence
