#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

class QLabel;

namespace vergence {

class StixelPlotPane;

/// Beside the images while the stixel view is shown: the bird's-eye and v-disparity plots, the ground's
/// pose, and what the overlay draws.
class StixelSidebar : public QWidget {
  Q_OBJECT

 public:
  explicit StixelSidebar(Workbench& workbench);

 private:
  QWidget* make_ground();
  QLayout* make_toggles();
  QLayout* make_opacity();
  void show_stixels();

  Workbench& workbench_;
  StixelPlotPane* birds_eye_;
  StixelPlotPane* v_disparity_;
  QLabel* notices_;
  QLabel* ground_heading_;
  std::array<QLabel*, 3> pose_{};  ///< Height, pitch and roll.
};

}  // namespace vergence
