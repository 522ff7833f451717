#include "ui/views/pane_grid.h"

namespace vergence {

PaneGrid::PaneGrid() {
  for (ImagePane*& pane : panes_) pane = new ImagePane(viewport_, this);
  setMinimumSize(320, 240);
  setBackgroundRole(QPalette::Dark);  // Shows in the gaps between the panes.
  setAutoFillBackground(true);
  setFocusProxy(panes_.front());
}

void PaneGrid::present(const Presentation& presentation) {
  for (size_t i = 0; i < panes_.size(); ++i) {
    panes_[i]->show_layer(i < presentation.layers.size() ? presentation.layers[i] : nullptr,
                          presentation.pictured);
    panes_[i]->show_row_guides(presentation.settings.view == &kInputView && presentation.settings.row_guides);
  }
  const QSize size = presentation.layers.front()->levels.front().size();
  const int count = static_cast<int>(presentation.layers.size());
  if (size == viewport_.image_size() && count == pane_count_) return;
  pane_count_ = count;
  viewport_.set_image_size(size);
  arrange();
}

void PaneGrid::showEvent(QShowEvent* /*event*/) {
  arrange();
}

void PaneGrid::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void PaneGrid::arrange() {
  constexpr int kGap = 2;
  const QSize header(0, panes_.front()->header_height());
  const auto pane_size = [&](QSize room, int columns) {
    return QSize((room.width() + kGap) / columns - kGap,
                 (room.height() + kGap) / (pane_count_ / columns) - kGap);
  };
  // The arrangement goes by the window, so that a dock or a strip that opens does not flip it.
  const QSize usual_room(window()->width() * 3 / 4, window()->height() * 17 / 20);
  const auto shown_width = [&](int columns) {
    return QSizeF(viewport_.image_size())
        .scaled(pane_size(usual_room, columns) - header, Qt::KeepAspectRatio)
        .width();
  };
  int columns = 1;
  for (int candidate = 2; candidate <= pane_count_; candidate *= 2) {
    if (shown_width(candidate) > shown_width(columns)) columns = candidate;
  }

  const QSize size = pane_size(QWidget::size(), columns);
  for (int i = 0; i < std::ssize(panes_); ++i) {
    panes_[i]->setGeometry(
        {QPoint(i % columns * (size.width() + kGap), i / columns * (size.height() + kGap)), size});
    panes_[i]->setVisible(i < pane_count_);
  }
  if (!isHidden()) viewport_.set_canvas_size(size - header);  // Another page may have borrowed it.
}

}  // namespace vergence
