#pragma once

#include <QWidget>

#include "ui/features/stixels/stixel_plots.h"
#include "ui/widgets/pointer_drag.h"

namespace vergence {

/// A dark canvas for one of the plots, and empty while there are none.
class StixelPlotPane : public QWidget {
 public:
  void show_plots(std::shared_ptr<const StixelPlots> plots);

 protected:
  virtual void paint_plot(QPainter& painter, const StixelPlots& plots) const = 0;
  void paintEvent(QPaintEvent* event) override;
  const StixelPlots* plots() const { return plots_.get(); }

 private:
  std::shared_ptr<const StixelPlots> plots_;
};

/// Obstacles and free space from above, on a metric grid that the wheel zooms and a drag pans.
class BirdsEyePane : public StixelPlotPane {
 public:
  BirdsEyePane() { setFocusPolicy(Qt::StrongFocus); }

  /// The metres that are in sight, with y ahead. It is empty without a plot.
  QRectF visible_metres() const;

 protected:
  void paint_plot(QPainter& painter, const StixelPlots& plots) const override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF plot_area() const;
  void pan_by(QPointF pixels);
  void zoom_about(QPointF position, double factor);
  void reset_view();

  double zoom_ = 1;
  QPointF origin_;  ///< These metres lie at the middle of the bottom edge.
  PointerDrag drag_;
};

/// Each row's disparities, in which the ground is a slanted line and an obstacle an upright one.
class VDisparityPane : public StixelPlotPane {
 protected:
  void paint_plot(QPainter& painter, const StixelPlots& plots) const override;
};

}  // namespace vergence
