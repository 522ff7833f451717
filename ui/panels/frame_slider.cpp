#include "ui/panels/frame_slider.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyleOptionSlider>
#include <QToolTip>

#include "ui/model/text.h"

namespace vergence {

FrameSlider::FrameSlider(Playhead& playhead) : QSlider(Qt::Horizontal), playhead_(playhead) {
  setObjectName("frame_slider");
  setAccessibleName("Frame");
  connect(this, &QSlider::valueChanged, this, [this](int frame) { playhead_.seek(frame); });
  connect(this, &QSlider::sliderPressed, this, [this] { playhead_.set_scrubbing(true); });
  connect(this, &QSlider::sliderReleased, this, [this] { playhead_.set_scrubbing(false); });
  connect(&playhead, &Playhead::changed, this, &FrameSlider::follow);
}

void FrameSlider::follow() {
  const QSignalBlocker quiet(this);
  setMaximum(std::max(0, static_cast<int>(playhead_.count()) - 1));
  setPageStep(std::max(1, maximum() / 10));
  if (!isSliderDown()) setValue(static_cast<int>(playhead_.shown_position()));
  update();
}

int FrameSlider::handle_width() const {
  QStyleOptionSlider option;
  initStyleOption(&option);
  return style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this).width();
}

int FrameSlider::x_of(size_t frame) const {
  const int handle = handle_width();
  return handle / 2 +
         QStyle::sliderPositionFromValue(0, maximum(), static_cast<int>(frame), width() - handle);
}

void FrameSlider::mousePressEvent(QMouseEvent* event) {
  // Styles that page on a left click jump on another button.
  const auto jumps = static_cast<Qt::MouseButtons>(style()->styleHint(QStyle::SH_Slider_AbsoluteSetButtons));
  if (event->button() != Qt::LeftButton || jumps.testFlag(Qt::LeftButton))
    return QSlider::mousePressEvent(event);
  QMouseEvent jump(event->type(), event->position(), event->globalPosition(), Qt::MiddleButton,
                   Qt::MiddleButton, event->modifiers());
  QSlider::mousePressEvent(&jump);
}

void FrameSlider::paintEvent(QPaintEvent* event) {
  QSlider::paintEvent(event);
  QPainter painter(this);
  for (const auto& [frame, why] : playhead_.unreadable())
    painter.fillRect(x_of(frame) - 1, height() / 2 - 6, 3, 13, QColor(226, 62, 48));
}

bool FrameSlider::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QSlider::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QString tip;
  for (const auto& [frame, why] : playhead_.unreadable()) {
    if (std::abs(x_of(frame) - help->x()) <= 4) tip = tooltip_of(why);
  }
  QToolTip::showText(help->globalPos(), tip, this);
  return true;
}

}  // namespace vergence
