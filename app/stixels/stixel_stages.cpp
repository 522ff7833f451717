#include "app/stixels/stixel_stages.h"

#include "app/stages/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

StixelCamera stixel_camera(const StereoPair& pair, DisparityRange range) {
  if (const std::optional<Geometry>& known = pair.geometry) {
    return {static_cast<float>(known->focal_px), static_cast<float>(known->baseline_m),
            static_cast<float>(known->cx), static_cast<float>(known->cy), static_cast<float>(known->doffs)};
  }
  // Without a calibration, we assume an ordinary lens, and a baseline that suits the priors' metres.
  const cv::Size2f size = pair.size();
  return {0.6F * size.width, 0.3F, (size.width - 1) / 2, (size.height - 1) / 2,
          static_cast<float>(std::max(0, -range.min))};
}

StixelSettings stixel_settings(const Parameters& p) {
  return {.width = p.integer(keys::kStixelsWidth),
          .margin = p.integer(keys::kStixelsMargin),
          .median = p.is(choices::kStixelsReduceMedian),
          .object_sigma = p.real(keys::kStixelsObjectSigma),
          .ground_sigma = p.real(keys::kStixelsGroundSigma),
          .sky_sigma = p.real(keys::kStixelsSkySigma),
          .outlier_rate = p.real(keys::kStixelsPOut),
          .sky_outlier_rate = p.real(keys::kStixelsPOutSky),
          .thickness = p.real(keys::kStixelsThickness),
          .height_sigma = p.real(keys::kStixelsHeightSigma),
          .pitch_sigma = p.real(keys::kStixelsPitchSigma),
          .ground_invalid = p.real(keys::kStixelsPInvalidGround),
          .object_invalid = p.real(keys::kStixelsPInvalidObject),
          .sky_invalid = p.real(keys::kStixelsPInvalidSky),
          .data_weight = p.real(keys::kStixelsDataWeight),
          .epsilon = p.real(keys::kStixelsEpsilon),
          .depth_gap = p.real(keys::kStixelsDepthGap),
          .p_ground = p.real(keys::kStixelsPGround),
          .p_order = p.real(keys::kStixelsPOrder),
          .p_float = p.real(keys::kStixelsPFloat),
          .p_sunk = p.real(keys::kStixelsPSunk),
          .base_reach = p.integer(keys::kStixelsBaseReach),
          .blind_height = p.real(keys::kStixelsBlindHeight)};
}

}  // namespace

Lazy<Picture> declare_left_grey(const StageContext& context, const StereoPair& pair) {
  const auto copy = [&device = context.device, &pair] {
    return to_grey(device, view_on_device(device, pair, 0));
  };
  return context.cache.stage(stages::kUpload + " grey", {static_cast<double>(pair.id)}, copy);
}

StixelStages::StixelStages(const StageContext& context, const StereoPair& pair, DisparityRange range,
                           const StixelInputs& inputs)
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
    if (p.is(choices::kStixelsGroundFitted)) return FittedGround{fit_ground(device, map, classes, camera)};
    return FittedGround{plane_of(
        {p.value(keys::kStixelsHeight), p.value(keys::kStixelsPitch), p.value(keys::kStixelsRoll)}, camera)};
  };
  ground_ = context.cache.stage(stages::kGround, ground_key, find_ground, inputs.disparity, inputs.outliers);

  // The priors need some room above the nearest disparity.
  const int span =
      std::clamp(range.max() + static_cast<int>(std::ceil(camera_.doffs)) + 1, 16, kMaxDisparityCount);
  const auto segment = [&device, &p, span, camera = camera_, settings = settings_](
                           const DisparityMap& map, const FittedGround& ground, const Picture& grey,
                           const OutlierMap& classes, const Image<float>& confidence) {
    const Image<float> worth =
        weigh_evidence(device, {grey, classes, confidence}, camera, ground.plane,
                       {p.real(keys::kStixelsPlainContrast) / 100, p.real(keys::kStixelsGuessWeight)});
    return segment_columns(device, map, worth, span, camera, ground.plane, settings);
  };
  columns_ = context.cache.stage(stages::kStixels, p.values_for(Stage::Stixels), segment, inputs.disparity,
                                 ground_, inputs.grey, inputs.outliers, inputs.confidence);
}

SharedStixels StixelStages::download() const {
  const std::shared_ptr<const StixelColumns> columns = columns_.get();
  auto world = std::make_shared<StixelWorld>(
      StixelWorld{{}, geometry_.has_value(), camera_, ground_.get()->plane, {}});
  if (!geometry_)
    world->notices.push_back(
        {"no_calibration",
         "There is no calibration, so stixels have disparities but no distances or heights."});
  if (!world->ground)
    world->notices.push_back(
        {"no_ground", "No ground was found, so there are only objects and sky.", Severity::Warning});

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
      const int width = std::min(settings_.width, image_width_ - x);
      const int row = rows - 1 - (is_object ? (segment.first + segment.last) / 2 : segment.first);
      const float distance =
          world->distance_at(static_cast<float>(2 * x + width - 1) / 2, static_cast<float>(row), disparity);
      world->stixels.push_back({segment.kind, x, width, rows - 1 - segment.last, rows - 1 - segment.first,
                                disparity, distance, is_object && geometry_ ? segment.height : NAN});
    }
  }
  return world;
}

}  // namespace vergence
