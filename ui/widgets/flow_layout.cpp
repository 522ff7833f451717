#include "ui/widgets/flow_layout.h"

#include <QWidget>

namespace vergence {

void FlowLayout::setGeometry(const QRect& area) {
  QLayout::setGeometry(area);
  arrange(area, true);
}

int FlowLayout::arrange(const QRect& area, bool moves) const {
  constexpr int kLineGap = 2;
  const QRect inside = area - contentsMargins();
  if (std::ranges::all_of(items_, &QLayoutItem::isEmpty)) return 0;
  // Hidden widgets count too, so that a line keeps its height as they come and go.
  int line_height = 0;
  for (const QLayoutItem* item : items_)
    line_height = std::max(line_height, item->widget()->sizeHint().height());
  QPoint place = inside.topLeft();
  for (QLayoutItem* item : items_) {
    if (item->isEmpty()) continue;
    const int width = item->sizeHint().width();
    if (place.x() > inside.left() && place.x() + width > inside.right() + 1)
      place = {inside.left(), place.y() + line_height + kLineGap};
    if (moves) item->setGeometry({place, QSize(width, line_height)});
    place.rx() += width + spacing();
  }
  return place.y() + line_height + contentsMargins().bottom() - area.top();
}

}  // namespace vergence
