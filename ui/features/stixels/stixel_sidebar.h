#pragma once

#include <QWidget>

#include "ui/features/stixels/stixel_plots.h"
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

  /// The plots that are shown, or null if there are no stixels.
  const std::shared_ptr<const StixelPlots>& plots() const { return plots_; }

 private:
  QWidget* make_ground();
  QLayout* make_toggles();
  QLayout* make_opacity();
  void start_plotting();
  void show_stixels(const MatchResult& result);

  Workbench& workbench_;
  StixelPlotPane* birds_eye_;
  StixelPlotPane* v_disparity_;
  QLabel* notices_;
  QLabel* ground_heading_;
  std::array<QLabel*, 3> pose_{};  ///< Height, pitch and roll.
  std::shared_ptr<const StixelPlots> plots_;
  LatestJob job_;
};

}  // namespace vergence
