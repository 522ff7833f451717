#include "ui/features/tune/sweep_plot.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/widgets/look.h"

namespace vergence {

SweepPlot::SweepPlot() {
  setObjectName("sweep_plot");
  setAccessibleName("Sweep plot");
  setAccessibleDescription("The arrow keys choose a point, and Return goes there.");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumHeight(130);
}

void SweepPlot::show_sweep(std::shared_ptr<const Sweep> sweep, const ScoreKind& kind,
                           const Parameters& present) {
  if (sweep != sweep_) marked_.reset();
  sweep_ = std::move(sweep);
  kind_ = &kind;
  present_ = present;
  update();
}

SweepChart SweepPlot::chart() const {
  return {*sweep_, *kind_, rect(), small_font(font())};
}

void SweepPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (sweep_) return chart().paint(painter, palette(), present_, marked_);
  painter.fillRect(rect(), palette().base());
  painter.setPen(palette().placeholderText().color());
  painter.drawText(
      rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
      "A sweep plots this pair's score against one parameter, or two. Click a point to go there.");
}

void SweepPlot::mark(std::optional<size_t> point) {
  if (std::exchange(marked_, point) == point) return;
  update();
  emit marked_point_changed();
}

size_t SweepPlot::keyboard_point() const {
  return marked_.value_or(sweep_->point_of(present_).value_or(0));
}

void SweepPlot::mouseMoveEvent(QMouseEvent* event) {
  mark(sweep_ ? chart().point_at(event->position()) : std::nullopt);
  setCursor(marked_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void SweepPlot::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
  if (marked_ && event->button() == Qt::LeftButton) emit chosen(*marked_);
}

void SweepPlot::leaveEvent(QEvent* /*event*/) {
  mark({});
}

void SweepPlot::focusInEvent(QFocusEvent* /*event*/) {
  if (sweep_) mark(keyboard_point());
}

void SweepPlot::focusOutEvent(QFocusEvent* /*event*/) {
  mark({});
}

void SweepPlot::keyPressEvent(QKeyEvent* event) {
  if (!sweep_) return event->ignore();
  const size_t point = keyboard_point();
  const size_t columns = sweep_->columns();
  switch (event->key()) {
    case Qt::Key_Left:
      return mark(point % columns > 0 ? point - 1 : point);
    case Qt::Key_Right:
      return mark((point + 1) % columns > 0 ? point + 1 : point);
    case Qt::Key_Down:
      return mark(point >= columns ? point - columns : point);
    case Qt::Key_Up:
      return mark(point + columns < sweep_->points.size() ? point + columns : point);
    case Qt::Key_Home:
      return mark(sweep_->best(*kind_));
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return emit chosen(point);
    default:
      return event->ignore();
  }
}

}  // namespace vergence
