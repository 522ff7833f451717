#pragma once

#include <QPolygonF>
#include <QWidget>

namespace vergence {

/// Curves over two linear axes with round ticks, in the palette's colours.
class LinePlot : public QWidget {
  Q_OBJECT

 public:
  struct Curve {
    QPolygonF points;  ///< One that is not finite leaves a gap.
    QColor color{};    ///< The palette's highlight by default.
  };

  struct Axis {
    QString title{};
    bool counts = false;            ///< Its ticks are whole numbers.
    std::vector<double> reaches{};  ///< Values that it covers, whatever the curves do.
  };

  void show_curves(std::vector<Curve> curves, Axis x, Axis y);
  const std::vector<Curve>& curves() const { return curves_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void paint_curves(QPainter& painter, const QTransform& to_widget) const;

  std::vector<Curve> curves_;
  Axis x_;
  Axis y_;
};

}  // namespace vergence
