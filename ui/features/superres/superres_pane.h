#pragma once

#include "ui/features/superres/superres_model.h"
#include "ui/views/wipe_pane.h"

class QComboBox;
class QToolButton;

namespace vergence {

/// Shows the rebuilt frame against bicubic. Its header chooses the camera and the region.
class SuperresPane : public WipePane {
  Q_OBJECT

 public:
  /// The viewport must not be shared with another pane.
  SuperresPane(SuperresModel& model, Viewport& viewport);

  /// While it is on, a drag selects the region, as it always does with Shift.
  void set_selecting(bool on);
  bool is_selecting() const;
  void select_visible_part();

 protected:
  void paint_content(QPainter& painter) const override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void add_controls();
  void show_picture();
  void show_choices();
  /// The transform from the recorded frame's pixels to this widget.
  QTransform frame_transform() const;
  QRect frame_pixels_in(const QRectF& area) const;
  void select(const QRectF& area);

  SuperresModel& model_;
  QWidget* controls_;
  QComboBox* camera_;
  QToolButton* select_;
  QToolButton* clear_;
  QSize frame_size_;
  std::optional<QRectF> band_;  ///< The rectangle that is being dragged, from where the drag began.
};

}  // namespace vergence
