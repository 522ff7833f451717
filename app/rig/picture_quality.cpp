#include "app/rig/picture_quality.h"

#include <fmt/format.h>
#include <opencv2/core.hpp>

namespace vergence {
namespace {

constexpr double kMaxExposureRatio = 1.2;
// Between dark views a ratio says little, so the grey levels must differ by this too.
constexpr double kMinExposureGap = 6;
// Where the grey level changes less than this from pixel to pixel, a view is plain.
constexpr double kPlainSlope = 0.5;
constexpr double kMaxPlainShare = 0.8;

/// Measures the brightness where both views show the same things, if that is known.
double view_brightness(const GreyView& view, const Correspondences& scene,
                       cv::Point2d Correspondence::*side) {
  if (scene.empty()) return cv::mean(view.levels, view.valid)[0];
  double sum = 0;
  for (const Correspondence& match : scene) {
    const cv::Point2d point = match.*side;
    sum += view.levels(std::clamp(cvFloor(point.y / view.scale.y), 0, view.levels.rows - 1),
                       std::clamp(cvFloor(point.x / view.scale.x), 0, view.levels.cols - 1));
  }
  return sum / static_cast<double>(scene.size());
}

double plain_share(const GreyView& view) {
  const int textured = cv::countNonZero((row_texture(view.levels) > kPlainSlope) & view.valid);
  return 1 - 1.0 * textured / std::max(1, cv::countNonZero(view.valid));
}

}  // namespace

bool is_plain(const GreyView& view) {
  return plain_share(view) >= kMaxPlainShare;
}

Findings judge_pictures(const StereoPair& pair, const Correspondences& scene) {
  const GreyView left = reduced_grey(pair.left, kCheckPixels);
  const GreyView right = reduced_grey(pair.right, kCheckPixels);
  Findings findings;
  double left_share = plain_share(left);
  double right_share = plain_share(right);
  const double left_level = view_brightness(left, scene, &Correspondence::left);
  const double right_level = view_brightness(right, scene, &Correspondence::right);
  if (const auto [dark, bright] = std::minmax(left_level, right_level);
      bright >= kMaxExposureRatio * dark && bright - dark >= kMinExposureGap) {
    findings.push_back({"exposure",
                        fmt::format("The views are exposed differently: the {} one is {:.0f} % darker.",
                                    left_level < right_level ? "left" : "right", 100 * (1 - dark / bright)),
                        Severity::Warning});
    // A view that is plain only because it is dark needs no second finding.
    left_share = right_share = left_level > right_level ? left_share : right_share;
  }
  if (const auto [least, plain] = std::minmax(left_share, right_share); plain >= kMaxPlainShare) {
    const std::string side = left_share > right_share ? "left view" : "right view";
    findings.push_back(
        {"low_texture",
         fmt::format(
             "There is too little texture: {:.0f} % of the {} is plain, and disparities there are guesses.",
             100 * plain, least < kMaxPlainShare ? side : "picture"),
         Severity::Warning});
  }
  return findings;
}

}  // namespace vergence
