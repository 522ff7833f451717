#include "ui/views/image_pane.h"

#include <QMouseEvent>
#include <QPainter>
#include <bit>
#include <cmath>

#include "ui/model/pane_header.h"
#include "ui/widgets/look.h"

namespace vergence {

ImagePane::ImagePane(Viewport& viewport, QWidget* parent) : QWidget(parent), viewport_(viewport) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::CrossCursor);
  connect(&viewport, &Viewport::moved, this, qOverload<>(&QWidget::update));
  connect(&viewport, &Viewport::cursor_moved, this, qOverload<>(&QWidget::update));
  connect(&viewport, &Viewport::markers_changed, this, qOverload<>(&QWidget::update));
  connect(&viewport, &Viewport::region_changed, this, qOverload<>(&QWidget::update));
  // Under three flashes a second, which is the limit for photosensitive eyes.
  constexpr int kFlickerMs = 350;
  flicker_.setInterval(kFlickerMs);
  connect(&flicker_, &QTimer::timeout, this, [this] {
    shows_alternate_ = !shows_alternate_;
    std::swap(layer_, waiting_layer_);
    update();
  });
}

void ImagePane::show_layer(SharedLayer layer, SharedResult result) {
  if (layer != layer_ || viewport_.cursor()) update();
  layer_ = std::move(layer);
  result_ = std::move(result);
  // The rhythm carries on through the frames of a sequence.
  waiting_layer_ = layer_ ? layer_->alternate : nullptr;
  shows_alternate_ = shows_alternate_ && waiting_layer_;
  if (shows_alternate_) std::swap(layer_, waiting_layer_);
  if (!waiting_layer_) flicker_.stop();
  if (waiting_layer_ && !flicker_.isActive()) flicker_.start();
  if (layer_) setAccessibleName(layer_->title + " view");
  if (layer_) setAccessibleDescription(layer_->placeholder);
}

void ImagePane::show_row_guides(bool shown) {
  if (std::exchange(has_row_guides_, shown) != shown) update();
}

int ImagePane::header_height() const {
  return pane_header_height(fontMetrics());
}

QRect ImagePane::canvas() const {
  return rect().adjusted(0, header_height(), 0, 0);
}

QTransform ImagePane::image_transform() const {
  return viewport_.transform() * QTransform::fromTranslate(0, header_height());
}

QRect ImagePane::visible_pixels(const Layer& layer) const {
  return image_transform().inverted().mapRect(QRectF(canvas())).toAlignedRect() & layer.extent();
}

void ImagePane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kCanvasColor);
  if (!layer_) return;
  paint_pane_header(painter, {0, 0, width(), header_height()}, *layer_, palette());
  painter.setClipRect(canvas());
  if (!layer_->placeholder.isEmpty()) {
    painter.setPen(kCanvasTextColor);
    return painter.drawText(canvas().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                            layer_->placeholder);
  }
  paint_content(painter);
  if (has_row_guides_) paint_row_guides(painter);
  if (!viewport_.region().isEmpty() && !layer_->is_right_view)
    paint_outline(painter, image_transform().mapRect(QRectF(viewport_.region())));
  for (const Marker& marker : viewport_.markers())
    paint_marker(painter, marker, image_transform(), layer_->is_right_view);
  if (const auto& ruler = viewport_.ruler(); ruler && ruler->line && !layer_->is_right_view)
    paint_ruler(painter, image_transform().map(QLineF(*ruler->line).translated(0.5, 0.5)), ruler->reading);
  paint_cursor(painter);
}

void ImagePane::paint_content(QPainter& painter) const {
  paint_layer(painter, *layer_);
}

void ImagePane::paint_layer(QPainter& painter, const Layer& layer) const {
  if (visible_pixels(layer).isEmpty()) return;
  paint_picture(painter, layer);
  if (layer.value_at) paint_values(painter, layer);
}

void ImagePane::paint_picture(QPainter& painter, const Layer& layer) const {
  const QRectF full = layer.extent();
  const double zoom = viewport_.zoom() * devicePixelRatioF() * (full.width() / layer.levels.front().width());
  const int halvings = std::clamp(static_cast<int>(std::floor(-std::log2(zoom))), 0,
                                  static_cast<int>(layer.levels.size()) - 1);
  const QImage& picture = layer.levels[halvings];
  const QRectF visible = visible_pixels(layer);
  // Below two screen pixels each, uneven pixel widths would show more than smoothing does.
  painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < 2 && zoom != 1);
  painter.drawImage(image_transform().mapRect(visible), picture,
                    QTransform::fromScale(picture.width() / full.width(), picture.height() / full.height())
                        .mapRect(visible.translated(-full.topLeft())));
}

