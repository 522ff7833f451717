#include "app/superres/motion.h"

#include <opencv2/core.hpp>

#include "app/core/quantile.h"

namespace vergence {
namespace {

/// Flow can bend one scene into a rough likeness of another, but not into its fine detail.
constexpr double kLeastDetailLikeness = 0.5;
/// Refining moves hardly any pixel farther than this from where its patches put it.
constexpr float kRefinementReach = 2;

float reach_of(const std::vector<PatchFlow>& patches) {
  float reach = 0;
  // Each patch's own comes first, so that only one comparison waits for the patch before.
  for (const PatchFlow& patch : patches)
    reach = std::max(reach, std::max(std::abs(patch.u), std::abs(patch.v)));
  return reach;
}

Alignment judge_warp(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                     const FrameWarp& warp, float reach) {
  const std::vector<CellMatch> cells = match_cells(device, frame, reference, warp);
  std::vector<float> differences(cells.size());
  std::ranges::transform(cells, differences.begin(), &CellMatch::difference);
  Alignment alignment{warp, reach, quantile_of_known(differences, 0.5)};
  cv::Vec3d detail = cv::Vec3d::all(0);
  for (const CellMatch& cell : cells) {
    alignment.mismatch.push_back(cell.squared_difference +
                                 alignment.exposure * (alignment.exposure - 2 * cell.difference));
    if (!std::isnan(cell.difference))
      detail += cv::Vec3d(cell.shared_detail, cell.own_detail, cell.other_detail);
  }
  const double noise = 0.02 * static_cast<double>(cells.size() + 1);
  alignment.likeness = (detail[0] + noise) / (std::sqrt(detail[1] * detail[2]) + noise);
  return alignment;
}

}  // namespace

Alignment align_by(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                   const cv::Matx33d& homography) {
  FrameWarp warp;
  std::ranges::copy(cv::Matx33f(homography * (1 / cv::norm(homography.row(2)))).val, warp.homography.begin());
  // A homography may move the middle farther than the corners, so more than those are tried.
  std::vector<cv::Point2d> points;
  for (const double y : {0.0, 0.5, 1.0}) {
    for (const double x : {0.0, 0.5, 1.0})
      points.emplace_back(x * frame.values.width(), y * frame.values.height());
  }
  std::vector<cv::Point2d> moved;
  cv::perspectiveTransform(points, moved, homography);
  return judge_warp(device, frame, reference, warp,
                    static_cast<float>(cv::norm(points, moved, cv::NORM_INF)));
}

Motion measure_motion(Device& device, const GreyFrame& frame, const GreyFrame& reference, MotionModel model) {
  const Image<PatchFlow> tracked = track_patches(device, frame.pyramid, reference.pyramid);
  const std::vector<PatchFlow> patches = tracked.download();
  Motion motion;
  const bool tries_both = model == MotionModel::Automatic;
  // The device refines the flow while the host fits the whole frame.
  if (tries_both || model == MotionModel::Flow)
    motion.flow = refine_flow(device, tracked, frame.pyramid, reference.pyramid);
  if (model != MotionModel::Flow) {
    const MotionModel whole = tries_both ? kAutomaticWholeFrameModel : model;
    const cv::Size size(frame.values.width(), frame.values.height());
    motion.alignments[whole] = align_by(device, frame, reference, fit_whole_frame(patches, size, whole));
  }
  if (!motion.flow.empty()) {
    motion.alignments[MotionModel::Flow] =
        judge_warp(device, frame, reference, {motion.flow.view()}, reach_of(patches) + kRefinementReach);
  }
  if (motion.alignments.at(tries_both ? MotionModel::Flow : model).likeness < kLeastDetailLikeness)
    return {.problem = "The picture is too unlike the reference, as after a cut."};
  return motion;
}

}  // namespace vergence
