#pragma once

#include <QWidget>

#include "ui/features/tune/sweep_chart.h"

namespace vergence {

/// Shows a sweep, and lets the mouse or the keyboard choose a point.
class SweepPlot : public QWidget {
  Q_OBJECT

 public:
  SweepPlot();

  /// Null for none.
  void show_sweep(std::shared_ptr<const Sweep> sweep, const ScoreKind& kind, const Parameters& present);
  const std::shared_ptr<const Sweep>& sweep() const { return sweep_; }
  /// There must be a sweep.
  SweepChart chart() const;
  /// Under the pointer, or where the arrow keys have led.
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
