#pragma once

#include <atomic>

#include "app/tune/objective.h"

namespace vergence {

struct TuneRequest {
  std::vector<TrialScene> scenes;  ///< With two or more, some are held out.
  Parameters start{};
  std::vector<std::string> keys{};  ///< The parameters to search; the range is never one.
  std::string score{};              ///< This is a key for score_named.
  double seconds = 60;
  int most_trials = INT32_MAX;  ///< The same seed and number of trials always give the same result.
  unsigned seed = 0;
};

struct TuneState {
  Parameters best;
  double before = 0;  ///< This and `after` are means over the scenes that are tuned on.
  double after = 0;
  /// Only the final state has these, and only if there are several scenes.
  std::optional<double> held_out_before{};
  std::optional<double> held_out_after{};
  std::vector<std::string> tuned_on{};
  std::vector<std::string> held_out{};
  int trials = 0;
  double seconds = 0;
  std::vector<cv::Point2d> history{};  ///< The seconds and the score of the start and of each improvement.
};

/// The keys of the parameters that can be searched, and that have an effect with these settings.
std::vector<std::string> tunable_keys(const Parameters& parameters);
/// The keys that are searched by default: the numeric ones, except those that make the matcher much slower.
std::vector<std::string> usual_tuning_keys(const Parameters& parameters);

/// Calls `report` after each trial. Once `stop` is set, it finishes the trial, scores the held-out scenes,
/// and returns the best so far. Throws Error, or Cancelled through the device.
TuneState tune(Device& device, const TuneRequest& request,
               const std::function<void(const TuneState&)>& report, const std::atomic<bool>& stop);

}  // namespace vergence
