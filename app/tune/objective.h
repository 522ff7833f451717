#pragma once

#include "app/evaluate/scores.h"
#include "app/input/input.h"
#include "app/pipeline/pipeline.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {

/// A pair to try parameters on, with the range that it needs.
struct TrialScene {
  Frame frame;
  DisparityRange range;
  SharedInput input;  ///< It has the frames before, which are matched with the same range.
};

/// Matches the scene as the window would, and measures its flicker if that is wanted.
SharedResult match_scene(SequencePipeline& pipeline, const TrialScene& scene, const Parameters& parameters,
                         bool scores_flicker);

/// The keys of the scores that need no truth.
inline constexpr std::string_view kProxyScore = "proxy";
inline constexpr std::string_view kFlickerScore = "flicker";

/// A mix of left-right disagreement, photometric error and roughness; lower is better.
double proxy_score(const MatchResult& result);

/// The headline figure of one of kMetrics, the proxy, or the flicker, which is 100 where it is not known.
/// Throws Error if that needs truth and there is none.
double score_named(std::string_view key, const MatchResult& result, const SharedTruth& truth);

/// Chooses bad-1, or D1 for sparse truth such as a laser's. If any scene has no truth, it chooses the proxy.
std::string usual_score(const std::vector<TrialScene>& scenes);

}  // namespace vergence
