// Negative disparities come from swapped views, but also from converging cameras. Two cues that do not
// depend on where disparity 0 lies tell them apart. Each is 1 for the right order and −1 for the wrong one.
#include <fmt/format.h>
#include <opencv2/core.hpp>

#include "app/rig/check.h"

namespace vergence {
namespace {

/// The bottom of a picture is usually nearer: this is the rank correlation of row and disparity.
double row_disparity_correlation(const Correspondences& scene) {
  constexpr int kSamples = 20'000;
  cv::RNG random(1);
  const auto pick = [&]() -> const Correspondence& { return scene[random(scene.size())]; };
  int votes = 0;
  for (int i = 0; i < kSamples; ++i) {
    const Correspondence& a = pick();
    const Correspondence& b = pick();
    const double nearer = a.disparity() - b.disparity();
    if (std::abs(nearer) <= 0.5 || a.left.y == b.left.y) continue;
    votes += (nearer > 0) == (a.left.y > b.left.y) ? 1 : -1;
  }
  return 1.0 * votes / kSamples;
}

/// The steepest step along the row, within `reach` of a point of the picture.
float strongest_edge_near(const GreyView& view, cv::Point2d point, double reach) {
  const float* row = view.levels[std::clamp(cvFloor(point.y / view.scale.y), 0, view.levels.rows - 1)];
  const int last = std::min(view.levels.cols - 2, cvFloor((point.x + reach) / view.scale.x));
  float strongest = 0;
  for (int x = std::max(1, cvFloor((point.x - reach) / view.scale.x)); x <= last; ++x) {
    strongest = std::max(strongest, std::abs(row[x + 1] - row[x - 1]));
  }
  return strongest;
}

/// The strip that only one view sees beside an object continues the background, so the object's outline is
/// at the strip's nearer end.
double outlines_at_near_ends(const GreyView& left, const GreyView& right, const Correspondences& scene) {
  const double unit = left.scale.x;
  int votes = 0;
  int voters = 20;  // These abstain, so that a few strips decide nothing.
  for (size_t i = 1; i < scene.size(); ++i) {
    const Correspondence& a = scene[i - 1];
    const Correspondence& b = scene[i];
    const double jump = b.disparity() - a.disparity();
    const double narrower_gap = std::min(b.left.x - a.left.x, b.right.x - a.right.x);
    if (a.left.y != b.left.y || std::abs(jump) < 4 * unit || std::abs(narrower_gap) > 6 * unit) continue;
    const double reach = std::min(std::abs(jump) / 2, 4 * unit);
    const bool left_sees_it = jump > 0;
    const GreyView& view = left_sees_it ? left : right;
    const float near = strongest_edge_near(view, left_sees_it ? b.left : a.right, reach);
    const float far = strongest_edge_near(view, left_sees_it ? a.left : b.right, reach);
    if (std::max(near, far) <= 1.3 * std::min(near, far)) continue;
    votes += near > far ? 1 : -1;
    ++voters;
  }
  return 1.0 * votes / voters;
}

}  // namespace

std::optional<Finding> find_swapped(const StereoPair& pair, const Correspondences& scene,
                                    bool infinity_is_certain) {
  const auto disparity = [&](double share) {
    return match_quantile(scene, share, &Correspondence::disparity);
  };
  const double low = disparity(0.02);
  const double noise = disparity_noise(pair.size());
  const auto lies_beyond = [&](double offset) {
    return low + offset < -noise && disparity(0.5) + offset < -0.3 * noise &&
           disparity(0.9) + offset < -0.05 * (low + offset);
  };
  const double ground = row_disparity_correlation(scene);
  const double outlines = outlines_at_near_ends(reduced_grey(pair.left, kCheckPixels),
                                                reduced_grey(pair.right, kCheckPixels), scene);
  const double doffs = pair.geometry ? pair.geometry->doffs : 0;
  // A camera's infinity may leave no room for the scene in the other order.
  bool is_swapped = ground < -0.15 && outlines < -0.3 && (!pair.geometry || disparity(0.5) < doffs);
  if (lies_beyond(doffs)) {
    is_swapped = infinity_is_certain || ground + outlines < 0.2;
  } else if (lies_beyond(0)) {
    is_swapped = outlines < 0 && ground + outlines < -0.3;
  }
  if (!is_swapped) return {};
  return swapped_finding(fmt::format("{} from {} to {} px",
                                     lies_beyond(0) ? "the disparities are negative,"
                                                    : "near things come out as far ones, with disparities",
                                     std::lround(low), std::lround(disparity(0.98))),
                         pair.corrections.swap);
}

Finding swapped_finding(const std::string& evidence, bool were_swapped) {
  Remedies remedies = {{"swap"}, {"no-swap", {}, "if the cameras converge"}};
  if (were_swapped) remedies = {{"no-swap"}, {"no-check", {}, "if this order is right"}};
  return {"swapped", fmt::format("The left and right views seem to be swapped: {}.", evidence),
          Severity::Error, remedies};
}

}  // namespace vergence
