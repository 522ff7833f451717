#pragma once

#include "ui/features/compare/comparer.h"
#include "ui/views/wipe_pane.h"

namespace vergence {

/// Shows the comparison, or the snapshot alone while Shift is held. It shares the viewport of the panes.
class ComparePane : public WipePane {
  Q_OBJECT

 public:
  ComparePane(Comparer& comparer, Viewport& viewport);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void show_picture();
  void set_peeking(bool on);
  void claim_viewport();

  Comparer& comparer_;
  bool is_peeking_ = false;
};

}  // namespace vergence
