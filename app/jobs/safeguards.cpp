#include "app/jobs/safeguards.h"

#include <fmt/format.h>

#include "app/camera/calibration.h"
#include "app/core/failure.h"
#include "app/source/truth_lookup.h"
#include "app/stages/transfer.h"

namespace vergence {

std::optional<Finding> unsettled_fault(const Frame& frame, const Settings& settings) {
  std::optional<Finding> fault = frame.rig->fault();
  const bool order_is_settled =
      settings.range_policy == RangePolicy::Fixed && settings.parameters.range().min < 0;
  return fault && fault->id == "swapped" && order_is_settled ? std::nullopt : fault;
}

void refuse_faulty(const Frame& frame, const Settings& settings) {
  const std::optional<Finding> fault = unsettled_fault(frame, settings);
  if (!fault) return;
  const std::vector<Path>& files = frame.pair->files;
  std::string names = files.empty() ? "the pair" : in_quotes(files.front());
  if (!files.empty() && files.back() != files.front()) names += " and " + in_quotes(files.back());
  throw Error(fmt::format("Cannot match {}. {}", names, fault->message), fault->remedies);
}

void refuse_faulty_sequence(const Input& input, const Settings& settings) {
  if (!input.source()->is_sequence) return;
  Frame frame;
  for (size_t index = 0; index < std::min<size_t>(input.size(), 4) && !frame.pair; ++index)
    failure_of([&] { frame = input.frame(index); });
  if (frame.pair) refuse_faulty(frame, settings);
}

std::optional<Finding> find_range_outgrown(const OpenFrame& frame, const Parameters& parameters) {
  if (!frame.input->options().corrections.check || frame.rig->fault() ||
      frame.input->source()->has_one_view || (frame.range && frame.range->is_measured) ||
      parameters.is_on(keys::kDepthNear) || !parameters.applies(keys::kRangeCount))
    return {};
  const DisparityRange used = frame.with_own_range(parameters).range();
  const std::optional<RangeEstimate> needed =
      frame.measured_range ? frame.measured_range
                           : estimate_range_if_exceeded(along_rows(*on_host(frame.pair)), used);
  const cv::Size size = frame.pair->size();
  if (!needed) return {};
  return find_range_too_small(*needed, frame.pair->is_vertical ? cv::Size(size.height, size.width) : size,
                              used);
}

OpenFrame with_range_checked(OpenFrame frame, const Parameters& parameters) {
  if (const std::optional<Finding> outgrown = find_range_outgrown(frame, parameters))
    frame.notices.push_back(*outgrown);
  return frame;
}

std::vector<Path> files_in_use(const Input& input, const Settings& settings) {
  std::vector<Path> files = settings.parameters.files();
  const auto add = [&](const std::vector<Path>& more) {
    files.insert(files.end(), more.begin(), more.end());
  };
  if (!settings.file.empty()) add({settings.file});
  add(input.options().truth.paths());
  add(input.options().camera.calibration);
  for (const Path& folder : input.options().camera.calibration) add(calibrations_under(folder));
  add(files_of(*input.source()));
  return files;
}

std::vector<Path> files_in_use(const OpenFrame& frame, const Settings& settings) {
  std::vector<Path> files = files_in_use(*frame.input, settings);
  std::ranges::copy(input_files(*frame.pair, frame.truth), std::back_inserter(files));
  return files;
}

}  // namespace vergence
