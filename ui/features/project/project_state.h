// From the window's models to a project, and back.
#pragma once

#include "app/project/project.h"
#include "ui/features/compare/comparer.h"
#include "ui/features/superres/superres_model.h"

namespace vergence {

/// The models whose state a project holds.
struct ProjectParts {
  Workbench& workbench;
  Comparer& comparer;
  SuperresModel& superres;
  const Views& views;
};

/// There must be a frame.
Project capture_project(const ProjectParts& parts);

/// What a project names, read and ready to show.
struct ProjectInput {
  OpenRequest request;
  OpenedInput input;
  GivenTruths truths;
  QStringList failures;  ///< Why parts of the project are left out.
};

/// For a thread other than the UI's. Throws Error if the views cannot be read.
ProjectInput read_project_input(const Project& project);

/// Shows the project, with these snapshots after its own.
void show_project(const ProjectParts& parts, const Project& project, const ProjectInput& input,
                  const std::vector<SharedSnapshot>& kept);

}  // namespace vergence
