#pragma once

#include "app/pipeline/pipeline.h"
#include "app/pipeline/stages.h"
#include "app/stixels/stixel_stages.h"

namespace vergence {

StixelInputs declare_stixel_inputs(const StageContext& context, const StereoPair& pair,
                                   const MatchOutputs& outputs);

/// Begins a run, and brings its maps and extras to the host. The caller finishes the run.
MatchResult collect_match(const StageContext& context, const StereoPair& pair, const Extras& extras);

/// Runs the stages of the maps that were asked for, and puts them into the result.
void collect_maps(const ResultMaps& maps, const Extras& extras, MatchResult& result);

}  // namespace vergence
