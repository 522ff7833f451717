#include "app/evaluate/plane.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/core/image_size.h"
#include "app/core/quantile.h"
#include "gpu/refine/maps.h"

namespace vergence {
namespace {

/// A plane in space is a plane in disparity too: d = a·x + b·y + c, with x and y counted from an origin.
struct DisparityPlane {
  cv::Vec3d terms;

  /// A sample holds x, y and the disparity.
  double miss(const cv::Vec3f& sample) const { return sample[2] - terms.dot({sample[0], sample[1], 1}); }
};

std::vector<cv::Vec3f> valid_samples(const cv::Mat1f& disparity, cv::Rect region, cv::Point2f origin) {
  std::vector<cv::Vec3f> samples;
  for (int y = region.y; y < region.br().y; ++y) {
    for (int x = region.x; x < region.br().x; ++x) {
      if (std::isfinite(disparity(y, x))) samples.emplace_back(x - origin.x, y - origin.y, disparity(y, x));
    }
  }
  return samples;
}

/// Starts level at the median, and then fits again and again to the samples that lie near the last fit.
DisparityPlane fit_disparity_plane(const std::vector<cv::Vec3f>& samples) {
  constexpr int kRounds = 8;
  constexpr double kMedianToSigma = 1.4826;
  std::vector<float> values(samples.size());
  const auto median_of = [&](const auto& value_of) {
    std::ranges::transform(samples, values.begin(), value_of);
    return ranked(values, values.size() / 2);
  };
  DisparityPlane plane{{0, 0, median_of([](const cv::Vec3f& sample) { return sample[2]; })}};
  for (int round = 0; round < kRounds; ++round) {
    const double spread =
        kMedianToSigma * median_of([&](const cv::Vec3f& one) { return std::abs(plane.miss(one)); });
    // The first rounds take only the nearest samples, or a second surface would draw the plane to itself.
    // Whole disparities lie up to half a pixel off any slanted plane, so those always count.
    const double limit = std::max(0.5, (round < kRounds / 2 ? 1 : 3) * spread);
    cv::Matx33d normal_matrix;
    cv::Vec3d sums;
    for (const cv::Vec3f& sample : samples) {
      const double miss = plane.miss(sample);
      if (std::abs(miss) > limit) continue;
      const cv::Vec3d place(sample[0], sample[1], 1);
      normal_matrix += place * place.t();
      sums += place * miss;
    }
    plane.terms += normal_matrix.solve(sums, cv::DECOMP_SVD);
  }
  return plane;
}

std::optional<PlaneMetres> in_metres(const DisparityPlane& plane, const std::vector<cv::Vec3f>& samples,
                                     cv::Point2f origin, const Geometry& camera) {
  const auto [a, b, c] = plane.terms.val;
  const double distance = camera.depth_of(static_cast<float>(c));
  if (!std::isfinite(distance)) return std::nullopt;
  // The points P of the plane have normal · P = f·B.
  const cv::Vec3d normal(a * camera.focal_px, b * camera.focal_y_px(),
                         c + camera.doffs + a * (camera.cx - origin.x) + b * (camera.cy - origin.y));
  const double length = cv::norm(normal);
  std::vector<double> misses;
  for (const cv::Vec3f& sample : samples) {
    const double depth = camera.depth_of(sample[2]);
    if (std::isfinite(depth)) misses.push_back(depth * plane.miss(sample) / length);
  }
  return PlaneMetres{distance, camera.focal_times_baseline() / length,
                     cv::norm(misses) / std::sqrt(misses.size()),
                     std::acos(std::abs(normal[2]) / length) * 180 / CV_PI};
}

}  // namespace

PlaneReport measure_plane(const MatchResult& result, cv::Rect region) {
  constexpr size_t kFewestSamples = 16;
  if (region.empty() || (region & cv::Rect({}, result.disparity.size())) != region)
    throw Error(fmt::format("The region must lie inside the picture, which is {}.",
                            size_text(result.disparity.size())));
  const cv::Point2f middle = cv::Point2f(region.tl() + region.br() - cv::Point(1, 1)) / 2;
  const std::vector<cv::Vec3f> samples = valid_samples(result.disparity, region, middle);
  if (samples.size() < kFewestSamples || std::min(region.width, region.height) < 2)
    throw Error("The region has too few valid pixels for a plane, so choose a larger one.");

  const DisparityPlane plane = fit_disparity_plane(samples);
  double squares = 0;
  for (const cv::Vec3f& sample : samples) squares += plane.miss(sample) * plane.miss(sample);
  const int matched =
      cv::countNonZero((result.outliers(region) == kConsistent) & (result.disparity(region) < FLT_MAX));
  const std::optional<Geometry>& camera = result.pair->geometry;
  return {plane.terms[2], std::sqrt(squares / samples.size()), 100.0 * samples.size() / region.area(),
          100.0 * matched / region.area(),
          camera ? in_metres(plane, samples, middle, *camera) : std::nullopt};
}

std::vector<std::pair<std::string, std::string>> plane_figures(const PlaneReport& plane) {
  std::vector<std::pair<std::string, std::string>> figures;
  if (plane.metres) {
    figures = {{"Distance", fmt::format("{:.3f} m", plane.metres->distance_m)},
               {"Tilt", fmt::format("{:.1f}°", plane.metres->tilt_deg)},
               {"RMS", fmt::format("{:.1f} mm, {:.3f} px", 1000 * plane.metres->rms_m, plane.rms_px)}};
  } else {
    figures = {{"Disparity", fmt::format("{:.2f} px", plane.disparity_px)},
               {"RMS", fmt::format("{:.3f} px", plane.rms_px)}};
  }
  figures.emplace_back("Density", fmt::format("{:.1f} %", plane.density));
  figures.emplace_back("Not filled", fmt::format("{:.1f} %", plane.measured));
  return figures;
}

}  // namespace vergence
