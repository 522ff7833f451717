#pragma once

#include <cmath>
#include <string>

#include "app/calibrate/observation.h"

namespace vergence {

/// One pair that was searched for the board, and what became of it.
struct BoardPair {
  std::string name;
  BoardObservation observation{};
  cv::Size image{};
  GreyViews previews{};           ///< Small copies of the views.
  std::string left_out{};         ///< Why the calibration does not use it, as a clause.
  double error_px = NAN;          ///< Its error under the calibration, once there is one.
  std::optional<size_t> frame{};  ///< Its index in the source. Poses from live cameras have none.
};

struct BoardPairs {
  cv::Size image;
  std::vector<BoardPair> pairs;

  /// The observations of the pairs that are not left out.
  std::vector<BoardObservation> observations() const {
    std::vector<BoardObservation> used;
    for (const BoardPair& pair : pairs) {
      if (pair.left_out.empty()) used.push_back(pair.observation);
    }
    return used;
  }
};

}  // namespace vergence
