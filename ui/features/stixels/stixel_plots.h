// What is drawn beside the stixel view, made away from the UI thread and good for any size.
#pragma once

#include <QColor>
#include <QImage>
#include <QLineF>
#include <QPolygonF>

#include "app/render/pictures.h"

namespace vergence {

/// In metres from the left camera: x to the right, and y ahead.
struct BirdsEye {
  struct Obstacle {
    QLineF front;
    QColor color;
  };

  double reach = 0;  ///< How far ahead the plot goes.
  QPolygonF field_of_view;
  QPolygonF free_space;  ///< Empty without a ground.
  std::vector<Obstacle> obstacles;
};

/// How often each disparity occurs in each row.
struct VDisparity {
  QImage counts;
  QRectF extent;  ///< In disparities and rows, like the ground.
  /// In the image's middle column, and then in its first and last, which differ by the roll. Or empty.
  std::vector<QLineF> ground;
};

struct StixelPlots {
  std::optional<BirdsEye> birds_eye;  ///< Needs a calibration.
  VDisparity v_disparity;
};

/// The result must have stixels. The scales follow the disparity colours' `range`, and are as steady.
std::shared_ptr<const StixelPlots> plot_stixels(const MatchResult& result, ValueRange range);

}  // namespace vergence
