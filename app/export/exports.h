#pragma once

#include "app/evaluate/evaluation.h"
#include "app/render/stixel_picture.h"

namespace vergence {

enum class ExportKind {
  Disparity,
  Color,
  Outliers,
  ErrorPicture,
  Parameters,
  Confidence,
  Depth,
  Cloud,
  Stixels,
  StixelOverlay
};

struct Export {
  ExportKind kind;
  Path path;
};

/// Throws Error if a name does not suit its kind, cannot be written, or would replace an input.
void check_exports(const std::vector<Export>& exports, const std::vector<Path>& inputs);

/// Writes all the files or none. `evaluation` is that of the result, or null if there is no truth.
void write_exports(const std::vector<Export>& exports, const MatchResult& result,
                   const DisparityStyle& style = {}, const SharedEvaluation& evaluation = {},
                   const StixelStyle& stixel_style = {});

}  // namespace vergence
