// The scores of several methods on the scenes of a data set, and their table for a paper.
#pragma once

#include <string>
#include <vector>

#include "app/core/path.h"
#include "app/evaluate/scores.h"

namespace vergence {

struct MethodScores {
  std::string name;
  /// It has an entry for each scene of the table, which is empty where the method has no usable map.
  std::vector<std::optional<ScoreSheet>> scenes;

  /// The mean over the scenes that it has.
  ScoreSheet mean() const;
};

struct MethodTable {
  std::vector<std::string> scenes;
  std::vector<MethodScores> methods;

  std::vector<std::string> scenes_missing_from(const MethodScores& method) const;
};

/// Each score's mean over those sheets that have it. The pixels are summed.
ScoreSheet mean_of(const std::vector<ScoreSheet>& sheets);

/// Throws Error unless the name ends in .csv, .md or .tex.
void check_table_format(const Path& path);

/// One score, with a row for each method and a column for each scene and for the mean. A mean that lacks
/// scenes is marked, and they are named.
std::string encode_method_table(const Path& path, const MethodTable& table, const Metric& metric);

}  // namespace vergence
