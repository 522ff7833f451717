#pragma once

#include "app/core/stereo_pair.h"
#include "app/stages/stage_context.h"
#include "app/stixels/stixel_world.h"
#include "gpu/refine/maps.h"

namespace vergence {

struct FittedGround {
  std::optional<GroundPlane> plane;

  size_t bytes() const { return 0; }
};

/// The stages from a disparity map to its stixels.
class StixelStages {
 public:
  /// `range` holds the map's disparities.
  StixelStages(const StageContext& context, const StereoPair& pair, DisparityRange range,
               const Lazy<DisparityMap>& disparity, const Lazy<OutlierMap>& outliers);

  /// Leaves the result on the device.
  void compute() const { columns_.get(); }
  SharedStixels download() const;

 private:
  std::optional<Geometry> geometry_;
  int image_width_;
  StixelCamera camera_;
  StixelSettings settings_;
  Lazy<FittedGround> ground_;
  Lazy<StixelColumns> columns_;
};

}  // namespace vergence
