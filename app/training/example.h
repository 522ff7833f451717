// One example for the refining network: two views, what the product made of them, and the truth.
#pragma once

#include "app/pipeline/pipeline.h"
#include "app/training/shots.h"

namespace vergence {

struct TrainingExample {
  std::array<cv::Mat3b, 2> views;
  DisparityRange range;
  cv::Mat1f initial;   ///< The matcher's map, without holes.
  cv::Mat1b outliers;  ///< PixelClass values.
  cv::Mat1f truth;     ///< +infinity where it is unknown or outside the range.
};

/// Mostly the matcher that `neural` refines, and else a classical method; with up to 128 disparities.
Parameters random_matcher(Random& random);

/// Records the shot with random cameras, and matches it from the shot's least disparity on.
TrainingExample match_shot(Pipeline& pipeline, const Shot& shot, Parameters parameters, Random& random);

/// Of the pixels with truth, the share that the matcher has over a pixel wrong. Those at the range's start,
/// as the sky is, do not count; without any others it is 1.
double wrong_share(const TrainingExample& example);

/// As the safetensors file that resources/network/README.md describes.
std::string encode_example(const TrainingExample& example);

}  // namespace vergence
