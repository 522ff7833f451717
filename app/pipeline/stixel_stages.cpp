#include "app/pipeline/stixel_stages.h"

#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

StixelCamera stixel_camera(const StereoPair& pair, DisparityRange range) {
  if (const std::optional<Geometry>& known = pair.geometry) {
    return {static_cast<float>(known->focal_px), static_cast<float>(known->baseline_m),
            static_cast<float>(known->cx), static_cast<float>(known->cy), static_cast<float>(known->doffs)};
  }
  // An ordinary lens, and a baseline with which the slopes of real roads and floors pass for ground.
  const cv::Size2f size = pair.size();
  return {0.6F * size.width, 0.3F, (size.width - 1) / 2, (size.height - 1) / 2,
          static_cast<float>(std::max(0, -range.min))};
}

StixelSettings stixel_settings(const Parameters& p) {
  return {.width = p.integer("stixels.width"),
          .margin = p.integer("stixels.margin"),
          .median = p.is("stixels.reduce", "median"),
          .object_sigma = p.real("stixels.object_sigma"),
          .ground_sigma = p.real("stixels.ground_sigma"),
          .sky_sigma = p.real("stixels.sky_sigma"),
          .outlier_rate = p.real("stixels.p_out"),
          .sky_outlier_rate = p.real("stixels.p_out_sky"),
          .thickness = p.real("stixels.thickness"),
          .height_sigma = p.real("stixels.height_sigma"),
          .pitch_sigma = p.real("stixels.pitch_sigma"),
          .ground_invalid = p.real("stixels.p_invalid_ground"),
          .object_invalid = p.real("stixels.p_invalid_object"),
          .sky_invalid = p.real("stixels.p_invalid_sky"),
          .data_weight = p.real("stixels.data_weight"),
          .epsilon = p.real("stixels.epsilon"),
          .depth_gap = p.real("stixels.depth_gap"),
          .p_ground = p.real("stixels.p_ground"),
          .p_order = p.real("stixels.p_order"),
          .p_float = p.real("stixels.p_float"),
          .p_sunk = p.real("stixels.p_sunk"),
          .base_reach = p.integer("stixels.base_reach")};
}

}  // namespace

StixelStages::StixelStages(const StageContext& context, const StereoPair& pair, DisparityRange range,
                           const Lazy<DisparityMap>& disparity, const Lazy<OutlierMap>& outliers)
    : geometry_(pair.geometry),
      image_width_(pair.size().width),
      camera_(stixel_camera(pair, range)),
      settings_(stixel_settings(context.parameters)) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  std::vector<double> ground_key = p.values_for(Stage::Ground);
  ground_key.insert(ground_key.end(),
                    {camera_.focal, camera_.baseline, camera_.cx, camera_.cy, camera_.doffs});
  const auto find_ground = [&device, &p, camera = camera_](const DisparityMap& map,
                                                           const OutlierMap& classes) {
    if (p.is("stixels.ground", "fitted")) return FittedGround{fit_ground(device, map, classes, camera)};
    return FittedGround{
        plane_of({p.value("stixels.height"), p.value("stixels.pitch"), p.value("stixels.roll")}, camera)};
  };
  ground_ = context.cache.stage("ground", ground_key, find_ground, disparity, outliers);

  // The priors need some room above the nearest disparity.
  const int span =
      std::clamp(range.max() + static_cast<int>(std::ceil(camera_.doffs)) + 1, 16, kMaxDisparityCount);
  const auto segment = [&device, span, camera = camera_, settings = settings_](const DisparityMap& map,
                                                                               const FittedGround& ground) {
    return segment_columns(device, map, span, camera, ground.plane, settings);
  };
  columns_ = context.cache.stage("stixels", p.values_for(Stage::Stixels), segment, disparity, ground_);
}

SharedStixels StixelStages::download() const {
  const std::shared_ptr<const StixelColumns> columns = columns_.get();
  auto world = std::make_shared<StixelWorld>(
      StixelWorld{{}, geometry_.has_value(), camera_, ground_.get()->plane, {}});
  if (!geometry_)
    world->notices.emplace_back(
        "There is no calibration, so stixels have disparities but no distances or heights.");
  if (!world->ground) world->notices.emplace_back("No ground was found, so there are only objects and sky.");

  const std::vector<int> counts = columns->counts.download();
  const std::vector<Segment> segments = columns->segments.download();
  const int rows = columns->segments.width();
  for (int column = 0; column < std::ssize(counts); ++column) {
    const int x = std::min(settings_.margin, image_width_ - 1) + column * settings_.width;
    for (int i = 0; i < counts[column]; ++i) {
      const Segment& segment = segments[column * rows + i];
      const bool is_object = segment.kind == StixelClass::Object;
      // A stretch with no valid row is no obstacle.
      if (is_object && segment.disparity == 0) continue;
      const float disparity = segment.disparity - camera_.doffs;
      const float distance =
          geometry_ && segment.kind != StixelClass::Sky ? geometry_->depth_of(disparity) : NAN;
      const float height =
          is_object ? distance * static_cast<float>(segment.last - segment.first + 1) / camera_.focal : NAN;
      world->stixels.push_back({segment.kind, x, std::min(settings_.width, image_width_ - x),
                                rows - 1 - segment.last, rows - 1 - segment.first, disparity, distance,
                                height});
    }
  }
  return world;
}

}  // namespace vergence
