#pragma once

#include <QColor>
#include <QPainter>
#include <QRectF>
#include <QString>
#include <QTransform>
#include <vector>

namespace vergence {

/// The smallest of 1, 2, 5, 10, 20… times a power of ten that is at least `least`.
double round_step(double least);

/// The values that one axis spans, and the ticks along it.
struct Scale {
  struct Tick {
    double value;
    QString label;
  };

  /// A scale with a tick at each multiple of `step`.
  static Scale with_step(double low, double high, double step, const QString& unit = {});
  /// A scale with at most that many ticks, at round values that are at least `least_step` apart.
  static Scale with_ticks(double low, double high, double most_ticks, double least_step = 0);

  /// Where the value lies, from 0 at `low` to 1 at `high`.
  double share(double value) const { return (value - low) / (high - low); }
  /// The width of the widest label.
  double label_width(const QFontMetricsF& metrics) const;

  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};
};

/// Two scales on a rectangle of a widget. It maps values to the widget, and draws the grid and the labels of
/// every plot in the window.
struct PlotAxes {
  /// From values to the widget, with y rising upwards.
  QTransform transform() const;
  void paint(QPainter& painter, const QColor& color) const;

  QRectF area{};
  Scale x{};
  Scale y{};
  QString x_title{};
  QString y_title{};
  bool has_grid = true;
  /// For a plot with no margin on the left: the labels of y then lie on the plot, on plates of this colour.
  QColor label_backing{};
};

}  // namespace vergence