void ImagePane::paint_row_guides(QPainter& painter) const {
  constexpr double kLeastSpacing = 28;
  const int step =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(kLeastSpacing / viewport_.zoom()))));
  const QRect pixels = visible_pixels(*layer_);
  const QTransform transform = image_transform();
  for (int y = pixels.top() / step * step + step / 2; y <= pixels.bottom(); y += step) {
    // Two colours, so that the eye does not slip to the next line on its way to the other pane.
    painter.setPen(y / step % 2 == 0 ? QColor(80, 255, 80, 200) : QColor(255, 230, 40, 200));
    painter.drawLine(transform.map(QLineF(pixels.left(), y + 0.5, pixels.right() + 1, y + 0.5)));
  }
}

void ImagePane::paint_values(QPainter& painter, const Layer& layer) const {
  if (viewport_.zoom() < 3 * fontMetrics().height()) return;
  const QRect pixels = visible_pixels(layer);
  const QTransform transform = image_transform();
  for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
    for (int x = pixels.left(); x <= pixels.right(); ++x) {
      const QRgb color = layer.levels.front().pixel(QPoint(x, y) - layer.extent().topLeft());
      painter.setPen(qGray(color) > 128 ? Qt::black : Qt::white);
      painter.drawText(transform.mapRect(QRectF(x, y, 1, 1)), Qt::AlignCenter, layer.value_at({x, y}));
    }
  }
}

void ImagePane::paint_cursor(QPainter& painter) const {
  const std::optional<QPoint> cursor = viewport_.cursor();
  if (!cursor) return;
  QRectF pixel(*cursor, QSizeF(1, 1));
  if (layer_->is_right_view && !viewport_.cursor_is_in_right_view()) {
    const float disparity = result_->disparity(cursor->y(), cursor->x());
    if (!std::isfinite(disparity)) return;
    pixel.translate(-disparity, 0);
  }
  constexpr double kSmallest = 9;
  QRectF marker = image_transform().mapRect(pixel);
  if (marker.width() < kSmallest && underMouse()) return;
  const double growth = std::max(0.0, (kSmallest - marker.width()) / 2);
  marker.adjust(-growth, -growth, growth, growth);
  painter.setPen(QPen(Qt::black, 3));
  painter.drawRect(marker);
  painter.setPen(Qt::white);
  painter.drawRect(marker);
}

void ImagePane::point_at(QPointF position) {
  if (!layer_ || !canvas().contains(position.toPoint())) return viewport_.point_at(std::nullopt);
  const QPointF point = image_transform().inverted().map(position);
  viewport_.point_at(QPoint(static_cast<int>(std::floor(point.x())), static_cast<int>(std::floor(point.y()))),
                     layer_->is_right_view);
}

void ImagePane::wheelEvent(QWheelEvent* event) {
  constexpr double kAngleToDouble = 3 * QWheelEvent::DefaultDeltasPerStep;
  const double factor = std::exp2(event->angleDelta().y() / kAngleToDouble);
  viewport_.zoom_about(event->position() - canvas().topLeft(), viewport_.zoom() * factor);
  point_at(event->position());
}

void ImagePane::mousePressEvent(QMouseEvent* event) {
  const bool outlines = event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ShiftModifier) &&
                        layer_ && !layer_->is_right_view;
  point_at(event->position());
  if (!outlines && viewport_.ruler() && event->button() == Qt::LeftButton &&
      !viewport_.cursor_is_in_right_view())
    ruler_start_ = viewport_.cursor();
  if (ruler_start_) return;
  if (!outlines) return drag_.press(event->position());
  region_start_ = image_transform().inverted().map(event->position());
  viewport_.set_region({});
}

void ImagePane::mouseMoveEvent(QMouseEvent* event) {
  if (region_start_) {
    viewport_.set_region(
        QRectF(*region_start_, image_transform().inverted().map(event->position())).normalized().toRect());
  } else if (const std::optional<QPointF> step = drag_.move(event->position())) {
    setCursor(Qt::ClosedHandCursor);
    viewport_.pan_by(*step);
  }
  point_at(event->position());
  if (const std::optional<QPoint> end = viewport_.cursor(); ruler_start_ && end)
    emit viewport_.ruler_dragged({*ruler_start_, *end});
}

void ImagePane::mouseReleaseEvent(QMouseEvent* event) {
  setCursor(Qt::CrossCursor);
  if (std::exchange(ruler_start_, std::nullopt)) return;
  if (std::exchange(region_start_, std::nullopt)) {
    if (!viewport_.region().isEmpty()) emit viewport_.outlined();
    return;
  }
  if (!drag_.release() || event->button() != Qt::LeftButton) return;
  point_at(event->position());
  if (viewport_.cursor() && layer_->placeholder.isEmpty()) emit viewport_.clicked(event->modifiers());
}

void ImagePane::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  viewport_.fit();
}

void ImagePane::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 48;
  const QPointF distance = kStep * drag_of_arrow(event->key());
  if (distance.isNull()) return QWidget::keyPressEvent(event);
  viewport_.pan_by(distance);
}

void ImagePane::leaveEvent(QEvent* /*event*/) {
  viewport_.point_at(std::nullopt);
}

}  // namespace vergence
