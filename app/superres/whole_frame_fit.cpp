#include <opencv2/core.hpp>

#include "app/core/quantile.h"
#include "app/superres/motion.h"

namespace vergence {
namespace {

/// More patches than this add time, but no accuracy that shows.
constexpr double kMostFittedPatches = 800;

/// Its coordinates count from the frame's centre, in units of the frame's longer side.
struct FittedPatch {
  cv::Vec2d centre;
  cv::Vec2d flow;
  cv::Matx22d information;
};

/// A patch at the border of either frame sees pixels that are made up.
std::vector<FittedPatch> inner_patches(const std::vector<PatchFlow>& patches, cv::Size size, double unit) {
  const int columns = divide_up(size.width, kFlowPatchStride);
  const int rows = divide_up(size.height, kFlowPatchStride);
  const int stride = cvCeil(std::sqrt(columns * rows / kMostFittedPatches));
  const cv::Rect2d inner(3, 3, size.width - 7, size.height - 7);
  std::vector<FittedPatch> fitted;
  for (int row = 0; row < rows; row += stride) {
    for (int column = 0; column < columns; column += stride) {
      const PatchFlow& patch = patches[row * columns + column];
      const cv::Vec2d centre(flow_patch_centre(column), flow_patch_centre(row));
      const cv::Vec2d flow(patch.u, patch.v);
      if (!inner.contains(cv::Point2d(centre)) || !inner.contains(cv::Point2d(centre + flow))) continue;
      fitted.push_back({(centre - cv::Vec2d(size.width, size.height) / 2) / unit,
                        flow / unit,
                        {patch.xx, patch.xy, patch.xy, patch.yy}});
    }
  }
  return fitted;
}

/// The flow is linear in a homography's differences from the identity, once both sides are multiplied by the
/// denominator. The shift comes first, then the affine terms, and then the perspective.
struct FlowTerms {
  std::array<double, 8> across;
  std::array<double, 8> down;

  explicit FlowTerms(const FittedPatch& patch) {
    const auto [x, y] = patch.centre.val;
    const double u = x + patch.flow[0];
    const double v = y + patch.flow[1];
    across = {1, 0, x, y, 0, 0, -x * u, -y * u};
    down = {0, 1, 0, 0, x, y, -x * v, -y * v};
  }
};

/// Its loops are written out, since OpenCV's products of small matrices take several times as long.
template <int Unknowns>
struct NormalEquations {
  cv::Matx<double, Unknowns, Unknowns> matrix = cv::Matx<double, Unknowns, Unknowns>::eye() * 1e-6;
  cv::Vec<double, Unknowns> right_side;

  /// The patch counts for less the farther it lies from the `last` fit, in units of 1 / `strictness`.
  void add(const FittedPatch& patch, const cv::Vec<double, Unknowns>& last, double strictness) {
    const FlowTerms terms(patch);
    double miss_x = patch.flow[0];
    double miss_y = patch.flow[1];
    for (int i = 0; i < Unknowns; ++i) {
      miss_x -= terms.across[i] * last[i];
      miss_y -= terms.down[i] * last[i];
    }
    const double doubt = 1 + (miss_x * miss_x + miss_y * miss_y) * (strictness * strictness);
    const double weight = 1 / (doubt * doubt);
    const auto [xx, xy, yx, yy] = patch.information.val;
    for (int i = 0; i < Unknowns; ++i) {
      const double across = weight * (terms.across[i] * xx + terms.down[i] * yx);
      const double down = weight * (terms.across[i] * xy + terms.down[i] * yy);
      for (int j = 0; j < Unknowns; ++j) matrix(i, j) += across * terms.across[j] + down * terms.down[j];
      right_side[i] += across * patch.flow[0] + down * patch.flow[1];
    }
  }
};

template <int Unknowns>
cv::Matx33d fit_patches(const std::vector<FittedPatch>& patches, double unit) {
  cv::Vec<double, Unknowns> fit;
  for (int axis = 0; axis < 2; ++axis) {
    std::vector<float> flows(patches.size());
    for (size_t i = 0; i < flows.size(); ++i) flows[i] = static_cast<float>(patches[i].flow[axis]);
    fit[axis] = quantile_of_known(flows, 0.5);
  }
  // Each round lets fewer of the patches on moving things have a say.
  for (const double pixels : {4.0, 1.0, 0.5, 0.5}) {
    NormalEquations<Unknowns> equations;
    for (const FittedPatch& patch : patches) equations.add(patch, fit, unit / pixels);
    fit = equations.matrix.solve(equations.right_side, cv::DECOMP_CHOLESKY);
  }
  std::array<double, 8> h{};
  std::ranges::copy(fit.val, h.begin());
  return {1 + h[2], h[3], h[0], h[4], 1 + h[5], h[1], h[6], h[7], 1};
}

}  // namespace

cv::Matx33d fit_whole_frame(const std::vector<PatchFlow>& patches, cv::Size frame_size, MotionModel model) {
  const double unit = std::max(frame_size.width, frame_size.height);
  const std::vector<FittedPatch> inner = inner_patches(patches, frame_size, unit);
  const cv::Matx33d to_pixels(unit, 0, frame_size.width / 2.0, 0, unit, frame_size.height / 2.0, 0, 0, 1);
  const cv::Matx33d fit = model == MotionModel::Translation ? fit_patches<2>(inner, unit)
                          : model == MotionModel::Affine    ? fit_patches<6>(inner, unit)
                                                            : fit_patches<8>(inner, unit);
  return to_pixels * fit * to_pixels.inv();
}

}  // namespace vergence
