// The Python programs that do what the commands of command_line.h do.
#pragma once

#include "app/export/exports.h"
#include "app/project/project.h"

namespace vergence {

/// `also` is one more file to write beside the disparity.
std::string match_script(const Project& project, const ExportKind* also = nullptr);
std::string superres_script(const Project& project);

}  // namespace vergence
