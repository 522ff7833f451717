#pragma once

#include "ui/features/live/live_feature.h"
#include "ui/features/project/project_feature.h"

namespace vergence {

/// Every view, in the order of the tabs.
const ViewList& all_views();

/// The window with all of its features. A new feature or view is added here, and nowhere else.
class AppWindow : public MainWindow {
 public:
  explicit AppWindow(Workbench& workbench);

  LiveModel& cameras() const { return *cameras_; }
  ProjectModel& project() const { return *projects_.model; }
  Recovery& recovery() const { return *projects_.recovery; }

 private:
  LiveModel* cameras_ = nullptr;
  ProjectFeature projects_{};
};

}  // namespace vergence
