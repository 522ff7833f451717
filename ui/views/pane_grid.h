#pragma once

#include "ui/views/image_pane.h"

namespace vergence {

/// Arranges one, two or four linked panes in whichever way shows the images largest.
class PaneGrid : public QWidget {
  Q_OBJECT

 public:
  PaneGrid();

  void present(const Presentation& presentation);
  Viewport& viewport() { return viewport_; }
  ImagePane& pane(size_t index) { return *panes_.at(index); }

 protected:
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();

  Viewport viewport_;
  std::array<ImagePane*, 4> panes_{};
  int pane_count_ = 1;
};

}  // namespace vergence
