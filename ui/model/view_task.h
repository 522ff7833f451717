#pragma once

#include "ui/model/opening.h"
#include "ui/model/view.h"
#include "ui/work/worker.h"

namespace vergence {

/// The work behind a view that does not show stereo matching. It runs in place of the matcher while its view
/// is shown, and needs only one camera.
class ViewTask : public QObject {
  Q_OBJECT

 public:
  ViewTask(const View& view, QObject* parent) : QObject(parent), view_(view) {}

  const View& view() const { return view_; }

  /// Works on the present frame and parameters, unless their result is at hand already.
  virtual void start() = 0;
  /// Makes the next start() compute the result again.
  virtual void forget_result() = 0;
  virtual bool is_up_to_date() const = 0;
  virtual bool has_picture() const = 0;
  /// The status bar's line about a pixel. There must be a picture.
  virtual QString describe_pixel(QPoint pixel) const = 0;
  /// The status bar's text about the device and the time taken.
  virtual QString timing_text() const = 0;
  /// The thread on which the task renders its pictures.
  virtual const Worker& worker() const = 0;

 signals:
  /// One of the task's own settings has changed.
  void edited();
  /// There is a new picture of this frame. More will follow unless it is final.
  void frame_shown(const vergence::SharedFrame& frame, bool is_final);

 private:
  const View& view_;
};

}  // namespace vergence
