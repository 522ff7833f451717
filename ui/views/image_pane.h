#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/model/presentation.h"
#include "ui/views/viewport.h"
#include "ui/widgets/pointer_drag.h"

namespace vergence {

/// Shows one layer through the shared viewport, under a header.
class ImagePane : public QWidget {
  Q_OBJECT

 public:
  ImagePane(Viewport& viewport, QWidget* parent);

  void show_layer(SharedLayer layer, SharedResult result);
  void show_row_guides(bool shown);
  /// The layer that is painted now, which may be the alternate of a flickering one.
  const SharedLayer& layer() const { return layer_; }
  int header_height() const;
  /// The transform from image pixels to this widget.
  QTransform image_transform() const;

 protected:
  Viewport& viewport() const { return viewport_; }
  QRect canvas() const;
  /// Paints the picture, before the guides, the markers and the cursor are painted over it.
  virtual void paint_content(QPainter& painter) const;
  void paint_layer(QPainter& painter, const Layer& layer) const;

  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QRect visible_pixels(const Layer& layer) const;
  void paint_picture(QPainter& painter, const Layer& layer) const;
  void paint_row_guides(QPainter& painter) const;
  void paint_values(QPainter& painter, const Layer& layer) const;
  void paint_cursor(QPainter& painter) const;
  void point_at(QPointF position);

  Viewport& viewport_;
  SharedLayer layer_;
  SharedLayer waiting_layer_;  ///< The other layer of a flickering pair, or null.
  bool shows_alternate_ = false;
  QTimer flicker_;
  bool has_row_guides_ = false;
  SharedResult result_;
  PointerDrag drag_;
  std::optional<QPoint> ruler_start_;
  std::optional<QPointF> region_start_;  ///< Where in the image the outline that is being dragged began.
};

}  // namespace vergence
