#include "app/source/live/picture_pairer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vergence {

LivePicture PicturePairer::Side::take() {
  LivePicture picture = std::move(waiting.front());
  waiting.pop_front();
  gone = picture.time.number;
  return picture;
}

std::vector<LivePair> PicturePairer::add(size_t side, const LivePicture& picture) {
  constexpr size_t kMostWaitingBytes = size_t{256} << 20;
  constexpr size_t kMostWaiting = 300;
  Side& own = sides_.at(side);
  while (picture.time.restarts_clock && !own.waiting.empty()) own.take();
  own.newest = picture.time;
  own.waiting.push_back(picture);
  while (own.waiting.size() > kMostWaiting ||
         (own.waiting.size() - 1) * picture.image.total() * picture.image.elemSize() > kMostWaitingBytes)
    own.take();

  std::vector<LivePair> steps;
  Side& left = sides_[0];
  Side& right = sides_[1];
  while (can_compare()) {
    const double lead = left.waiting.front().time.stamp - right.waiting.front().time.stamp +
                        (shares_clock_ ? 0 : left.newest.offset - right.newest.offset);
    if (std::abs(lead) > 0.55 * std::min(left.newest.interval, right.newest.interval)) {
      (lead < 0 ? left : right).take();
      continue;
    }
    const std::array pair = {left.take(), right.take()};
    if (std::ranges::any_of(pair,
                            [](const LivePicture& one) { return one.image.empty() || one.time.is_late; }))
      continue;
    for (Side& each : sides_) --each.gone;
    steps.push_back({{pair[0].image, pair[1].image}, new_losses(), pair[0].time.stamp + left.newest.offset});
    for (Side& each : sides_) each.paired = ++each.gone;
    told_since_pair_ = 0;
  }
  if (const uint64_t lost = new_losses(); lost > 0) steps.push_back({.lost = lost});
  return steps;
}

bool PicturePairer::can_compare() const {
  return std::ranges::all_of(sides_, [this](const Side& side) {
    return !side.waiting.empty() && (shares_clock_ || side.newest.is_settled);
  });
}

uint64_t PicturePairer::new_losses() {
  if (sides_[0].paired == 0) return 0;
  // There are only as many pairs as the slower camera has pictures.
  const double interval = std::max(sides_[0].newest.interval, sides_[1].newest.interval);
  uint64_t missing = told_since_pair_;
  for (const Side& side : sides_) {
    const auto share = static_cast<uint64_t>(std::lround(interval / side.newest.interval));
    missing = std::max(missing, (side.gone - side.paired) / share);
  }
  return missing - std::exchange(told_since_pair_, missing);
}

}  // namespace vergence
