// Matching a pair that does not fit the device's memory, a band of rows at a time.
#pragma once

#include "app/pipeline/pipeline.h"

namespace vergence {

/// Runs every stage on overlapping strips, as high as memory allows, and joins their middles. Whatever
/// depends on the whole picture is measured once, so that all strips agree on it. Stixels are left to the
/// caller. Throws OutOfMemory if even a thin strip does not fit.
MatchResult match_in_strips(const StageContext& asked, const StereoPair& pair, const Extras& extras);

}  // namespace vergence
