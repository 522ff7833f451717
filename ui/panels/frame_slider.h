#pragma once

#include <QSlider>

#include "ui/model/playhead.h"

namespace vergence {

/// Scrubs a playhead, and marks the frames that cannot be read. A click goes straight to its frame.
class FrameSlider : public QSlider {
  Q_OBJECT

 public:
  explicit FrameSlider(Playhead& playhead);

  /// Where the handle's middle is at this frame.
  int x_of(size_t frame) const;

 protected:
  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  int handle_width() const;
  void follow();

  Playhead& playhead_;
};

}  // namespace vergence
