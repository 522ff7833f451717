#pragma once

#include <array>
#include <optional>
#include <variant>

#include "app/params/parameters.h"
#include "app/stages/stage_cache.h"
#include "app/stages/stage_context.h"
#include "gpu/cost/census.h"
#include "gpu/network/network.h"
#include "gpu/refine/vote.h"
#include "gpu/refiner/refiner.h"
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

/// Declares the network's features of both views, if the cost is learned. They serve the right view's run
/// too.
std::optional<Lazy<LearnedFeatures>> declare_features(const StageContext& context, const Lazy<Views>& grey);

/// Declares the features that the refining network was trained with, or gives the cost's if they are the
/// same.
Lazy<LearnedFeatures> declare_refiner_features(const StageContext& context, const Lazy<Views>& grey,
                                               const std::optional<Lazy<LearnedFeatures>>& of_cost);

struct MatcherRequest {
  std::optional<Lazy<LearnedFeatures>> features;
  /// This marks the right view's run, of which only the whole-pixel winners are used.
  bool is_mirrored = false;
  bool needs_confidence = false;
  bool needs_sums = false;
  bool needs_candidates = false;
};

/// A stage whose result can be read as a disparity map.
struct StageMap {
  std::string name;
  std::variant<Lazy<CostVolume>, Lazy<SumVolume>, Lazy<Winners>, Lazy<VotedMaps>, Lazy<DisparityMap>,
               Lazy<RefinedMaps>>
      result;
  bool hides_outliers = false;
  int scale = 1;  ///< The map is this many times smaller than the working size.
};

struct MatcherOutputs {
  Lazy<Winners> winners;
  std::optional<Lazy<SumVolume>> sums;
  std::vector<StageMap> maps;
};

/// Declares a matcher's stages, from the pictures to the winners.
using DeclareMatcher = MatcherOutputs(const StageContext& context, const Lazy<Views>& pictures,
                                      const Lazy<Views>& grey, const MatcherRequest& request);

/// One row of the table of matchers.
struct MatcherKind {
  Choice choice;
  DeclareMatcher* declare;
  bool has_volume;  ///< Whether it has a cost for every disparity, from which later stages can read.
};

/// The matcher that the parameters choose.
const MatcherKind& matcher_of(const Parameters& parameters);

// The matchers share these.

CensusWindow census_window(const Parameters& parameters);

/// The moments of the whole view if this is a strip of it, or else null.
const Buffer<GreyMoments>* whole_moments_of(const StageContext& context, bool is_right);

/// The name of a stage in this run, since the right view's run must not share the left view's cache.
std::string run_name(const std::string& stage, const MatcherRequest& request);

}  // namespace vergence
