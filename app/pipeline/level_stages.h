// The stages from a pair to its maps at one size.
#pragma once

#include "app/pipeline/scale_stages.h"

namespace vergence {

struct LevelNeeds {
  bool confidence = false;  ///< The refining network gives its own anyway.
  bool probes = false;
};

struct LevelOutputs {
  ResultMaps result;
  Lazy<OutlierMap> checked;  ///< The classes as the check left them.
  Lazy<Winners> winners;
  Lazy<Views> grey;
  std::optional<Lazy<SumVolume>> sums;
  std::vector<StageMap> maps;
};

/// Mirrored, the right view is a left view with the same disparities.
Lazy<Views> declare_mirrored(const StageContext& context, const Lazy<Views>& pictures);
Lazy<Views> declare_grey(const StageContext& context, const std::string& name, const Lazy<Views>& pictures);

/// With the refining network, it declares the coarser levels too.
LevelOutputs declare_level(const StageContext& context, const LevelViews& views, LevelNeeds needs);

}  // namespace vergence
