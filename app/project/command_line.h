// The vergence-cli commands that write, into the current folder, what the window would export.
#pragma once

#include "app/export/exports.h"
#include "app/project/project.h"

namespace vergence {

using CommandWords = std::vector<std::string>;

/// `also` is one more file to write beside the disparity. The error picture needs `options.truth`.
CommandWords match_command(const Project& project, const ExportKind* also = nullptr);
CommandWords stixels_command(const Project& project);
CommandWords superres_command(const Project& project);

/// One line for a POSIX shell, which passes each word on as it is.
std::string shell_line(const Path& program, const CommandWords& words);

}  // namespace vergence
