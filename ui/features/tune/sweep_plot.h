#pragma once

#include <QWidget>

#include "ui/features/tune/sweep_chart.h"

namespace vergence {

/// Shows a sweep, and lets the mouse or the keyboard choose a point.
class SweepPlot : public QWidget {
  Q_OBJECT

 public:
  SweepPlot();

  /// Shows the sweep, or a hint if it is null.
  void show_sweep(std::shared_ptr<const Sweep> sweep, const ScoreKind& kind, const Parameters& present);
  const std::shared_ptr<const Sweep>& sweep() const { return sweep_; }
  /// Lays out the sweep, which must not be null.
  SweepChart chart() const;
  /// The point that is under the pointer, or that the arrow keys have led to.
  std::optional<size_t> marked_point() const { return marked_; }

 signals:
  void marked_point_changed();
  void chosen(size_t point);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  void mark(std::optional<size_t> point);
  size_t keyboard_point() const;

  std::shared_ptr<const Sweep> sweep_;
  const ScoreKind* kind_ = nullptr;
  Parameters present_;
  std::optional<size_t> marked_;
};

}  // namespace vergence
