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

struct StixelInputs {
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
  Lazy<Picture> grey = empty_stage<Picture>();  ///< It comes from declare_left_grey, if there are views.
  Lazy<Image<float>> confidence =
      empty_stage<Image<float>>();  ///< It is the refining network's, if that ran.
};

/// The matcher's grey view would not do, since it may be equalised, which brings out the noise in the sky.
Lazy<Picture> declare_left_grey(const StageContext& context, const StereoPair& pair);

/// The stages from a disparity map to its stixels.
class StixelStages {
 public:
  /// `range` holds the map's disparities.
  StixelStages(const StageContext& context, const StereoPair& pair, DisparityRange range,
               const StixelInputs& inputs);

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
