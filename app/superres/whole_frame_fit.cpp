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
      if (!inner.contains(centre) || !inner.contains(centre + flow)) continue;
      fitted.push_back({(centre - cv::Vec2d(size.width, size.height) / 2) / unit,
                        flow / unit,
                        {patch.xx, patch.xy, patch.xy, patch.yy}});
    }
  }
  return fitted;
}

/// The flow is linear in a homography's differences from the identity, once both sides are multiplied by the
/// denominator. The shift comes first, then the affine terms, and then the perspective.
template <int Unknowns>
cv::Matx<double, 2, Unknowns> flow_terms(const FittedPatch& patch) {
  const auto [x, y] = patch.centre.val;
  const auto [u, v] = (patch.centre + patch.flow).val;
  const cv::Matx<double, 2, 8> all(1, 0, x, y, 0, 0, -x * u, -y * u, 0, 1, 0, 0, x, y, -x * v, -y * v);
  return all.get_minor<2, Unknowns>(0, 0);
}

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
    auto normal = cv::Matx<double, Unknowns, Unknowns>::eye() * 1e-6;
    cv::Vec<double, Unknowns> right_side;
    for (const FittedPatch& patch : patches) {
      const auto terms = flow_terms<Unknowns>(patch);
      const cv::Vec2d miss = (patch.flow - terms * fit) * (unit / pixels);
      const double doubt = 1 + miss.dot(miss);
      const auto weighted = terms.t() * (patch.information * (1 / (doubt * doubt)));
      normal += weighted * terms;
      right_side += weighted * patch.flow;
    }
    fit = normal.solve(right_side, cv::DECOMP_CHOLESKY);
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
