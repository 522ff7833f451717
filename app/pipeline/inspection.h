// Looking into a run: the map after any stage, and what became of single pixels.
#pragma once

#include "app/pipeline/probe.h"
#include "app/pipeline/stages.h"

namespace vergence {

/// The matcher's stages are listed by what they do: "optimise" stands for "sum" and "select" too.
std::vector<std::string> map_stages_of(const MatchOutputs& outputs);

/// The map after a stage. Where no winner has been chosen yet, each pixel has its cheapest disparity.
/// Outliers are invalid until they are filled.
cv::Mat1f map_after(Device& device, const MatchOutputs& outputs, const std::string& stage);

/// Reads what became of each pixel. The outputs must have been declared for probing.
std::vector<PixelProbe> probe_pixels(const StageContext& context, const MatchOutputs& outputs,
                                     const std::vector<cv::Point>& pixels);

}  // namespace vergence
