#include "app/source/truth_lookup.h"

#include <fmt/format.h>

#include "app/source/data_sets.h"

namespace vergence {

TruthFiles find_truth(const StereoPair& pair) {
  return pair.files.size() == 2 ? truth_in_data_set(pair.files[0], pair.files[1], pair.size()) : TruthFiles{};
}

std::vector<Path> truth_files_beside(const std::vector<Path>& views) {
  return views.size() == 2 ? truth_in_data_set(views[0], views[1], {}).paths() : std::vector<Path>{};
}

PairTruth read_truth_of(const StereoPair& pair, const TruthFiles& given) {
  if (!given.disparity.empty()) return {read_truth(given, pair.size())};
  TruthFiles files = find_truth(pair);
  const bool has_encoding = given.encoding.scale || given.encoding.format != DisparityFormat::Auto;
  if (has_encoding || !given.mask.empty()) {
    if (files.disparity.empty()) throw Error("No ground truth lies beside this pair.", {{"truth"}});
    if (has_encoding) files = {files.disparity, files.mask, given.encoding};
    if (!given.mask.empty()) files.mask = given.mask;
    return {read_truth(files, pair.size())};
  }
  if (files.disparity.empty()) return {};
  try {
    return {read_truth(files, pair.size())};
  } catch (const Error& error) {
    return {.notices = {{"truth_left_out",
                         fmt::format("The ground truth beside this pair is left out. {}", error.what()),
                         Severity::Warning, error.remedies}}};
  }
}

std::vector<Path> input_files(const StereoPair& pair, const SharedTruth& truth) {
  std::vector<Path> files = pair.files;
  std::ranges::copy(pair.other_files, std::back_inserter(files));
  std::ranges::copy(find_truth(pair).paths(), std::back_inserter(files));
  if (truth) std::ranges::copy(truth->files.paths(), std::back_inserter(files));
  return files;
}

}  // namespace vergence
