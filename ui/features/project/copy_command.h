#pragma once

#include "app/project/project.h"
#include "ui/model/workbench.h"

namespace vergence {

/// Whether what is shown comes from the input that is open.
bool can_copy_command(Workbench& workbench);

/// Puts on the clipboard the vergence-cli command that writes what the present view would export.
void copy_command_line(Workbench& workbench, Project project);

/// Likewise a Python program.
void copy_python(Workbench& workbench, Project project);

}  // namespace vergence
