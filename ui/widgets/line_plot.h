#pragma once

#include <QPolygonF>
#include <QWidget>

namespace vergence {

/// Plots curves over two linear axes with round ticks, in the palette's colours.
class LinePlot : public QWidget {
  Q_OBJECT

 public:
  struct Curve {
    QPolygonF points;  ///< A point that is not finite leaves a gap.
    QColor color{};    ///< An invalid colour means the palette's highlight.
    QString label{};   ///< A curve with a label appears in the legend.
    double width = 2;
    bool is_dotted = false;  ///< A dotted curve is drawn as dots of that width, in place of a line.
  };

  /// An upright line.
  struct Mark {
    double x;
    QColor color;
    QString label{};
    Qt::PenStyle style = Qt::SolidLine;
  };

  struct Axis {
    QString title{};
    bool is_integer = false;         ///< Its ticks are whole numbers.
    std::vector<double> includes{};  ///< The axis covers these values, whatever the curves do.
  };

  void show_curves(std::vector<Curve> curves, Axis x, Axis y, std::vector<Mark> marks = {});
  const std::vector<Curve>& curves() const { return curves_; }
  const std::vector<Mark>& marks() const { return marks_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void paint_curves(QPainter& painter, const QTransform& to_widget) const;
  QPen pen_of(const Curve& curve) const;
  void paint_legend(QPainter& painter, double right) const;

  std::vector<Curve> curves_;
  std::vector<Mark> marks_;
  Axis x_;
  Axis y_;
};

}  // namespace vergence
