// Belief propagation, which keeps a few candidates for each pixel in place of a volume.
#include "gpu/bp/bp.h"
#include "app/pipeline/matchers/matchers.h"

namespace vergence {
namespace {

BpSettings bp_settings(const Parameters& p, bool refine) {
  return {.census = p.is(choices::kBpDataCensus),
          .colour = p.is_on(keys::kBpColor),
          .window = census_window(p),
          .levels = p.integer(keys::kBpLevels),
          .iterations = p.integer(keys::kBpIterations),
          .candidates = p.integer(keys::kBpCandidates),
          .weight = p.real(keys::kBpWeight),
          .data_cap = p.integer(keys::kBpDataCap),
          .jump = p.real(keys::kBpJump),
          .jump_cap = p.real(keys::kBpJumpCap),
          .edge_threshold = p.integer(keys::kBpEdgeThreshold),
          .edge_relax = p.real(keys::kBpEdgeRelax),
          .float_messages = p.is(choices::kBpPrecisionFloat),
          .refine = refine};
}

}  // namespace

MatcherOutputs declare_bp(const StageContext& context, const Lazy<Views>& pictures,
                          const Lazy<Views>& /*grey*/, const MatcherRequest& request) {
  const Parameters& p = context.parameters;
  const bool refine = !request.is_mirrored && (p.is_on(keys::kRefineSubpixel) || request.needs_confidence);
  BpSettings chosen = bp_settings(p, refine);
  chosen.keep_candidates = request.needs_candidates;
  const auto compute = [&device = context.device, &p, chosen](const Views& views) {
    return belief_propagation(device, views.left, views.right, p.range(), chosen);
  };
  std::vector<double> settings = p.values_for(Stage::Cost);
  settings.push_back(refine);
  settings.push_back(request.needs_candidates);
  const auto winners = context.cache.stage(run_name(stages::kBp, request), settings, compute, pictures);
  return {winners, std::nullopt, {{stages::kBp, winners}}};
}

}  // namespace vergence
