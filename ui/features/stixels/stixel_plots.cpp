#include "ui/features/stixels/stixel_plots.h"

#include <map>
#include <opencv2/core.hpp>

#include "app/render/depth_picture.h"
#include "app/render/stixel_picture.h"
#include "app/stixels/free_space.h"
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

QLineF line_of(const GroundStretch& stretch) {
  return {stretch.left.x, stretch.left.y, stretch.right.x, stretch.right.y};
}

BirdsEye plot_birds_eye(const MatchResult& result, const Geometry& geometry, ValueRange range) {
  const StixelWorld& world = *result.stixels;
  BirdsEye plot;
  plot.reach = birds_eye_reach(geometry, range);
  const double beyond = kWidestBirdsEye * plot.reach;
  const auto place = [&](int column, double distance) {
    return QPointF((column - 0.5 - geometry.cx) / geometry.focal_px, 1) * std::min(distance, beyond);
  };

  plot.field_of_view << QPointF() << place(0, beyond) << place(result.disparity.cols, beyond);

  const std::vector<cv::Vec3b> colors = stixel_colors(result, range);

  std::map<int, int> base_rows;
  for (const Stixel& lowest : lowest_objects(world)) base_rows[lowest.x] = lowest.bottom;
  for (size_t i = 0; i < colors.size(); ++i) {
    const Stixel& stixel = world.stixels[i];
    if (stixel.kind != StixelClass::Object) continue;
    // Those above a column's lowest object are faint, or a tree's crown would look like a wall across the
    // road.
    const int alpha = stixel.bottom == base_rows[stixel.x] ? UINT8_MAX : 36;
    plot.obstacles.push_back(
        {line_of(front_from_above(world, stixel, static_cast<float>(beyond))), to_color(colors[i], alpha)});
  }
  for (const Obstacle& obstacle : result.sequence.obstacles.value_or(std::vector<Obstacle>())) {
    const QPointF now(obstacle.x_m, obstacle.z_m);
    if (obstacle.is_moving && !std::isnan(obstacle.speed_mps()))
      plot.arrows.emplace_back(now, now + QPointF(obstacle.vx_mps, obstacle.vz_mps));
  }
  if (!world.ground) return plot;
  plot.free_space << QPointF();
  for (const GroundStretch& end : free_space_ends(world, static_cast<float>(beyond)))
    plot.free_space << line_of(end).p1() << line_of(end).p2();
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
