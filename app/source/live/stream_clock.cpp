#include "app/source/live/stream_clock.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace vergence {
namespace {

constexpr int kSteadyPictures = 4;

double usual_interval(const std::deque<double>& intervals) {
  if (intervals.empty()) return 1 / 30.0;
  std::vector<double> sorted(intervals.begin(), intervals.end());
  std::ranges::sort(sorted);
  return std::max(sorted[(sorted.size() - 1) / 2], 1e-3);
}

}  // namespace

PictureTime StreamClock::place(std::optional<double> stamp, double arrival) {
  constexpr size_t kRememberedIntervals = 15;
  constexpr double kLongestLead = 10;
  constexpr double kOutage = 1;
  const bool is_first = last_.number == 0;
  const double elapsed = is_first ? 0 : arrival - last_arrival_;
  PictureTime time{.stamp = stamp.value_or(arrival), .interval = usual_interval(intervals_)};
  const double step = time.stamp - last_.stamp;
  time.restarts_clock =
      is_restarted_ || had_stamp_ != stamp.has_value() || step < -kOutage || step > elapsed + kLongestLead;

  // Arrivals jitter, so without stamps only a long silence tells of lost pictures.
  const bool has_step = stamp && !time.restarts_clock;
  const bool is_outage = elapsed > kOutage || (is_restarted_ && !is_first);
  double steps = 1;
  if (!intervals_.empty() && (has_step || is_outage)) steps = (has_step ? step : elapsed) / time.interval;
  time.number = last_.number + static_cast<uint64_t>(std::max(1.0, std::round(steps)));
  time.follows_gap = has_step && time.number > last_.number + 1;

  if (!time.restarts_clock && step > 0) intervals_.push_back(step);
  if (intervals_.size() > kRememberedIntervals) intervals_.pop_front();
  time.interval = usual_interval(intervals_);
  stamp ? follow_stamp(time, arrival) : follow_arrival(time, elapsed);
  last_arrival_ = arrival;
  had_stamp_ = stamp.has_value();
  is_restarted_ = false;
  return last_ = time;
}

void StreamClock::follow_stamp(PictureTime& time, double arrival) {
  constexpr double kMostDrift = 2e-4;  // Quartz clocks agree better than this.
  constexpr double kLongestSettling = 2;
  time.offset = arrival - time.stamp;
  if (time.restarts_clock) {
    start_ = arrival;
    steady_pictures_ = 0;
    return;
  }
  steady_pictures_ = std::abs(time.offset - last_.offset) < time.interval / 2 ? steady_pictures_ + 1 : 0;
  time.offset = std::min(time.offset, last_.offset + kMostDrift * (arrival - last_arrival_));
  time.is_settled =
      last_.is_settled || steady_pictures_ >= kSteadyPictures || arrival - start_ > kLongestSettling;
}

/// After a stall, a backlog comes faster than it was taken.
void StreamClock::follow_arrival(PictureTime& time, double elapsed) {
  constexpr double kStallInIntervals = 2.5;
  const bool stalls =
      std::ssize(intervals_) >= kSteadyPictures && elapsed > kStallInIntervals * time.interval;
  steady_pictures_ = stalls || elapsed < 0.7 * time.interval ? 0 : steady_pictures_ + 1;
  time.is_late = stalls || (last_.is_late && steady_pictures_ < kSteadyPictures);
  time.is_settled = true;
}

}  // namespace vergence
