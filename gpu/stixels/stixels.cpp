#include "gpu/stixels/stixels.h"

#include "gpu/runtime/limits.h"
#include "gpu/stixels/programme.h"

namespace vergence {
namespace {

StixelModel make_model(const DisparityMap& disparity, int range, const StixelCamera& camera,
                       const std::optional<GroundPlane>& ground, const StixelSettings& settings) {
  const GroundPlane upright = ground.value_or(GroundPlane()).upright(camera.focal);
  const float least_scale = std::clamp(static_cast<float>(range) / kMaxDisparityCount, 0.25F, 1.0F);
  float smallest = 1;
  for (const int x : {0, disparity.width()}) {
    for (const int y : {0, disparity.height()})
      smallest = std::min(smallest,
                          upright.at(static_cast<float>(x) - camera.cx, static_cast<float>(y) - camera.cy));
  }
  range = static_cast<int>(static_cast<float>(range) / std::max(least_scale, smallest));
  return {.settings = settings,
          .camera = camera,
          .ground = ground.value_or(GroundPlane{0, 0, -1}),
          .upright = upright,
          .least_scale = least_scale,
          .camera_height = ground ? static_cast<float>(pose_of(*ground, camera).height) : 1,
          .image_width = disparity.width(),
          .rows = disparity.height(),
          .range = range,
          .ground_on_any = -std::log(settings.p_ground),
          .object_below_horizon = -std::log(1 - settings.p_ground),
          .standing = std::log(2 * settings.epsilon) - std::log(1 - settings.p_float - settings.p_sunk),
          .floating = -std::log(settings.p_float),
          .sunk = -std::log(settings.p_sunk),
          .nearer = -std::log(settings.p_order),
          .farther = -std::log(1 - settings.p_order),
          .object_on_sky = span_cost(static_cast<float>(range) - settings.epsilon)};
}

}  // namespace

StixelColumns segment_columns(Device& device, const DisparityMap& disparity, const Image<float>& worth,
                              int range, const StixelCamera& camera, const std::optional<GroundPlane>& ground,
                              const StixelSettings& settings) {
  const int rows = disparity.height();
  const int columns = stixel_column_count(disparity.width(), settings);
  StixelColumns result{{device, rows, columns},
                       {device, static_cast<size_t>(columns)},
                       {device, static_cast<size_t>(columns)}};
  const ProgrammeJob job{make_model(disparity, range, camera, ground, settings),
                         disparity.view(),
                         worth.view(),
                         result.segments.writable(),
                         result.counts.data(),
                         result.costs.data()};
  if (!device.is_cuda()) {
    run_programme_on_cpu(device, job);
  } else if constexpr (kBuiltWithCuda) {
    run_programme_on_gpu(device, job);
  }
  return result;
}

}  // namespace vergence
