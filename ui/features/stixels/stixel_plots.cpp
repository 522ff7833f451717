#include "ui/features/stixels/stixel_plots.h"

#include <map>
#include <opencv2/core.hpp>

#include "app/render/depth_picture.h"
#include "app/render/stixel_picture.h"
#include "ui/model/layers.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {
namespace {

double birds_eye_reach(const Geometry& geometry, ValueRange range) {
  // Farther out, a street's cars would shrink to dots.
  constexpr double kWidestRatio = 10;
  const ValueRange metres = depth_range(geometry, range);
  const double wanted = std::min<double>(metres.high, metres.low * kWidestRatio);
  const double step = round_step(wanted / 6);
  return std::ceil(wanted / step) * step;
}

/// Where the point at a pixel lies, seen from above: to the right of the camera, and ahead of it.
QPointF place_from_above(const StixelWorld& world, float column, float row, float disparity) {
  const StixelCamera& camera = world.camera;
  const GroundPlane ground = world.ground.value_or(GroundPlane{1, 0, 0});
  const float across =
      (ground.a * (column - camera.cx) - ground.b * (row - camera.cy)) / std::hypot(ground.a, ground.b);
  return {across * camera.baseline / (disparity + camera.doffs), world.distance_at(column, row, disparity)};
}

/// A stixel's stretch of one row, seen from above.
QLineF line_from_above(const StixelWorld& world, const Stixel& stixel, int row, float disparity) {
  const auto end = [&](int column) {
    return place_from_above(world, static_cast<float>(column) - 0.5F, static_cast<float>(row), disparity);
  };
  return {end(stixel.x), end(stixel.x + stixel.width)};
}

/// The ground on one row of a stixel's column, or where it has the disparity `least` if that is nearer.
QLineF ground_from_above(const StixelWorld& world, const GroundPlane& ground, const Stixel& stixel, int row,
                         float least) {
  const StixelCamera& camera = world.camera;
  const float column = static_cast<float>(stixel.x) - camera.cx;
  const float farthest = std::ceil(camera.cy + (least - ground.at(column, 0)) / ground.a);
  const float nearer = std::max(static_cast<float>(row), farthest);
  return line_from_above(world, stixel, static_cast<int>(nearer),
                         ground.at(column, nearer - camera.cy) - camera.doffs);
}

BirdsEye plot_birds_eye(const MatchResult& result, const Geometry& geometry, ValueRange range) {
  const StixelWorld& world = *result.stixels;
  BirdsEye plot;
  plot.reach = birds_eye_reach(geometry, range);
  const double beyond = kWidestBirdsEye * plot.reach;
  const auto place = [&](int column, double distance) {
    return QPointF((column - 0.5 - geometry.cx) / geometry.focal_px, 1) * std::min(distance, beyond);
  };
  const auto least = static_cast<float>(geometry.focal_px * geometry.baseline_m / beyond);
  plot.field_of_view << QPointF() << place(0, beyond) << place(result.disparity.cols, beyond);

  const std::vector<cv::Vec3b> colors = stixel_colors(result, range);
  std::map<int, QLineF> free_ends;
  std::map<int, int> base_rows;
  for (const Stixel& lowest : lowest_objects(world)) base_rows[lowest.x] = lowest.bottom;
  for (size_t i = 0; i < colors.size(); ++i) {
    const Stixel& stixel = world.stixels[i];
    if (stixel.kind == StixelClass::Ground && world.ground)
      free_ends.try_emplace(stixel.x, ground_from_above(world, *world.ground, stixel, stixel.top, least));
    if (stixel.kind != StixelClass::Object) continue;
    const QLineF front = line_from_above(world, stixel, (stixel.top + stixel.bottom + 1) / 2,
                                         std::max(stixel.disparity, least - world.camera.doffs));
    // Each column is listed from the top down, so its lowest object has the last word. A reflection can seem
    // to lie far behind the ground at its base, but no ground was seen beyond that.
    if (world.ground)
      free_ends[stixel.x] = std::ranges::min(
          front, ground_from_above(world, *world.ground, stixel, stixel.bottom, least), {}, &QLineF::y1);
    // Those above it are faint, or a tree's crown would look like a wall across the road.
    const int alpha = stixel.bottom == base_rows[stixel.x] ? UINT8_MAX : 36;
    plot.obstacles.push_back({front, to_color(colors[i], alpha)});
  }
  if (!world.ground) return plot;
  plot.free_space << QPointF();
  for (const auto& [column, end] : free_ends) plot.free_space << end.p1() << end.p2();
  return plot;
}

QImage count_disparities_by_row(const cv::Mat1f& disparity, ValueRange range) {
  constexpr int kMostBins = 128;
  constexpr int kMostSamplesAcross = 640;
  const float span = range.high - range.low;
  cv::Mat1f counts(std::min(disparity.rows, kMostBins), kMostBins, 0.0F);
  const int stride = 1 + disparity.cols / kMostSamplesAcross;
  const int samples_down = 3 * counts.rows;  // As many in each bin, or the plot would have stripes.
  for (int sample = 0; sample < samples_down; ++sample) {
    const float* row = disparity[sample * disparity.rows / samples_down];
    for (int x = 0; x < disparity.cols; x += stride) {
      const float bin = (row[x] - range.low) / span * kMostBins;
      if (bin >= 0 && bin < kMostBins) ++counts(sample / 3, static_cast<int>(bin));
    }
  }
  cv::sqrt(counts, counts);
  QImage image(counts.cols, counts.rows, QImage::Format_Grayscale8);
  cv::Mat levels(counts.size(), CV_8U, image.bits(), image.bytesPerLine());
  // White where a quarter of a row agrees.
  counts.convertTo(levels, CV_8U, UINT8_MAX / std::sqrt(3.0 * disparity.cols / stride / 4));
  return image;
}

VDisparity plot_v_disparity(const MatchResult& result, ValueRange range) {
  const StixelWorld& world = *result.stixels;
  const auto rows = static_cast<float>(result.disparity.rows);
  const auto last_column = static_cast<float>(result.disparity.cols - 1);
  VDisparity plot{count_disparities_by_row(result.disparity, range),
                  QRectF(range.low, 0, range.high - range.low, rows),
                  {}};
  if (!world.ground) return plot;
  for (const float column : {last_column / 2, 0.0F, last_column}) {
    const auto at = [&](float row) {
      return QPointF(world.ground->at(column - world.camera.cx, row - world.camera.cy) - world.camera.doffs,
                     row);
    };
    plot.ground.emplace_back(at(0), at(rows));
  }
  return plot;
}

}  // namespace

std::shared_ptr<const StixelPlots> plot_stixels(const MatchResult& result, ValueRange range) {
  StixelPlots plots{{}, plot_v_disparity(result, range)};
  if (result.pair->geometry) plots.birds_eye = plot_birds_eye(result, *result.pair->geometry, range);
  return std::make_shared<const StixelPlots>(std::move(plots));
}

}  // namespace vergence
