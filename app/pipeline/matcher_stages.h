#pragma once

#include <array>
#include <optional>
#include <variant>

#include "app/params/parameters.h"
#include "app/stages/stage_cache.h"
#include "app/stages/stage_context.h"
#include "gpu/network/network.h"
#include "gpu/refine/vote.h"
#include "gpu/sgm/sgm.h"

namespace vergence {

struct Views {
  Picture left;
  Picture right;

  size_t bytes() const { return left.bytes() + right.bytes(); }
};

struct LearnedFeatures {
  Features left;
  Features right;

  size_t bytes() const { return left.values.bytes() + right.values.bytes(); }
};

/// Those of the network, if the parameters use it. One set serves both runs.
std::optional<Lazy<LearnedFeatures>> declare_features(const StageContext& context, const Lazy<Views>& grey);

struct MatcherRequest {
  std::optional<Lazy<LearnedFeatures>> features;
  bool is_mirrored = false;  ///< The second run, for the right view: only its whole-pixel winners are used.
  bool needs_confidence = false;
  bool needs_sums = false;
  bool needs_candidates = false;
};

/// A stage whose result can be read as a disparity map.
struct StageMap {
  std::string name;
  std::variant<Lazy<CostVolume>, Lazy<SumVolume>, Lazy<Winners>, Lazy<VotedMaps>, Lazy<DisparityMap>> result;
  bool hides_outliers = false;
};

struct MatcherOutputs {
  Lazy<Winners> winners;
  std::optional<Lazy<SumVolume>> sums;
  std::vector<StageMap> maps;
};

/// Declares the stages from the pictures to the winners, for the matcher that the parameters choose.
MatcherOutputs declare_matcher(const StageContext& context, const Lazy<Views>& pictures,
                               const Lazy<Views>& grey, const MatcherRequest& request);

}  // namespace vergence
