#pragma once

#include "app/evaluate/holes.h"
#include "app/evaluate/scores.h"
#include "app/io/ground_truth.h"

namespace vergence {

/// A disparity map and its scores against the truth.
struct Evaluation {
  SharedTruth truth;
  Holes holes;
  cv::Mat1f scored;  ///< This is the map as it was scored, after any holes were filled.
  ScoreSheet scores;
};

using SharedEvaluation = std::shared_ptr<const Evaluation>;

/// A laser's sparse truth is judged by D1, and a dense one by bad-1.
const Metric& usual_metric(const Evaluation& evaluation);

/// The map must have the truth's size.
SharedEvaluation evaluate(const cv::Mat1f& disparity, const SharedTruth& truth, Holes holes = Holes::Fill);

}  // namespace vergence
