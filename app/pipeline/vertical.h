#pragma once

#include <functional>

#include "app/pipeline/pipeline.h"

namespace vergence {

using RowMatcher = std::function<MatchResult(const SharedPair&, const Extras&)>;

/// The engine matches along rows, so this transposes a vertical pair, and then the result. It leaves the
/// stixels to the caller, since they stand upright in the picture as it was.
MatchResult match_columns(const StereoPair& pair, Extras extras, const RowMatcher& match_rows);

}  // namespace vergence
