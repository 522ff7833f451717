#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "gpu/refine/maps.h"
#include "gpu/sequence/steady.h"

namespace vergence {

/// What the pipeline made of one pixel of the left view.
struct PixelProbe {
  struct Cost {
    int disparity;
    float raw;        ///< This is the cost before aggregation, or belief propagation's data cost.
    float optimised;  ///< The winner was chosen by this cost.
  };

  struct Value {
    std::string stage;
    float disparity;  ///< Invalid pixels are +infinity.
  };

  cv::Point pixel;
  /// These cover the whole range, or the candidates that belief propagation kept, by rising disparity.
  /// Another's matcher shows none.
  std::vector<Cost> costs;
  bool has_candidates = false;
  int winner = 0;  ///< The disparity of the least optimised cost; the lowest on a tie.
  PixelClass outlier_class = kConsistent;
  bool is_left_out = false;           ///< Whether the mask or a limit in metres made it invalid.
  std::vector<Value> values;          ///< There is one for each of MatchResult::map_stages.
  std::vector<EarlierValue> earlier;  ///< What each earlier frame said, the latest first.
  std::optional<float> confidence;    ///< The refining network's, if it runs.

  /// The pixel's cross region in the left view: that of aggregation, or of voting if only that is on.
  cv::Rect region_box;
  cv::Mat1b region;             ///< This mask covers the box, and is 0 outside the region.
  bool is_region_used = false;  ///< Whether any stage averages or votes over it.
};

}  // namespace vergence
