#pragma once

#include <thread>

#include "app/core/stereo_pair.h"
#include "app/params/parameters.h"
#include "app/pipeline/probe.h"
#include "app/stages/stage_cache.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// Everything about one run, so that what is shown and what is exported always belong together.
struct MatchResult {
  SharedPair pair;
  Parameters parameters;
  cv::Mat1f disparity;    ///< +infinity where invalid.
  cv::Mat1b outliers;     ///< PixelClass values.
  cv::Mat1f confidence;   ///< From 0 to 1; empty unless asked for.
  SharedStixels stixels;  ///< Null unless asked for.

  std::vector<PixelProbe> probes;       ///< Those asked for that lie in the image.
  std::vector<std::string> map_stages;  ///< The stages after which there is a map, in order.
  cv::Mat1f stage_map;                  ///< Empty unless asked for, and the stage is among those.

  int strips = 1;     ///< More if the pair did not fit the memory whole.
  int reduction = 1;  ///< More for a preview.

  std::string device;
  std::vector<StageTime> stages;
  double total_ms = 0;  ///< The stages that ran, without the transfers.
  std::thread::id thread;
};

using SharedResult = std::shared_ptr<const MatchResult>;

/// What a run gives beside the disparity. Each costs time and memory.
struct Extras {
  bool confidence = false;
  bool stixels = false;
  std::vector<cv::Point> probes{};
  std::string map_after{};  ///< One of MatchResult::map_stages.

  bool operator==(const Extras&) const = default;
};

/// Matches pairs on a device, running only the stages whose parameters or inputs have changed.
class Pipeline {
 public:
  /// The cache may keep half of the device's memory.
  explicit Pipeline(Device& device) : Pipeline(device, device.memory().capacity() / 2) {}
  Pipeline(Device& device, size_t cache_budget) : device_(device), cache_(device, cache_budget) {}

  /// A pair that does not fit the memory is matched in strips, without the cache. Throws Error or Cancelled,
  /// and can be used again afterwards.
  SharedResult match(const SharedPair& pair, const Parameters& parameters, const Extras& extras = {});

  /// The stixels of a map from elsewhere, which has the pair's size.
  SharedResult find_stixels(const SharedPair& pair, const cv::Mat1f& disparity, const Parameters& parameters);

  struct Timing {
    double total_ms;
    std::vector<StageTime> stages;
  };

  /// Runs every stage anew, from the pair on the device to the result on the device.
  Timing time_without_cache(const StereoPair& pair, const Parameters& parameters);

  /// The same for the stixel stages alone, from the disparity map on the device.
  Timing time_stixels(const StereoPair& pair, const Parameters& parameters);

  void clear_cache() { cache_.clear_except({}); }

 private:
  std::optional<MatchResult> match_whole(const StereoPair& pair, const Parameters& parameters,
                                         const Extras& extras);
  void add_stixels(MatchResult& result, DisparityRange range);
  SharedResult finish(MatchResult result);
  Timing time(const std::function<void()>& work);

  Device& device_;
  StageCache cache_;
};

}  // namespace vergence
