#pragma once

#include <QWidget>

#include "ui/features/stixels/stixel_plots.h"

namespace vergence {

/// A dark canvas for one of the plots, and empty while there are none.
class StixelPlotPane : public QWidget {
 public:
  void show_plots(std::shared_ptr<const StixelPlots> plots);

 protected:
  virtual void paint_plot(QPainter& painter, const StixelPlots& plots) const = 0;
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const StixelPlots> plots_;
};

/// Obstacles and free space from above, on a metric grid.
class BirdsEyePane : public StixelPlotPane {
 protected:
  void paint_plot(QPainter& painter, const StixelPlots& plots) const override;
};

/// Each row's disparities, in which the ground is a slanted line and an obstacle an upright one.
class VDisparityPane : public StixelPlotPane {
 protected:
  void paint_plot(QPainter& painter, const StixelPlots& plots) const override;
};

}  // namespace vergence
