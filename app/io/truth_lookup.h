#pragma once

#include "app/core/stereo_pair.h"
#include "app/io/ground_truth.h"

namespace vergence {

/// Where the data set that the pair lies in keeps its truth. The paths are empty if there is none.
TruthFiles find_truth(const StereoPair& pair);

/// The files of that truth, from the names of the views alone.
std::vector<Path> truth_files_beside(const std::vector<Path>& views);

struct PairTruth {
  SharedTruth truth{};   ///< Null if there is none.
  std::string notice{};  ///< Why truth that was found is not used.
};

/// Reads the truth that is given, or else what lies beside the pair, with the given mask and encoding.
/// Throws Error only if something was given.
PairTruth read_truth_of(const StereoPair& pair, const TruthFiles& given = {});

/// What no output may replace: the views, the truth beside them, and the truth in use, which may be null.
std::vector<Path> input_files(const StereoPair& pair, const SharedTruth& truth);

}  // namespace vergence
