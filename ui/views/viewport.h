#pragma once

#include <QObject>
#include <QRectF>
#include <QTransform>
#include <optional>

#include "ui/views/marker.h"

namespace vergence {

/// The zoom, pan and cursor that all panes share. Their canvases have one size.
class Viewport : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// Sets the image's size. If that is new, the image is fitted to the canvas again.
  void set_image_size(QSize size);
  /// Sets the size for the same picture at another resolution, which keeps its place and its size on the
  /// canvas.
  void rescale_image(QSize size);
  void set_canvas_size(QSizeF size);
  QSize image_size() const { return image_size_; }

  double zoom() const;
  /// The zoom at which the whole image is in sight.
  double fitting_zoom() const;
  /// The point of the image in the middle of the canvas.
  QPointF centre() const;
  /// The transform from image pixels to the canvas.
  QTransform transform() const;

  void fit();
  /// Keeps what is under `anchor`, a point of the canvas, in place.
  void zoom_about(QPointF anchor, double zoom);
  void zoom_about_centre(double zoom);
  void pan_by(QPointF canvas_distance);

  /// Sets the pixel under the pointer, which is one of the left view unless `in_right_view`.
  void point_at(std::optional<QPoint> pixel, bool in_right_view = false);
  std::optional<QPoint> cursor() const { return cursor_; }
  bool cursor_is_in_right_view() const { return cursor_in_right_view_; }

  const std::vector<Marker>& markers() const { return markers_; }
  void set_markers(std::vector<Marker> markers);

  /// The pixels that were outlined with Shift held, if any.
  QRect region() const { return region_; }
  /// Keeps the part that lies in the image.
  void set_region(QRect region);

  /// A drag draws it in place of panning, as long as there is one. Its ends are pixels of the left view.
  struct Ruler {
    std::optional<QLine> line{};
    QString reading{};
  };
  const std::optional<Ruler>& ruler() const { return ruler_; }
  void set_ruler(std::optional<Ruler> ruler) {
    ruler_ = std::move(ruler);
    emit markers_changed();
  }

 signals:
  void ruler_dragged(QLine line);
  void moved();
  void fitted();
  void markers_changed();
  void region_changed();
  /// The drag that outlines the region has ended.
  void outlined();
  /// A pane was clicked, and not dragged, at the cursor.
  void clicked(Qt::KeyboardModifiers modifiers);
  void cursor_moved();

 private:
  QPointF canvas_centre() const { return QRectF({}, canvas_size_).center(); }
  void show(double zoom, QPointF centre);

  QSize image_size_{1, 1};
  QSizeF canvas_size_{1, 1};
  bool fits_ = true;
  double zoom_ = 1;
  QPointF centre_;
  std::optional<QPoint> cursor_;
  bool cursor_in_right_view_ = false;
  std::vector<Marker> markers_;
  QRect region_;
  std::optional<Ruler> ruler_;
};

}  // namespace vergence
