#include "ui/views/viewport.h"

#include <algorithm>
#include <utility>

namespace vergence {
namespace {

constexpr double kMaxZoom = 160;

}  // namespace

void Viewport::set_image_size(QSize size) {
  if (size == image_size_) return;
  image_size_ = size;
  set_region({});
  point_at(std::nullopt);
  fit();
}

void Viewport::rescale_image(QSize size) {
  if (size == image_size_) return;
  const double factor = 1.0 * size.width() / std::exchange(image_size_, size).width();
  zoom_ /= factor;
  centre_ *= factor;
  point_at(std::nullopt);
  emit moved();
}

void Viewport::set_canvas_size(QSizeF size) {
  canvas_size_ = size.expandedTo({1, 1});
  emit moved();
}

double Viewport::fitting_zoom() const {
  return std::min(
      {canvas_size_.width() / image_size_.width(), canvas_size_.height() / image_size_.height(), kMaxZoom});
}

double Viewport::zoom() const {
  return fits_ ? fitting_zoom() : zoom_;
}

QPointF Viewport::centre() const {
  return fits_ ? QRectF({}, image_size_).center() : centre_;
}

QTransform Viewport::transform() const {
  // Whole canvas pixels keep the picture sharp at 1:1.
  const QPoint origin = (canvas_centre() - centre() * zoom()).toPoint();
  return QTransform::fromTranslate(origin.x(), origin.y()).scale(zoom(), zoom());
}

void Viewport::fit() {
  fits_ = true;
  emit fitted();
  emit moved();
}

void Viewport::set_markers(std::vector<Marker> markers) {
  if (markers.empty() && markers_.empty()) return;
  markers_ = std::move(markers);
  emit markers_changed();
}

void Viewport::set_region(QRect region) {
  const QRect inside = region & QRect({}, image_size_);
  if (std::exchange(region_, inside) != inside) emit region_changed();
}

void Viewport::zoom_about(QPointF anchor, double zoom) {
  const double limited = std::clamp(zoom, std::min(0.25, fitting_zoom() / 2), kMaxZoom);
  const QPointF offset = anchor - canvas_centre();
  show(limited, centre() + offset / this->zoom() - offset / limited);
}

void Viewport::zoom_about_centre(double zoom) {
  zoom_about(canvas_centre(), zoom);
}

void Viewport::pan_by(QPointF canvas_distance) {
  show(zoom(), centre() - canvas_distance / zoom());
}

void Viewport::show(double zoom, QPointF centre) {
  fits_ = false;
  zoom_ = zoom;
  centre_ = {std::clamp<double>(centre.x(), 0, image_size_.width()),
             std::clamp<double>(centre.y(), 0, image_size_.height())};
  emit moved();
}

void Viewport::point_at(std::optional<QPoint> pixel, bool in_right_view) {
  if (pixel && !QRect({}, image_size_).contains(*pixel)) pixel.reset();
  if (pixel == cursor_ && in_right_view == cursor_in_right_view_) return;
  cursor_ = pixel;
  cursor_in_right_view_ = in_right_view;
  emit cursor_moved();
}

}  // namespace vergence
