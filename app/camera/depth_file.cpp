#include "app/camera/depth_file.h"

#include <fmt/format.h>
#include <span>

#include "app/io/disparity_file.h"
#include "app/io/image_file.h"

namespace vergence {

namespace {

bool fits_depth_png(float metres) {
  return std::round(metres * 1000.0) <= UINT16_MAX;
}

}  // namespace

const Geometry& require_geometry(const StereoPair& pair, const Path& output) {
  if (pair.geometry) return *pair.geometry;
  const std::string lead =
      output.empty()
          ? "There are no distances."
          : fmt::format("Cannot write {}, which needs a calibration that gives metres.", in_quotes(output));
  throw Error(lead + " " + pair.why_no_metres.message, pair.why_no_metres.remedies);
}

std::optional<Finding> beyond_infinity_notice(const cv::Mat1f& disparities, const Geometry& geometry) {
  // The sky lies at infinity, and noise puts half of it a little beyond.
  constexpr double kNoise = 1;
  constexpr double kNotableShare = 0.1;
  constexpr int kSampledRows = 64;
  const auto least = static_cast<float>(-kNoise - geometry.doffs);
  int valid = 0;
  int beyond = 0;
  for (int y = 0; y < disparities.rows; y += divide_up(disparities.rows, kSampledRows)) {
    for (const float value : std::span(disparities[y], disparities.cols)) {
      valid += value < INFINITY ? 1 : 0;
      beyond += value < least ? 1 : 0;
    }
  }
  const double share = static_cast<double>(beyond) / std::max(valid, 1);
  if (share < kNotableShare) return std::nullopt;
  return Finding{
      "beyond_infinity",
      fmt::format("The calibration puts {:.0f} % of the scene beyond infinity, so its distances are wrong. "
                  "Check that it belongs to these views, or calibrate the rig again.",
                  100 * share),
      Severity::Warning};
}

Findings depth_notices(const Path& path, const cv::Mat1f& disparity, const Geometry& geometry) {
  Findings notices;
  if (const auto notice = beyond_infinity_notice(disparity, geometry)) notices.push_back(*notice);
  if (extension_of(path) != ".png") return notices;
  const auto too_far = std::count_if(disparity.begin(), disparity.end(), [&](float value) {
    const float depth = geometry.depth_of(value);
    return std::isfinite(depth) && !fits_depth_png(depth);
  });
  if (too_far > 0) {
    notices.push_back({"too_far_for_png",
                       fmt::format("{} cannot hold depths beyond 65.535 m, so it has 0 at {} of {} pixels; a "
                                   ".pfm or .tiff keeps them.",
                                   in_quotes(path), too_far, disparity.total()),
                       Severity::Warning});
  }
  return notices;
}

cv::Mat1f depth_map(const cv::Mat1f& disparity, const Geometry& geometry) {
  cv::Mat1f depth(disparity.size());
  for (int y = 0; y < depth.rows; ++y) {
    std::transform(disparity[y], disparity[y] + depth.cols, depth[y],
                   [&](float value) { return geometry.depth_of(value); });
  }
  return depth;
}

void check_depth_extension(const Path& path) {
  constexpr std::array kExtensions = {".pfm", ".png", ".tif", ".tiff", ".exr", ".npy"};
  if (std::ranges::count(kExtensions, extension_of(path)) == 0) {
    fail_to_write(
        path, "a depth file's name ends in .pfm, .tiff, .exr or .npy for metres, or .png for millimetres");
  }
}

std::string encode_depth(const Path& path, const cv::Mat1f& depth) {
  check_depth_extension(path);
  if (extension_of(path) != ".png") return encode_disparity(path, depth);
  cv::Mat_<uint16_t> stored(depth.size());
  std::transform(depth.begin(), depth.end(), stored.begin(), [](float metres) {
    return fits_depth_png(metres) ? std::max(1L, std::lround(metres * 1000.0)) : 0;
  });
  return encode_image(path, stored);
}

}  // namespace vergence
