#pragma once

#include <thread>

#include "app/io/stereo_pair.h"
#include "app/params/parameters.h"
#include "app/pipeline/stage_cache.h"

namespace vergence {

/// Everything about one run, so that what is shown and what is exported always belong together.
struct MatchResult {
  SharedPair pair;
  Parameters parameters;
  cv::Mat1f disparity;   ///< +infinity where invalid.
  cv::Mat1b outliers;    ///< PixelClass values.
  cv::Mat1f confidence;  ///< From 0 to 1; empty unless asked for.

  std::string device;
  std::vector<StageTime> stages;
  double total_ms = 0;  ///< The stages that ran, without the transfers.
  std::thread::id thread;
};

using SharedResult = std::shared_ptr<const MatchResult>;

/// Matches pairs on a device, running only the stages whose parameters or inputs have changed.
class Pipeline {
 public:
  /// The cache may keep half of the device's memory.
  explicit Pipeline(Device& device) : Pipeline(device, device.memory().capacity() / 2) {}
  Pipeline(Device& device, size_t cache_budget) : device_(device), cache_(device, cache_budget) {}

  /// Throws Error or Cancelled, and can be used again afterwards. Confidence costs time and memory.
  SharedResult match(const SharedPair& pair, const Parameters& parameters, bool with_confidence = false);

  struct Timing {
    double total_ms;
    std::vector<StageTime> stages;
  };

  /// Runs every stage anew, from the pair on the device to the result on the device.
  Timing time_without_cache(const StereoPair& pair, const Parameters& parameters);

  void clear_cache() { cache_.clear_except({}); }

 private:
  Device& device_;
  StageCache cache_;
};

}  // namespace vergence
