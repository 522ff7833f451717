#pragma once

#include "app/evaluate/plane.h"
#include "ui/model/workbench.h"
#include "ui/widgets/line_plot.h"

class QLabel;

namespace vergence {

/// Shows how flat the outlined surface has come out, and how the rig's depth resolution falls with distance.
class AccuracyPanel : public QWidget {
  Q_OBJECT

 public:
  explicit AccuracyPanel(Workbench& workbench);

 protected:
  void showEvent(QShowEvent* /*event*/) override { measure(); }

 private:
  struct Findings {
    std::optional<Geometry> camera;
    double far_m = 0;  ///< Most of the scene is nearer than this.
    std::optional<PlaneReport> plane{};
    QString why_no_plane{};
  };

  void measure();
  void show_plane(const Findings& findings);
  void show_resolution(const Findings& findings);

  Workbench& workbench_;
  QLabel* figures_;
  QLabel* caption_;
  LinePlot* plot_;
  LatestJob job_;
};

}  // namespace vergence
