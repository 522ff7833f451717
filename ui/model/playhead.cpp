#include "ui/model/playhead.h"

namespace vergence {

Playhead::Playhead() {
  frame_time_.setSingleShot(true);
  frame_time_.setTimerType(Qt::PreciseTimer);
  connect(&frame_time_, &QTimer::timeout, this, &Playhead::advance_if_due);
}

void Playhead::reset(const Source& source, size_t position, UnreadableFrames unreadable) {
  count_ = source.size();
  position_ = position;
  unreadable_ = std::move(unreadable);
  shown_.reset();
  is_backward_ = is_playing_ = false;
  frame_time_.setInterval(qRound(1000 / std::max(source.frames_per_second, 0.1)));
  emit changed();
}

std::optional<size_t> Playhead::readable_after(size_t index, bool backward, bool wraps) const {
  for (size_t tries = 0; tries < count_; ++tries) {
    if (!wraps && index == (backward ? 0 : count_ - 1)) break;
    index = (index + (backward ? count_ - 1 : 1)) % count_;
    if (!unreadable_.contains(index)) return index;
  }
  return std::nullopt;
}

std::vector<size_t> Playhead::upcoming() const {
  std::vector<size_t> frames;
  std::optional<size_t> next = position_;
  while (!is_scrubbing_ && frames.size() < kFramesToReadAhead) {
    next = readable_after(*next, is_backward_, is_playing_ && is_looping_);
    if (!next || next == position_) break;
    frames.push_back(*next);
  }
  return frames;
}

void Playhead::seek(size_t index) {
  if (index >= count_) return;
  is_backward_ = index < position_;
  land_near(index);
}

void Playhead::land_near(size_t index) {
  std::optional<size_t> found = index;
  if (unreadable_.contains(index)) found = readable_after(index, is_backward_, is_playing_ && is_looping_);
  if (!found || unreadable_.size() + 1 >= count_) is_playing_ = false;
  if (!found) found = readable_after(index, !is_backward_, false);
  position_ = found.value_or(position_);
  emit changed();
}

void Playhead::step(bool backward) {
  is_playing_ = false;
  is_backward_ = backward;
  land_near(readable_after(position_, backward, false).value_or(position_));
}

void Playhead::set_playing(bool on) {
  is_playing_ = on && count_ > 1;
  if (!is_playing_) return emit changed();
  is_backward_ = false;
  frame_time_.start();
  land_near(readable_after(position_, false, true).value_or(position_));
}

void Playhead::set_looping(bool on) {
  is_looping_ = on;
  emit changed();
}

void Playhead::set_scrubbing(bool on) {
  is_scrubbing_ = on;
  emit changed();
  advance_if_due();
}

void Playhead::note_shown(size_t index) {
  shown_ = index;
  emit changed();
  advance_if_due();
}

void Playhead::note_unreadable(size_t index, const QString& why) {
  unreadable_[index] = why;
  land_near(position_);
}

void Playhead::advance_if_due() {
  if (!is_playing_ || is_scrubbing_ || frame_time_.isActive() || shown_ != position_) return;
  is_backward_ = false;
  const std::optional<size_t> next = readable_after(position_, false, is_looping_);
  if (!next) return set_playing(false);
  frame_time_.start();
  land_near(*next);
}

}  // namespace vergence
