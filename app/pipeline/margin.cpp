#include "app/pipeline/margin.h"

namespace vergence {

MarginEstimate margin_estimate(const Parameters& parameters, ImageView<const float> disparity,
                               ImageView<const uint8_t> classes) {
  const bool is_whole =
      !parameters.is_on(keys::kRefineSubpixel) && !parameters.refines() && !parameters.has_external_matcher();
  return {disparity, classes, parameters.integer(keys::kWorkShrink), is_whole};
}

float margin_at(const MatchResult& result, cv::Point pixel) {
  if (result.reduction > 1) return INFINITY;
  if (!result.margin.empty()) return result.margin(pixel);
  const auto [width, height] = result.disparity.size();

  return margin_estimate(result.parameters, {result.disparity[0], width, height},
                         {result.outliers[0], width, height})
      .at(pixel.x, pixel.y);
}

std::optional<double> depth_margin(const MatchResult& result, cv::Point pixel) {
  const std::optional<Geometry>& camera = result.pair->geometry;
  if (!camera) return std::nullopt;
  const float pixels = std::hypot(margin_at(result, pixel), 1.96F * static_cast<float>(camera->rms_px));
  // The interval is longer on its far side.
  const double margin =
      camera->depth_of(result.disparity(pixel) - pixels) - camera->depth_of(result.disparity(pixel));
  return std::isfinite(pixels) && std::isfinite(margin) ? std::optional(margin) : std::nullopt;
}

std::optional<double> length_between(const MatchResult& result, cv::Point from, cv::Point to) {
  const std::optional<Geometry>& camera = result.pair->geometry;
  const cv::Rect image({}, result.disparity.size());
  if (!camera || !image.contains(from) || !image.contains(to)) return std::nullopt;
  const auto point_of = [&](cv::Point at) {
    return camera->point_at(at.x, at.y, camera->depth_of(result.disparity(at)));
  };
  const double length = cv::norm(point_of(to) - point_of(from));
  return std::isfinite(length) ? std::optional(length) : std::nullopt;
}

std::optional<double> length_margin(const MatchResult& result, cv::Point from, cv::Point to, int click_px) {
  const std::optional<Geometry>& camera = result.pair->geometry;
  const std::optional<double> at_start = depth_margin(result, from);
  const std::optional<double> at_end = depth_margin(result, to);
  if (!camera || !at_start || !at_end) return std::nullopt;
  const auto point_of = [&](cv::Point at) {
    return camera->point_at(at.x, at.y, camera->depth_of(result.disparity(at)));
  };
  const cv::Vec3f direction = cv::normalize(point_of(to) - point_of(from));
  // An error of depth moves a point along its ray, and only the part along the ruler changes the length.
  const auto along_ruler = [&](cv::Point at) { return camera->point_at(at.x, at.y, 1).dot(direction); };
  // Beside an outline, a slip of the pointer lands on another surface.
  const double length = cv::norm(point_of(to) - point_of(from));
  const auto slip_at = [&](cv::Point end, cv::Point other) {
    double most = 0;
    for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}})
      most = std::max(
          most, std::abs(length_between(result, end + click_px * step, other).value_or(length) - length));
    return most;
  };
  return std::hypot(std::hypot(*at_start * along_ruler(from), *at_end * along_ruler(to)), slip_at(from, to),
                    slip_at(to, from));
}

}  // namespace vergence
