#pragma once

#include <QFontMetricsF>
#include <QPalette>

#include "app/tune/sweep.h"
#include "ui/features/tune/score_kinds.h"
#include "ui/widgets/plot_axes.h"

namespace vergence {

/// A sweep laid out in a rectangle: a curve for one parameter, or a heat map for two.
class SweepChart {
 public:
  SweepChart(const Sweep& sweep, const ScoreKind& kind, const QRectF& bounds, const QFont& font);

  /// Where a point is drawn. On a curve, a point without a score is half-way up.
  QPointF position_of(size_t point) const;
  /// The point in whose column or cell this is.
  std::optional<size_t> point_at(QPointF position) const;

  void paint(QPainter& painter, const QPalette& palette, const Parameters& present,
             std::optional<size_t> cursor) const;

 private:
  static Scale scale_of(const SweepAxis& axis, double most_ticks);
  void scale_scores(double most_ticks);

  bool is_map() const { return sweep_.axes.size() > 1; }
  QPointF to_widget(double x, double y) const { return axes_.transform().map(QPointF(x, y)); }
  QRectF cell_of(size_t point) const;

  void paint_curve(QPainter& painter, const QColor& color) const;
  void paint_map(QPainter& painter) const;
  void paint_marks(QPainter& painter, const QPalette& palette, const Parameters& present) const;

  const Sweep& sweep_;
  const ScoreKind& kind_;
  QFont font_;
  QFontMetricsF metrics_;
  QRectF bounds_;
  PlotAxes axes_;
  Scale scores_;
  bool clips_worst_ = false;
};

}  // namespace vergence
