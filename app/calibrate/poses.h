// How a board was held, judged before the cameras are known: which poses differ, and which are missing.
#pragma once

#include <string>

#include "app/calibrate/observation.h"

namespace vergence {

/// How unlike two observations are in place, size and tilt. From 1 on, the second adds something to a
/// calibration.
double pose_difference(const BoardObservation& a, const BoardObservation& b, cv::Size image);

/// The indices of at most `most` observations that are as unlike as can be, and differ by `least_difference`
/// or more. They are in rising order.
std::vector<size_t> pick_distinct(const std::vector<BoardObservation>& observations, cv::Size image,
                                  double least_difference, size_t most);

/// The outline of the corners in the left (0) or the right view (1).
std::vector<cv::Point2f> outline_of(const BoardObservation& observation, size_t view);

/// The share of the less covered view that some board has covered.
double covered_share(const std::vector<BoardObservation>& observations, cv::Size image);

/// A sentence that says what to photograph next, or nothing if the poses will do.
std::string next_pose_advice(const std::vector<BoardObservation>& observations, cv::Size image);

}  // namespace vergence
