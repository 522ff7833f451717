// The check of a pair as it is to be matched, with its disparities along the rows.
#pragma once

#include "app/rig/correspondences.h"
#include "app/rig/grey_view.h"

namespace vergence {

/// What the views show of their own geometry. Either list may be empty.
struct PairEvidence {
  Correspondences points;  ///< They are precise in both directions.
  Correspondences scene;   ///< They weigh each surface by its area, where the rows line up.
};

/// `features` is asked only if the quicker ways of matching leave doubt.
PairEvidence gather_evidence(const StereoPair& pair, const std::function<Correspondences()>& features);

/// Whether nothing changes along the rows, so that the views are the same whatever the disparity.
bool is_blank(const StereoPair& pair);

// Each of these reports only on clear evidence.

std::optional<Finding> find_identical(const StereoPair& pair, const Correspondences& points);
std::optional<Finding> find_not_rectified(const Correspondences& points, cv::Size size, bool has_calibration);
/// For views that gave no evidence at all.
std::optional<Finding> find_nothing_in_common(const StereoPair& pair);
/// For views whose rows do not line up: whether their columns do.
std::optional<Finding> find_vertical_rig(const StereoPair& pair);
/// With `infinity_is_certain`, the pair's geometry rules out that its cameras converge.
std::optional<Finding> find_swapped(const StereoPair& pair, const Correspondences& scene,
                                    bool infinity_is_certain);
Finding swapped_finding(const std::string& evidence, bool were_swapped);

}  // namespace vergence
