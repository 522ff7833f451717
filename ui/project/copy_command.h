#pragma once

#include "ui/compare/comparer.h"

namespace vergence {

/// Whether what is shown comes from the input that is open.
bool can_copy_command(Workbench& workbench);

/// Puts on the clipboard the vergence-cli command that writes what the present view would export.
void copy_command_line(Comparer& comparer);

}  // namespace vergence
