#include "ui/widgets/transport_button.h"

#include <QPainter>
#include <array>

namespace vergence {

TransportButton::TransportButton(const char* name, Symbol symbol) {
  setObjectName(name);
  setAutoRaise(true);
  setFixedSize(26, 24);
  setFocusPolicy(Qt::TabFocus);
  set_symbol(symbol);
}

void TransportButton::set_symbol(Symbol symbol) {
  constexpr std::array kTips = {"Play (Space)", "Pause (Space)", "Previous frame (,)", "Next frame (.)"};
  symbol_ = symbol;
  setToolTip(kTips.at(static_cast<size_t>(symbol)));
  setAccessibleName(toolTip().section(" (", 0, 0));
  update();
}

void TransportButton::paintEvent(QPaintEvent* event) {
  QToolButton::paintEvent(event);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette().buttonText());
  painter.translate(QRectF(rect()).center());
  if (symbol_ == Symbol::Previous) painter.scale(-1, 1);
  if (symbol_ == Symbol::Play) {
    painter.drawPolygon(QPolygonF({{-5, -7}, {7, 0}, {-5, 7}}));
  } else if (symbol_ == Symbol::Pause) {
    painter.drawRects(QList<QRectF>{{-5, -6, 4, 12}, {1, -6, 4, 12}});
  } else {
    painter.drawPolygon(QPolygonF({{-5, -5}, {3, 0}, {-5, 5}}));
    painter.drawRect(QRectF(3, -5, 2, 10));
  }
}

}  // namespace vergence
