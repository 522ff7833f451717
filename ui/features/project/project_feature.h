#pragma once

#include "ui/features/project/recovery.h"
#include "ui/window/main_window.h"

namespace vergence {

struct ProjectFeature {
  ProjectModel* model;
  Recovery* recovery;
};

/// Adds project files, the recovery of unsaved work, and Copy as Command Line or as Python.
ProjectFeature add_projects(MainWindow& window, Comparer& comparer, SuperresModel& superres);

}  // namespace vergence
