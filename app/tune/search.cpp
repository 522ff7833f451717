#include "app/tune/search.h"

namespace vergence {
namespace {

constexpr double kFirstStride = 0.2;
constexpr double kLeastStride = 0.02;
/// Smaller gains are mostly luck on these scenes, and would not carry over to others.
constexpr double kLeastGain = 0.001;
constexpr int kJumpsInRound = 6;
constexpr int kMostIdleRounds = 10;

/// Moves a parameter by at least one step, and stays within its slider. Strides are even in the square root
/// of the slider's position, since a penalty of 2 differs more from 10 than 200 does from 208.
Parameters stepped(Parameters parameters, const Parameter& parameter, double stride) {
  const Domain& domain = parameter.domain;
  const double span = domain.slider_max - domain.slider_min;
  const double present = std::clamp(parameters.value(parameter), domain.slider_min, domain.slider_max);
  const double root = std::clamp(std::sqrt((present - domain.slider_min) / span) + stride, 0.0, 1.0);
  const double steps = std::round((domain.slider_min + root * root * span - present) / domain.step);
  const double moved = present + domain.step * (steps != 0 ? steps : std::copysign(1.0, stride));
  parameters.set(parameter, std::clamp(std::round(moved * 1e6) / 1e6, domain.slider_min, domain.slider_max));
  return parameters;
}

}  // namespace

PatternSearch::PatternSearch(const std::vector<std::string>& keys, unsigned seed, Trial trial,
                             Improvement improved)
    : random_(seed), trial_(std::move(trial)), improved_(std::move(improved)) {
  for (const Parameter& parameter : parameter_table()) {
    if (std::ranges::count(keys, parameter.key) > 0) axes_.push_back({&parameter, kFirstStride});
  }
}

void PatternSearch::run(const Parameters& start, double score) {
  best_ = start;
  best_score_ = score;
  tried_ = {start};
  for (int idle_rounds = 0; !has_ended_ && !axes_.empty() && idle_rounds < kMostIdleRounds;) {
    const size_t tried_before = tried_.size();
    for (Axis& axis : axes_) search_along(axis);
    for (int i = 0; i < kJumpsInRound; ++i) jump();
    idle_rounds = tried_.size() == tried_before ? idle_rounds + 1 : 0;
  }
}

bool PatternSearch::attempt(const Parameters& candidate) {
  if (has_ended_ || std::ranges::count(tried_, candidate) > 0) return false;
  tried_.push_back(candidate);
  const std::optional<double> score = trial_(candidate);
  has_ended_ = !score;
  if (!score || !(*score < best_score_ - kLeastGain * std::abs(best_score_))) return false;
  best_ = candidate;
  best_score_ = *score;
  improved_(best_, best_score_);
  return true;
}

void PatternSearch::search_along(Axis& axis) {
  const Parameter& parameter = *axis.parameter;
  if (!best_.applies(parameter)) return;
  if (parameter.domain.kind == Domain::Kind::Choice) {
    for (int choice = 0; choice <= parameter.domain.max; ++choice) {
      Parameters candidate = best_;
      candidate.set(parameter, choice);
      attempt(candidate);
    }
    return;
  }
  const double first_way = uniform() < 0.5 ? -1 : 1;
  for (const double way : {first_way, -first_way}) {
    if (!attempt(stepped(best_, parameter, way * axis.stride))) continue;
    while (attempt(stepped(best_, parameter, way * axis.stride))) {
    }
    return;
  }
  axis.stride = axis.stride / 2 < kLeastStride ? kFirstStride * (0.5 + uniform()) : axis.stride / 2;
}

void PatternSearch::jump() {
  Parameters candidate = best_;
  for (int moves = 0; moves < 3; ++moves) {
    const Parameter& parameter = *axes_[random_() % axes_.size()].parameter;
    if (candidate.applies(parameter))
      candidate = stepped(candidate, parameter, kFirstStride * (2 * uniform() - 1));
  }
  attempt(candidate);
}

}  // namespace vergence
