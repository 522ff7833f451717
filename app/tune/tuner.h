#pragma once

#include <atomic>

#include "app/tune/objective.h"

namespace vergence {

struct TuneRequest {
  std::vector<TrialScene> scenes;  ///< With two or more, some are held out.
  Parameters start{};
  std::vector<std::string> keys{};  ///< The parameters to search; the range is never one.
  std::string score{};              ///< A key for score_named.
  double seconds = 60;
  int most_trials = INT32_MAX;  ///< With a given seed, this many trials always end alike.
  unsigned seed = 0;
};

struct TuneState {
  Parameters best;
  double before = 0;  ///< Means over the scenes that are tuned on.
  double after = 0;
  /// Only in the final state, and only with several scenes.
  std::optional<double> held_out_before{};
  std::optional<double> held_out_after{};
  std::vector<std::string> tuned_on{};
  std::vector<std::string> held_out{};
  int trials = 0;
  double seconds = 0;
  std::vector<cv::Point2d> history{};  ///< The seconds and the score of the start and of each improvement.
};

/// Those that can be searched and apply under these parameters.
std::vector<std::string> tunable_keys(const Parameters& parameters);
/// Those among them that usually matter, and do not multiply the time.
std::vector<std::string> usual_tuning_keys(const Parameters& parameters);

/// At most `most` frames, evenly spread. Each has `range`, or else its own. `left_out` gets a sentence for
/// each that cannot be read. Throws Error if none can.
std::vector<TrialScene> read_trial_scenes(const Input& input, size_t most,
                                          std::optional<DisparityRange> range,
                                          const std::function<void(const std::string&)>& left_out = {});

/// Calls `report` after each trial. Once `stop` is set, it finishes the trial, scores the held-out scenes,
/// and returns the best so far. Throws Error, or Cancelled through the device.
TuneState tune(Device& device, const TuneRequest& request,
               const std::function<void(const TuneState&)>& report, const std::atomic<bool>& stop);

}  // namespace vergence
