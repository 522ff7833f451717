// From the window's models to a project, and back.
#pragma once

#include "app/project/project.h"
#include "ui/compare/comparer.h"

namespace vergence {

/// There must be a frame.
Project capture_project(Comparer& comparer);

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
void show_project(Comparer& comparer, const Project& project, const ProjectInput& input,
                  const std::vector<SharedSnapshot>& kept);

}  // namespace vergence
