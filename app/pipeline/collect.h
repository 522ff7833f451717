#pragma once

#include "app/pipeline/matchers/matchers.h"
#include "app/pipeline/pipeline.h"

namespace vergence {

/// Begins a run, and brings its maps and extras to the host. The caller finishes the run.
MatchResult collect_match(const StageContext& context, const StereoPair& pair, const Extras& extras);

}  // namespace vergence
