#pragma once

#include "gpu/aggregate/arms.h"
#include "gpu/refine/maps.h"

namespace vergence {

struct VoteSettings {
  ArmSettings arms;
  int rounds = 1;
  int min_votes = 20;
  float min_share = 0.4F;
  int lowest = INT32_MIN;  ///< No disparity is below this. Knowing it saves a count.
};

struct VotedMaps {
  DisparityMap disparity;
  OutlierMap classes;

  size_t bytes() const { return disparity.bytes() + classes.bytes(); }
};

/// Region voting (Mei and others, 2011), for one round or more. An outlier takes the commonest whole
/// disparity among the consistent pixels of its cross region, the lowest on a tie, if there are more than
/// `min_votes` and the winner has over `min_share` of them. From then on it counts as consistent.
VotedMaps vote_in_regions(Device& device, const DisparityMap& disparity, const OutlierMap& classes,
                          const Picture& grey, const VoteSettings& settings);

}  // namespace vergence
