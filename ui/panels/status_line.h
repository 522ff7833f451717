#pragma once

#include <QStatusBar>
#include <QTimer>

#include "ui/model/workbench.h"
#include "ui/views/viewport.h"

class QLabel;

namespace vergence {

/// Shows the pixel under the pointer, progress, the headline score, the zoom, and the device with its time.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Workbench& workbench, const Viewport& viewport);

  /// Reads the cursor and the zoom from this viewport from now on.
  void set_viewport(const Viewport& viewport);

 private:
  QWidget* make_progress();
  void show_result();
  void show_pixel();
  void show_rectification();

  void show_zoom();
  void show_timing();
  void show_progress();

  Workbench& workbench_;
  const Viewport* viewport_;
  QLabel* readout_;

  QLabel* zoom_;
  QLabel* timing_;
  QWidget* progress_;
  QTimer progress_delay_;
  QString device_notice_;
  QString rectification_;  ///< The sentence about rectification that was shown last.
};

}  // namespace vergence
