#pragma once

#include "ui/features/project/project_feature.h"

namespace vergence {

/// Every view, in the order of the tabs.
const ViewList& all_views();

/// The window with all of its features. A new feature or view is added here, and nowhere else.
class AppWindow : public MainWindow {
 public:
  explicit AppWindow(Workbench& workbench);

  ProjectModel& project() const { return *projects_.model; }
  Recovery& recovery() const { return *projects_.recovery; }

 private:
  ProjectFeature projects_{};
};

}  // namespace vergence
