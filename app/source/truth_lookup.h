#pragma once

#include "app/core/finding.h"
#include "app/core/stereo_pair.h"
#include "app/io/ground_truth.h"

namespace vergence {

/// Returns the truth that the pair's data set keeps. The paths are empty if there is none.
TruthFiles find_truth(const StereoPair& pair);

/// Returns the files of that truth, from the names of the views alone.
std::vector<Path> truth_files_beside(const std::vector<Path>& views);

struct PairTruth {
  SharedTruth truth{};  ///< It is null if there is none.
  Findings notices{};   ///< They say why truth that was found is not used.
};

/// Reads the truth that is given, or else what lies beside the pair, with the given mask and encoding.
/// Throws Error only if something was given.
PairTruth read_truth_of(const StereoPair& pair, const TruthFiles& given = {});

/// Lists what no output may replace: the views, the truth beside them, and the truth in use (may be null).
std::vector<Path> input_files(const StereoPair& pair, const SharedTruth& truth);

}  // namespace vergence
