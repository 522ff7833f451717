#include "app/rig/rig_draft.h"

namespace vergence {

void RigDraft::correct_views() {
  ViewCorrection::Preprocessing ordered = steps;
  ordered.swaps = steps.swaps != chosen.exchanges_views;
  const double shift = described().corrections.shift;
  const cv::Mat2f right =
      shift == 0 ? tables.right
                 : shifted_table(tables.right, raw.size(),
                                 described().is_vertical ? cv::Vec2d(shift, 0) : cv::Vec2d(0, shift));
  rig.correction = std::make_shared<const ViewCorrection>(ordered, std::array{tables.left, right},
                                                          chosen.exchanges_views ? swapped(raw) : raw);
  rig.is_resampled = !tables.left.empty();
  pair = along_rows(*rig.apply(std::make_shared<const StereoPair>(stored)));
}

}  // namespace vergence
