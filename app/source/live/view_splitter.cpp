#include "app/source/live/view_splitter.h"

#include <opencv2/core.hpp>

#include "app/source/packed_views.h"

namespace vergence {
namespace {

/// Two views meet in a seam, whereas the texture of one runs on across its middle.
bool runs_on_across_middle(const cv::Mat& picture) {
  constexpr int kBlock = 16;  // Compression leaves a faint seam between any two blocks.
  const int middle = picture.cols / 2;
  if (middle <= kBlock) return false;
  const auto step_at = [&](int x) { return cv::norm(picture.col(x - 1), picture.col(x), cv::NORM_L1); };
  const double beside = (step_at(middle - kBlock) + step_at(middle + kBlock)) / 2;
  return step_at(middle) > 0 && step_at(middle) < 2 * beside;
}

}  // namespace

std::optional<Packing> ViewSplitter::packing_of(const cv::Mat& picture) {
  constexpr uint64_t kPicturesBetweenLooks = 8;
  if (is_sure_ || pictures_++ % kPicturesBetweenLooks != 0) return packing_;
  // A blank wall or a chessboard gives no matches, but hardly any single view is twice as wide as it is high.
  bool may_be_side_by_side = picture.cols >= 2 * picture.rows;
  try {
    packing_ = detect_packing({}, {0}, [&](size_t) { return picture; });
    is_sure_ = packing_.has_value();
    if (is_sure_) return packing_;
    may_be_side_by_side = may_be_side_by_side && !runs_on_across_middle(picture);
  } catch (const UnclearLayout&) {
    packing_.reset();
  }
  if (may_be_side_by_side) packing_ = Packing::SideBySide;
  return packing_;
}

}  // namespace vergence
