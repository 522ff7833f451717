#include "gpu/refine/borders.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct ExcludeBorders {
  ImageView<const uint8_t> classes;
  ImageView<const int16_t> indices;
  int min_disparity;
  ImageView<const uint8_t> left_mask;
  ImageView<const uint8_t> right_mask;
  ImageView<uint8_t> excluded;

  VERGENCE_HD void operator()(int x, int y) const {
    const int match = x - min_disparity - indices(x, y);
    const bool is_unseen =
        left_mask(x, y) == 0 || (right_mask.has_column(match) && right_mask(match, y) == 0);
    excluded(x, y) = is_unseen ? uint8_t{kOccluded} : classes(x, y);
  }
};

struct InvalidateBorder {
  ImageView<const float> disparity;
  ImageView<const uint8_t> mask;
  ImageView<float> cleared;

  VERGENCE_HD void operator()(int x, int y) const {
    cleared(x, y) = mask(x, y) == 0 ? float{kInvalidDisparity} : disparity(x, y);
  }
};

}  // namespace

OutlierMap exclude_borders(Device& device, const OutlierMap& classes, const Winners& winners,
                           const Image<uint8_t>& left_mask, const Image<uint8_t>& right_mask) {
  OutlierMap excluded(device, classes.width(), classes.height());
  for_each(device, classes.width(), classes.height(),
           ExcludeBorders{classes.view(), winners.left.view(), winners.range.min, left_mask.view(),
                          right_mask.view(), excluded.writable()});
  return excluded;
}

DisparityMap invalidate_border(Device& device, const DisparityMap& disparity,
                               const Image<uint8_t>& left_mask) {
  DisparityMap cleared(device, disparity.width(), disparity.height());
  for_each(device, disparity.width(), disparity.height(),
           InvalidateBorder{disparity.view(), left_mask.view(), cleared.writable()});
  return cleared;
}

}  // namespace vergence
