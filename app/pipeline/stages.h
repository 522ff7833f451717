// The whole way from a pair to its maps: to the working size, through the matcher, and back.
#pragma once

#include "app/pipeline/level_stages.h"
#include "app/pipeline/pipeline.h"
#include "app/pipeline/work_limits.h"

namespace vergence {

/// The views as they came, and as they are matched.
struct WorkingViews {
  WorkLimits limits;
  StageContext context;  ///< Its parameters are those for the working size.

  LevelViews input;
  LevelViews working;
  Lazy<Image<uint8_t>> ignored;
};

/// The stages refer to the pair.
WorkingViews declare_working_views(const StageContext& context, const StereoPair& pair);

/// Marks the plain regions of `level`, and brings its maps to the input's size.
ResultMaps declare_result(const StageContext& context, const WorkingViews& views, LevelOutputs& level,
                          const Extras& extras);

struct MatchOutputs {
  WorkingViews views;
  LevelOutputs level;
  ResultMaps result;
};

/// Does all of that.
MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, const Extras& extras = {});

}  // namespace vergence
