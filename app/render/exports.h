#pragma once

#include "app/render/pictures.h"

namespace vergence {

enum class ExportKind { Disparity, Color, Outliers, Parameters };

struct Export {
  ExportKind kind;
  Path path;
};

/// Throws Error if a name does not suit its kind, cannot be written, or would replace an input.
void check_exports(const std::vector<Export>& exports, const std::vector<Path>& inputs);

/// Writes all the files or none.
void write_exports(const std::vector<Export>& exports, const MatchResult& result,
                   const DisparityStyle& style = {});

}  // namespace vergence
