#pragma once

#include <QPointF>
#include <optional>
#include <utility>

namespace vergence {

/// Tells a click, in which the hand may slip a little, from a drag.
class PointerDrag {
 public:
  void press(QPointF position) {
    last_ = position;
    is_drag_ = false;
  }

  /// How far the pointer has come since the last step, once it is dragging.
  std::optional<QPointF> move(QPointF position) {
    constexpr double kSlip = 4;
    if (!last_ || (!is_drag_ && (position - *last_).manhattanLength() <= kSlip)) return std::nullopt;
    is_drag_ = true;
    return position - *std::exchange(last_, position);
  }

  /// Ends the press, and returns whether it was a click.
  bool release() { return std::exchange(last_, std::nullopt) && !is_drag_; }

 private:
  std::optional<QPointF> last_;
  bool is_drag_ = false;
};

/// Returns the drag of one pixel that an arrow key stands for, or a null point for any other key.
inline QPointF drag_of_arrow(int key) {
  const auto along = [key](Qt::Key back, Qt::Key forth) {
    return key == back ? 1.0 : key == forth ? -1.0 : 0.0;
  };
  return {along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down)};
}

}  // namespace vergence
