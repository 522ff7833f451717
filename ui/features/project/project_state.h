// These functions turn the window's models into a project, and back.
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
  const ViewList& views;
};

/// Returns the present state as a project. An input must be open.
Project capture_project(const ProjectParts& parts);

/// What a project names, read and ready to show.
struct ProjectInput {
  OpenRequest request;
  OpenedInput input;
  GivenTruths truths;
  QStringList failures;  ///< Each sentence says why a part of the project is left out.
};

/// Reads the files that a project names, away from the UI thread. It throws Error if the views cannot be
/// read.
ProjectInput read_project_input(const Project& project);

/// Takes over the view and its display settings.
void show_view(const ProjectParts& parts, const ProjectView& saved);

/// Shows the project, and lists the `kept` snapshots after its own.
void show_project(const ProjectParts& parts, const Project& project, const ProjectInput& input,
                  const std::vector<SharedSnapshot>& kept);

}  // namespace vergence
