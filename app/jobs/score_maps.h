// Scoring the maps that any tool has written: one file, or folders of them against a data set.
#pragma once

#include <functional>

#include "app/core/finding.h"
#include "app/evaluate/evaluation.h"
#include "app/evaluate/method_table.h"

namespace vergence {

/// A map of half or a quarter of the truth's size is scaled up, as Middlebury does. Throws Error.
SharedEvaluation score_map(const Path& map, const DisparityEncoding& encoding, const TruthFiles& truth,
                           Holes holes, const FindingListener& say);

struct FolderScoring {
  std::vector<Path> folders;  ///< Each holds one method's maps.
  Path data_set;
  DisparityEncoding map_encoding{};
  DisparityEncoding truth_encoding = TruthFiles().encoding;
  Holes holes = Holes::Fill;
  Path table_file{};  ///< It may be empty.
  std::string
      score{};  ///< The key of the table's score. Without one, it is D1 for sparse truth and else bad-1.
};

struct ScoredFolders {
  MethodTable table;
  const Metric* metric;
};

/// Scores every frame that has truth, and writes the table. `say` hears of every frame that is left out.
/// Throws Error if no frame has truth, or if a folder has no usable map at all.
ScoredFolders score_folders(const FolderScoring& job, const FindingListener& say);

}  // namespace vergence
