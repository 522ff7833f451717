#include "ui/features/compare/compare_pane.h"

#include <QApplication>
#include <QKeyEvent>

namespace vergence {

ComparePane::ComparePane(Comparer& comparer, Viewport& viewport)
    : WipePane(viewport, nullptr), comparer_(comparer) {
  setObjectName("compare_pane");
  handle().setObjectName("compare_line");
  setAccessibleName("Compare view");
  setMinimumSize(240, 200);
  connect(&comparer, &Comparer::shown_changed, this, &ComparePane::show_picture);
}

void ComparePane::show_picture() {
  const SharedComparePicture& picture = comparer_.shown();
  if (!picture) {
    compare(nullptr, nullptr);
    return show_layer(nullptr, nullptr);
  }
  const bool peeks = is_peeking_ && picture->before;
  const bool wipes = !peeks && picture->mode == CompareMode::Wipe;
  show_layer(peeks ? picture->before : picture->layer, picture->live->result);
  compare(wipes ? picture->before : nullptr, wipes ? picture->now : nullptr);
}

void ComparePane::set_peeking(bool on) {
  if (std::exchange(is_peeking_, on) != on) show_picture();
}

bool ComparePane::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::WindowDeactivate) set_peeking(false);
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease) return false;
  const auto& key = *static_cast<QKeyEvent*>(event);
  const QWidget* focus = QApplication::focusWidget();
  const bool is_typing = focus != nullptr && focus->inherits("QLineEdit");
  if (key.key() == Qt::Key_Shift && !key.isAutoRepeat())
    set_peeking(event->type() == QEvent::KeyPress && !is_typing && isActiveWindow());
  return false;
}

void ComparePane::claim_viewport() {
  if (isVisible()) viewport().set_canvas_size(canvas().size());
}

void ComparePane::showEvent(QShowEvent* event) {
  // Shift must work wherever the focus is, which is mostly on a slider.
  QApplication::instance()->installEventFilter(this);
  claim_viewport();
  WipePane::showEvent(event);
}

void ComparePane::hideEvent(QHideEvent* /*event*/) {
  QApplication::instance()->removeEventFilter(this);
  set_peeking(false);
}

void ComparePane::resizeEvent(QResizeEvent* event) {
  claim_viewport();
  WipePane::resizeEvent(event);
}

}  // namespace vergence
