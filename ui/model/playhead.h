#pragma once

#include <QTimer>

#include "ui/model/opening.h"

namespace vergence {

/// Which frame is wanted. Playback moves on only once a frame has been shown, so a slow matcher slows it
/// down and nothing queues up.
class Playhead : public QObject {
  Q_OBJECT

 public:
  Playhead();

  /// Stops playback, and moves to this frame of a new source.
  void reset(const Source& source, size_t position, UnreadableFrames unreadable);

  size_t count() const { return count_; }
  size_t position() const { return position_; }
  /// The frame that the picture shows. During playback, position() is one frame ahead of it.
  size_t shown_position() const { return is_playing_ ? shown_.value_or(position_) : position_; }
  bool is_playing() const { return is_playing_; }
  bool is_looping() const { return is_looping_; }
  bool is_scrubbing() const { return is_scrubbing_; }
  const UnreadableFrames& unreadable() const { return unreadable_; }
  /// The few frames that are likely to be wanted next.
  std::vector<size_t> upcoming() const;

  /// Moves to this frame, or to the nearest readable one beyond it.
  void seek(size_t index);
  void step(bool backward);
  void set_playing(bool on);
  void set_looping(bool on);
  /// Playback waits while the user holds the handle.
  void set_scrubbing(bool on);

  void note_shown(size_t index);
  void note_unreadable(size_t index, const QString& why);

 signals:
  void changed();

 private:
  std::optional<size_t> readable_after(size_t index, bool backward, bool wraps) const;
  void land_near(size_t index);
  void advance_if_due();

  size_t count_ = 0;
  size_t position_ = 0;
  std::optional<size_t> shown_;
  UnreadableFrames unreadable_;
  bool is_backward_ = false;
  bool is_playing_ = false;
  bool is_looping_ = true;
  bool is_scrubbing_ = false;
  QTimer frame_time_;
};

}  // namespace vergence
