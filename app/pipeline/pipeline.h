#pragma once

#include <opencv2/core/affine.hpp>
#include <thread>

#include "app/core/stereo_pair.h"
#include "app/params/parameters.h"
#include "app/pipeline/probe.h"
#include "app/stages/stage_cache.h"
#include "app/stages/stage_context.h"
#include "app/stages/stage_names.h"
#include "app/stixels/obstacle.h"
#include "app/stixels/stixel_world.h"
#include "gpu/refine/maps.h"

namespace vergence {

class UserNetwork;

/// A result's maps in a device's lent memory.
struct DeviceMaps {
  DisparityMap disparity;
  OutlierMap outliers;
  Image<float> confidence;
  Image<float> margin;
};

/// What the earlier frames of its sequence add to a result. Each part is there only if it was asked for.
struct SequenceFacts {
  size_t number = 0;  ///< The frame's index, or for cameras and arrays how many came before it.
  std::optional<double> time_s{};
  bool is_first = true;
  /// From this camera's coordinates to those of the frame before. It is empty if the way was lost, and
  /// without metres.
  std::optional<cv::Affine3d> motion{};
  int steadied_by = 0;  ///< So many earlier frames had a vote.
  std::optional<double> flicker{};
  std::optional<std::vector<Obstacle>> obstacles{};
  cv::Mat1b still{};  ///< It marks the pixels that are known to show something that does not move.
};

/// Everything about one run, so that what is shown and what is exported always belong together.
struct MatchResult {
  SharedPair pair;
  Parameters parameters;
  DisparityRange range{};  ///< What was searched, which limits in metres may have changed.
  cv::Mat1f disparity;     ///< Invalid pixels are +infinity.
  cv::Mat1b outliers;      ///< Each pixel holds a PixelClass.
  cv::Mat1f confidence;    ///< It runs from 0 to 1, and is empty unless it was asked for.
  cv::Mat1f margin;        ///< Likewise. It is the error that is exceeded one time in twenty, or +infinity.
  cv::Mat1f depth;         ///< It may be there if it was asked for, and spares calling depth_map.
  SharedStixels stixels;   ///< It is null unless stixels were asked for.
  SequenceFacts sequence;
  /// It takes the place of the maps above if they were to stay on the device.
  std::shared_ptr<const DeviceMaps> on_device;

  std::vector<PixelProbe> probes;       ///< There is one for each probed pixel that lies in the image.
  std::vector<std::string> map_stages;  ///< The stages after which there is a map, in order.
  cv::Mat1f stage_map;  ///< This is the map after the stage that was asked for, if there is one.

  int strips = 1;     ///< There are several if the pair did not fit the memory whole.
  int reduction = 1;  ///< A preview was matched at a size this many times smaller.

  Findings notices;
  std::string device;
  std::vector<StageTime> stages;
  double total_ms = 0;  ///< This adds up the stages that ran, and leaves out the transfers.
  std::thread::id thread;
};

/// Adds up the stages that ran, and leaves out the transfers.
double total_time_of(const std::vector<StageTime>& stages);
using SharedResult = std::shared_ptr<const MatchResult>;

/// What a run gives beside the disparity. Each costs time and memory.
struct Extras {
  bool confidence = false;
  bool margin = false;
  bool stixels = false;
  std::vector<cv::Point> probes{};
  std::string map_after{};         ///< It names one of MatchResult::map_stages, whose map is then kept.
  bool stays_on_device = false;    ///< The run is then neither waited for nor timed.
  bool keeps_device_maps = false;  ///< The maps are on the host and on the device.
  bool depth = false;
  bool refuses_strips = false;  ///< A pair that does not fit whole then throws OutOfMemory.

  // Only a SequencePipeline gives these.
  bool motion = false;
  bool flicker = false;
  bool obstacles = false;  ///< They need the stixels.
  bool still = false;      ///< It needs the obstacles.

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

  /// Finds the stixels of another tool's map, which must have the pair's size. Without `has_views` the pair's
  /// pictures are only stand-ins, and say nothing about texture.
  SharedResult find_stixels(const SharedPair& pair, const cv::Mat1f& disparity, const Parameters& parameters,
                            bool has_views);

  struct Timing {
    double total_ms;
    std::vector<StageTime> stages;
  };

  /// Runs every stage anew, from the pair on the device to the result on the device.
  Timing time_without_cache(const StereoPair& pair, const Parameters& parameters);

  /// Runs only the stixel stages anew, from the disparity map on the device.
  Timing time_stixels(const StereoPair& pair, const Parameters& parameters);

  /// Finds the stixels of the result's maps, wherever those lie.
  void add_stixels(MatchResult& result, bool has_views = true);

  void clear_cache() { cache_.clear_except({}); }

 private:
  std::optional<MatchResult> match_whole(const StageContext& context, const StereoPair& pair,
                                         const Extras& extras);

  SharedResult finish(MatchResult result);
  Timing time(const std::function<void()>& work);

  Device& device_;
  StageCache cache_;
  bool has_refined_ = false;
  std::shared_ptr<UserNetwork> network_;
};

}  // namespace vergence
