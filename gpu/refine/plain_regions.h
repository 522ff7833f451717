// Large regions in which the views cannot tell the disparity, such as a sky or a blown-out floor.
// docs/methods.md describes the rule.
#pragma once

#include "gpu/refine/maps.h"

namespace vergence {

struct ClassifiedMap {
  DisparityMap disparity;
  OutlierMap classes;

  size_t bytes() const { return disparity.bytes() + classes.bytes(); }
};

struct EvidenceViews {
  const Picture& left;
  const Picture& right;
  const Image<uint8_t>& left_mask;  ///< It is 0 where there is no image, and may be empty.
};

struct GuessLimit {
  float largest_share;  ///< A region that covers no more of the picture than this is left as it is.
  bool keeps_values;    ///< Otherwise the pixels without evidence become invalid.
};

/// Gives the class kNoEvidence to the large plain regions that no matched outline holds in place.
ClassifiedMap mark_plain_regions(Device& device, const EvidenceViews& views, const DisparityMap& disparity,
                                 const OutlierMap& classes, GuessLimit limit);

/// The same confidence, but no more than `most` where there is no evidence.
Image<float> limit_confidence(Device& device, const Image<float>& confidence, const OutlierMap& classes,
                              float most);

}  // namespace vergence
