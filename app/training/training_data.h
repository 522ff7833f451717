// Makes a folder of examples to train the refining network on.
#pragma once

#include <functional>

#include "app/core/path.h"
#include "app/training/shots.h"

namespace vergence {

struct TrainingDataJob {
  Path folder;
  int count = 0;
  cv::Size size{512, 384};
  uint32_t seed = 0;
  std::vector<RealPair> real_pairs{};  ///< They give crops, and pictures for the rendered surfaces.
  float real_share = 0.1F;             ///< Of the examples, if there are real pairs.
  DeviceOptions device{};
};

/// Writes the examples that the folder lacks, on several threads, and says how many those were. Each depends
/// only on the job and its number. `on_progress` gets the number that exist, from one thread at a time.
/// Throws Error.
int make_training_data(const TrainingDataJob& job, const std::function<void(int)>& on_progress);

}  // namespace vergence
