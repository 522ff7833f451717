#pragma once

#include <optional>
#include <random>

#include "app/params/parameters.h"

namespace vergence {

/// A pattern search. Each round goes through the parameters in the pipeline's order, so that neighbouring
/// trials share their early stages, and follows a step for as long as it helps. Steps shrink when neither
/// direction does; a few random moves of several parameters at once then look along the valleys.
class PatternSearch {
 public:
  /// Gives a score, lower for better, or nothing when the search has to end.
  using Trial = std::function<std::optional<double>(const Parameters&)>;
  using Improvement = std::function<void(const Parameters&, double score)>;

  PatternSearch(const std::vector<std::string>& keys, unsigned seed, Trial trial, Improvement improved);

  /// Ends early when it finds nothing new to try.
  void run(const Parameters& start, double score);

 private:
  struct Axis {
    const Parameter* parameter;
    double stride;  ///< It is a share of the slider's length.
  };

  double uniform() { return static_cast<double>(random_()) / static_cast<double>(std::mt19937::max()); }
  bool attempt(const Parameters& candidate);
  void search_along(Axis& axis);
  void jump();

  std::vector<Axis> axes_;
  std::mt19937 random_;
  Trial trial_;
  Improvement improved_;
  Parameters best_;
  double best_score_ = 0;
  std::vector<Parameters> tried_;
  bool has_ended_ = false;
};

}  // namespace vergence
