// The data of the plots beside the stixel view. It is made away from the UI thread, and suits any size.
#pragma once

#include <QColor>
#include <QImage>
#include <QLineF>
#include <QPolygonF>

#include "app/render/pictures.h"

namespace vergence {

/// The plot holds what lies within this many times its reach, for those who zoom out.
inline constexpr double kWidestBirdsEye = 20;

/// The scene from above, in metres from the left camera, with x to the right and y ahead.
struct BirdsEye {
  struct Front {
    QLineF front;
    QColor color;
  };

  double reach = 0;  ///< How far ahead the plot goes at least, until it is zoomed.
  QPolygonF field_of_view;
  QPolygonF free_space;  ///< This is empty if there is no ground.
  std::vector<Front> obstacles;
  std::vector<QLineF> arrows;  ///< Each leads from a moving object to where it will be in a second.
};

/// How often each disparity occurs in each row.
struct VDisparity {
  QImage counts;
  QRectF extent;  ///< The disparities and rows that `counts` covers.
  /// The ground's line in the image's middle, first and last column, which differ by the roll. It is empty
  /// without a ground.
  std::vector<QLineF> ground;
};

struct StixelPlots {
  std::optional<BirdsEye> birds_eye;  ///< This is empty without a calibration.
  VDisparity v_disparity;
};

/// Plots a result that has stixels. The scales follow `range`, the disparity's colours, and so are as steady
/// as they are.
std::shared_ptr<const StixelPlots> plot_stixels(const MatchResult& result, ValueRange range);

}  // namespace vergence
