// The stages of the matchers that are not ours, which give a finished map.
#pragma once

#include "app/pipeline/level_stages.h"

namespace vergence {

LevelOutputs declare_external_level(const StageContext& context, const LevelViews& views, LevelNeeds needs);

}  // namespace vergence
