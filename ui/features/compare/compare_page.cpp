#include "ui/features/compare/compare_page.h"

#include <QBoxLayout>

namespace vergence {

ComparePage::ComparePage(QLayout* picture, QWidget* snapshots, QWidget* table)
    : picture_(picture),
      snapshots_(snapshots),
      table_(table),
      whole_(new QHBoxLayout(this)),
      details_(new QVBoxLayout) {
  whole_->setContentsMargins({});
  whole_->setSpacing(0);
  whole_->addLayout(picture, 3);
  whole_->addLayout(details_);
  details_->setContentsMargins(6, 4, 2, 4);
  details_->setSpacing(6);
  details_->addWidget(snapshots, 1);
  details_->addWidget(table, 2);
}

QSize ComparePage::minimumSizeHint() const {
  const QSize picture = picture_->minimumSize();
  const QSize snapshots = snapshots_->minimumSizeHint();
  return {std::max(picture.width(), 2 * snapshots.width()), picture.height() + snapshots.height()};
}

void ComparePage::resizeEvent(QResizeEvent* /*event*/) {
  const bool is_narrow = width() < 3 * snapshots_->minimumSizeHint().width() + 60;
  whole_->setDirection(is_narrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
  // Under the picture, the lists get no more than their few lines, and scroll.
  const int most_height = is_narrow ? snapshots_->minimumSizeHint().height() : QWIDGETSIZE_MAX;
  for (QWidget* part : {snapshots_, table_}) part->setMaximumHeight(most_height);
  details_->setDirection(is_narrow ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

}  // namespace vergence
