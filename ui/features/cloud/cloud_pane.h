#pragma once

#include <QWidget>

#include "ui/features/cloud/ruler.h"
#include "ui/model/workbench.h"
#include "ui/views/viewport.h"
#include "ui/widgets/pointer_drag.h"

namespace vergence {

/// Shows the point cloud of the workbench's result, and lets the user orbit, pan, zoom and measure it.
class CloudPane : public QWidget {
  Q_OBJECT

 public:
  /// The pixel under the pointer becomes the cursor of `panes`, which the status bar reads out.
  CloudPane(Workbench& workbench, Viewport& panes);

  /// This viewport holds the zoom, and fitting it resets the orbit, so that the View menu works here too.
  Viewport& viewport() { return viewport_; }
  const std::shared_ptr<const CloudPicture>& picture() const { return renderer_.picture(); }
  const std::shared_ptr<SharedDrive>& drive() const { return drive_; }
  const Ruler& ruler() const { return ruler_; }
  /// Stands at these angles from the camera, with the cloud's centre in the middle.
  void look_from(float yaw, float pitch, double zoom);
  /// Draws results from the present viewpoint, in the pane's shape.
  FigureMaker figure_maker() const;

 signals:
  /// The picture or the ruler has changed.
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
  std::shared_ptr<SharedDrive> drive_ = std::make_shared<SharedDrive>();
  CloudRequest wanted_;
  std::weak_ptr<const Input> input_;  ///< The input that the wanted result came from.
  Ruler ruler_;
  PointerDrag drag_;
  bool shows_crosshair_ = false;  ///< Once a key has been used, a crosshair shows where Enter measures to.
  CloudRenderer renderer_;
};

}  // namespace vergence
