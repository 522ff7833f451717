// The refining network repairs a matcher's map. In each pass, every pixel chooses among its neighbours'
// disparities, knowing how well each would match, and adds a small correction. It sees only differences of
// disparities, so any range works.
#pragma once

#include "gpu/refine/maps.h"
#include "gpu/refiner/similarity.h"
#include "gpu/refiner/unet.h"

namespace vergence {

/// A U-Net only works with the features that it was trained with, so the two go together.
struct Refiner {
  Network features;
  UNet unet;
  /// Weights of version 1 know nothing of a coarser level, and give no margin.
  bool is_pyramid = true;
};

/// What the network sees of the two pictures. The planes are listed in pixel.h.
using Appearance = Image<float>;

/// The moments are those of each view's grey, or for a strip those of the whole view.
Appearance describe_views(Device& device, const Picture& left, const Picture& right,
                          const Buffer<GreyMoments>& left_moments, const Buffer<GreyMoments>& right_moments);

/// A matcher's result as the network takes it: within the range, and without holes.
struct InitialMaps {
  DisparityMap disparity;
  OutlierMap classes;
  OutlierMap holes;  ///< Occluded where the matcher left a hole, and consistent elsewhere.

  size_t bytes() const { return disparity.bytes() + classes.bytes() + holes.bytes(); }
};

/// A hole counts as occluded, and takes the disparity of the background.
InitialMaps close_holes(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                        DisparityRange range);

struct RefinedMaps {
  DisparityMap disparity;  ///< It has no holes, since the next pass takes it.
  /// The network's estimate of the chance that the error is under 1 px. It is 0 only in the matcher's holes.
  Image<float> confidence;

  Image<float> margin;

  size_t bytes() const { return disparity.bytes() + confidence.bytes() + margin.bytes(); }
};

/// What a level takes over from the next coarser one.
struct Prior {
  DisparityMap disparity;
  DisparityMap start;  ///< The matcher's consistent pixels, which hold the thin things, and else the prior.

  size_t bytes() const { return disparity.bytes() + start.bytes(); }
};

/// `enlarged` is the coarser level's result at this level's size. It may have holes.
Prior make_prior(Device& device, const InitialMaps& initial, const DisparityMap& enlarged,
                 DisparityRange range);

struct PassInputs {
  const Similarity& similarity;
  const Appearance& appearance;
  const InitialMaps& initial;
  const Prior& prior;                    ///< It is empty on the coarsest level.
  const Image<float>& prior_confidence;  ///< Likewise.
  const RefinedMaps& before;  ///< The result of the level's last pass, which is empty for its first.
  bool is_pyramid;
};

RefinedMaps refine_once(Device& device, const DeviceUNet& network, const PassInputs& inputs);

/// The disparity, made invalid in the matcher's holes and where the confidence is below the given one.
DisparityMap drop_doubtful(Device& device, const RefinedMaps& refined, float min_confidence);

}  // namespace vergence
