#include "ui/views/wipe_pane.h"

#include <QAbstractSlider>
#include <QMouseEvent>
#include <QPainter>

#include "ui/widgets/look.h"

namespace vergence {
namespace {

constexpr int kWipeSteps = 10000;
constexpr int kWipeReach = 14;

/// A slider, so that it has the keys and the accessibility of one.
class WipeHandle : public QAbstractSlider {
 public:
  explicit WipeHandle(WipePane& pane) : QAbstractSlider(&pane), pane_(pane) {
    setObjectName("wipe");
    setAccessibleName("Wipe");
    setOrientation(Qt::Horizontal);
    setRange(0, kWipeSteps);
    setValue(kWipeSteps / 2);
    setSingleStep(kWipeSteps / 100);
    setPageStep(kWipeSteps / 10);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SplitHCursor);
    setMouseTracking(true);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(kWipeReach - 2, 0, 4, height(), QColor(0, 0, 0, 110));
    painter.fillRect(kWipeReach - 1, 0, 2, height(), Qt::white);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(kWipeReach, height() / 2.0);
    painter.setPen(hasFocus() ? QPen(palette().highlight(), 3) : QPen(kCanvasColor));
    painter.setBrush(Qt::white);
    painter.drawEllipse(QPointF(), kWipeReach - 2, kWipeReach - 2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(kCanvasColor);
    for (const double side : {-1, 1})
      painter.drawPolygon(QPolygonF({{8 * side, 0}, {3 * side, -4}, {3 * side, 4}}));
  }

  // What is ignored goes to the pane: the wheel zooms, and Shift starts a selection.
  void mousePressEvent(QMouseEvent* event) override {
    setSliderDown(event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier);
    event->setAccepted(isSliderDown());
    grip_ = event->position().x() - kWipeReach;
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    event->setAccepted(isSliderDown());
    if (isSliderDown()) pane_.move_wipe_to(pane_.mapFromGlobal(event->globalPosition()).x() - grip_);
  }
  void mouseReleaseEvent(QMouseEvent* event) override {
    event->setAccepted(isSliderDown());
    setSliderDown(false);
  }
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

 private:
  WipePane& pane_;
  double grip_ = 0;
};

}  // namespace

WipePane::WipePane(Viewport& viewport, QWidget* parent)
    : ImagePane(viewport, parent), handle_(new WipeHandle(*this)) {
  handle_->hide();
  connect(handle_, &QAbstractSlider::valueChanged, this, &WipePane::place_handle);
}

void WipePane::compare(SharedLayer left, SharedLayer right) {
  left_ = std::move(left);
  right_ = std::move(right);
  handle_->setVisible(left_ && right_);
  update();
}

int WipePane::wipe_x() const {
  return qRound(1.0 * handle_->value() * width() / kWipeSteps);
}

void WipePane::move_wipe_to(double x) {
  handle_->setValue(qRound(x * kWipeSteps / width()));
}

void WipePane::resizeEvent(QResizeEvent* /*event*/) {
  place_handle();
}

void WipePane::place_handle() {
  handle_->setGeometry(wipe_x() - kWipeReach, canvas().top(), 2 * kWipeReach, canvas().height());
  update();
}

void WipePane::paint_content(QPainter& painter) const {
  if (!left_ || !right_) return paint_layer(painter, *layer());
  if (left_->extent() != layer()->extent()) {
    painter.setOpacity(0.45);
    paint_layer(painter, *layer());
    painter.setOpacity(1);
  }
  paint_side(painter, *left_, canvas().adjusted(0, 0, wipe_x() - width(), 0), Qt::AlignRight);
  paint_side(painter, *right_, canvas().adjusted(wipe_x(), 0, 0, 0), Qt::AlignLeft);
}

void WipePane::paint_side(QPainter& painter, const Layer& layer, const QRect& side,
                          Qt::Alignment label_at) const {
  painter.save();
  painter.setClipRect(side);
  paint_layer(painter, layer);
  const QRect label =
      painter.boundingRect(side.adjusted(16, 12, -16, 0), static_cast<int>(label_at), layer.title);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0, 0, 0, 160));
  painter.drawRoundedRect(label.adjusted(-7, -3, 7, 3), 4, 4);
  painter.setPen(Qt::white);
  painter.drawText(label, Qt::AlignCenter, layer.title);
  painter.restore();
}

}  // namespace vergence
