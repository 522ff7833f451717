#pragma once

#include <QWidget>

#include "ui/features/cloud/ruler.h"
#include "ui/model/workbench.h"
#include "ui/views/viewport.h"
#include "ui/widgets/pointer_drag.h"

namespace vergence {

/// The point cloud of what the workbench shows, to orbit, pan, zoom and measure.
class CloudPane : public QWidget {
  Q_OBJECT

 public:
  /// The pixel under the pointer becomes the cursor of `panes`, which the status bar reads out.
  CloudPane(Workbench& workbench, Viewport& panes);

  /// It has the zoom, and fitting it resets the view, so that the View menu works here too.
  Viewport& viewport() { return viewport_; }
  const std::shared_ptr<const CloudPicture>& picture() const { return renderer_.picture(); }
  const Ruler& ruler() const { return ruler_; }
  void show_outliers(bool shown);

 signals:
  /// The picture or the ruler.
  void changed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void follow_result();
  void redraw();
  void move_view(QPointF distance, bool pans);
  std::optional<cv::Point> pick(QPointF position) const;
  void measure_to(QPointF position);

  Workbench& workbench_;
  Viewport& panes_;
  Viewport viewport_;
  CloudRequest wanted_;
  std::weak_ptr<const Input> input_;  ///< That of the wanted result.
  Ruler ruler_;
  PointerDrag drag_;
  bool shows_crosshair_ = false;  ///< The cross that Enter measures to, once a key has been used.
  CloudRenderer renderer_;
};

}  // namespace vergence
