#include "app/pipeline/vertical.h"

namespace vergence {
namespace {

template <class T>
void transpose_map(cv::Mat_<T>& map) {
  if (!map.empty()) map = cv::Mat_<T>(map.t());
}

}  // namespace

MatchResult match_columns(const StereoPair& pair, Extras extras, const RowMatcher& match_rows) {
  extras.stixels = false;
  for (cv::Point& probe : extras.probes) std::swap(probe.x, probe.y);
  MatchResult result = match_rows(std::make_shared<const StereoPair>(transposed(pair)), extras);

  transpose_map(result.disparity);
  transpose_map(result.outliers);
  transpose_map(result.confidence);
  transpose_map(result.margin);
  transpose_map(result.depth);
  transpose_map(result.stage_map);
  for (PixelProbe& probe : result.probes) {
    std::swap(probe.pixel.x, probe.pixel.y);
    std::swap(probe.region_box.x, probe.region_box.y);
    std::swap(probe.region_box.width, probe.region_box.height);
    transpose_map(probe.region);
  }
  return result;
}

}  // namespace vergence
