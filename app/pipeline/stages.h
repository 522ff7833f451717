#pragma once

#include "app/core/stereo_pair.h"
#include "app/pipeline/matchers/matchers.h"
#include "app/stages/stage_names.h"
#include "app/stages/transfer.h"
#include "gpu/refine/maps.h"

namespace vergence {

struct MatchOutputs {
  Lazy<DisparityMap> disparity;
  Lazy<OutlierMap> outliers;
  Lazy<OutlierMap> checked;  ///< The classes as the check left them, before plain regions were marked.
  Lazy<Image<float>>
      confidence;  ///< The refining network's if it runs, or else the matcher's if it was asked for.
  Lazy<Winners> winners;
  Lazy<Views> grey;
  std::optional<Lazy<SumVolume>> sums;
  std::vector<StageMap> maps;
  /// The refining network's result, if it runs.
  std::optional<Lazy<RefinedMaps>> refined{};
};

/// A map from the host, which must outlive the run.
template <class T>
Lazy<Image<T>> declare_upload(const StageContext& context, const std::string& name, const cv::Mat_<T>& host) {
  return context.cache.stage(stages::kUpload + " " + name, {static_cast<double>(next_pair_id())},
                             [&] { return upload(context.device, host); });
}

/// Declares the stages from a pair to its maps. The outputs refer to the pair.
MatchOutputs declare_match(const StageContext& context, const StereoPair& pair, bool needs_confidence = false,
                           bool is_probed = false);

/// The last step of declare_match, for maps that were put together from strips.
void mark_plain_regions(const StageContext& context, const StereoPair& pair, MatchOutputs& outputs);

}  // namespace vergence
