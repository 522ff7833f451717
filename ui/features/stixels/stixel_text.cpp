#include "ui/features/stixels/stixel_text.h"

#include "ui/model/pixel_text.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// The ground has no single distance, so its stixel gets that of the pixel.
std::optional<Stixel> stixel_at(const StixelWorld& world, QPoint pixel) {
  const auto found = std::ranges::partition_point(world.stixels, [&](const Stixel& stixel) {
    return stixel.x + stixel.width <= pixel.x() || (stixel.x <= pixel.x() && stixel.bottom < pixel.y());
  });
  if (found == world.stixels.end() || found->x > pixel.x() || found->top > pixel.y()) return {};
  Stixel stixel = *found;
  if (stixel.kind == StixelClass::Ground && world.ground) {
    const StixelCamera& camera = world.camera;
    const float shift = world.ground->at(static_cast<float>(pixel.x()) - camera.cx,
                                         static_cast<float>(pixel.y()) - camera.cy);
    stixel.disparity = shift - camera.doffs;
    stixel.distance_m =
        world.distance_at(static_cast<float>(pixel.x()), static_cast<float>(pixel.y()), stixel.disparity);
  }
  return stixel;
}

/// Boxes overlap, so the object is the one among them that is about as far away as the stixel.
QStringList motion_texts(std::vector<Obstacle> obstacles, const Stixel& stixel, QPoint pixel) {
  std::erase_if(obstacles, [&](const Obstacle& one) {
    return !one.box.contains(cv::Point{pixel.x(), pixel.y()});
  });
  const auto found = std::ranges::min_element(
      obstacles, {}, [&](const Obstacle& one) { return std::abs(one.z_m - stixel.distance_m); });
  if (found == obstacles.end() || std::isnan(found->speed_mps())) return {};
  QStringList texts = {
      QString("%1 ± %2 m/s").arg(found->speed_mps(), 0, 'f', 1).arg(found->speed_margin_mps, 0, 'f', 1)};
  if (!std::isnan(found->ttc_s)) texts << QString("reached in %1 s").arg(found->ttc_s, 0, 'f', 1);
  return texts;
}

}  // namespace

QString describe_stixel(const MatchResult& result, QPoint pixel) {
  const std::optional<Stixel> stixel = stixel_at(*result.stixels, pixel);
  QStringList parts = {stixel ? to_qt(kStixelClassNames.at(static_cast<size_t>(stixel->kind))) : "no stixel"};
  if (stixel && stixel->kind != StixelClass::Sky) {
    if (std::isfinite(stixel->distance_m)) parts << metres_text(stixel->distance_m) + " m away";
    if (std::isfinite(stixel->height_m)) parts << metres_text(stixel->height_m) + " m high";
    parts << "d " + pixels_text(stixel->disparity) + " px";
  }
  if (stixel && stixel->kind == StixelClass::Object && result.sequence.obstacles)
    parts << motion_texts(*result.sequence.obstacles, *stixel, pixel);
  return readout_text(pixel, parts);
}

QString stixel_value_text(const StixelWorld& world, QPoint pixel) {
  const std::optional<Stixel> stixel = stixel_at(world, pixel);
  if (!stixel || stixel->kind == StixelClass::Sky) return "–";
  return world.is_calibrated ? metres_text(stixel->distance_m) : pixels_text(stixel->disparity);
}

}  // namespace vergence
