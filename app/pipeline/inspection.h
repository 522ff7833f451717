// Looking into a run: the map after any stage, and what became of single pixels.
#pragma once

#include "app/pipeline/probe.h"
#include "app/pipeline/stages.h"

namespace vergence {

/// The matcher's stages are listed by what they do: "optimise" stands for "sum" and "select" too.
std::vector<std::string> map_stages_of(const LevelOutputs& outputs);

/// The map after a stage. Where no winner has been chosen yet, each pixel has its cheapest disparity.
/// Outliers are invalid until they are filled.
cv::Mat1f map_after(Device& device, const LevelOutputs& outputs, const std::string& stage);

/// Reads what became of each pixel. The outputs must have been declared for probing.
std::vector<PixelProbe> probe_pixels(const StageContext& context, const LevelOutputs& outputs,
                                     const std::vector<cv::Point>& pixels);

/// Where those of the pixels that are matched at all lie in the working views.
std::vector<cv::Point> working_pixels(const std::vector<cv::Point>& pixels, const WorkLimits& limits);

/// Brings the result's stage map and probes from the working views to the input, of which `probed` are
/// pixels.
void to_input_pixels(MatchResult& result, const WorkLimits& limits, cv::Size size,
                     const std::vector<cv::Point>& probed);

}  // namespace vergence
