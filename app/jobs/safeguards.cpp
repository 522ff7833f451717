#include "app/jobs/safeguards.h"

#include <fmt/format.h>

#include "app/camera/calibration.h"
#include "app/core/failure.h"
#include "app/source/truth_lookup.h"

namespace vergence {
namespace {

const char* ways_on(const Frame& frame, const PairFault& fault) {
  if (fault.fix == PairFault::Fix::Swap) {
    return frame.pair->corrections.swap
               ? "They were swapped on request, so give --no-swap; or --no-check, if this order is right."
               : "Give --swap; or, if the cameras converge, --no-swap or a range with negative disparities.";
  }
  if (fault.fix == PairFault::Fix::Vertical) return "Give --vertical, with the upper camera first.";
  if (fault.fix != PairFault::Fix::Rectify)
    return "Give the two views of one moment, or --no-check to match these as they are.";
  if (frame.has_rig) {
    return "That is so even with the calibration, which may be stale or another rig's. Give --swap if the "
           "views are "
           "in the wrong order, --rectify features to do without metres, or --no-check to go on all the "
           "same.";
  }
  return "Give --calib with a calibration of the raw cameras, or --rectify features; --rectify off matches "
         "the pair as it is.";
}

}  // namespace

std::optional<PairFault> unsettled_fault(const Frame& frame, const Settings& settings) {
  const bool order_is_settled =
      settings.range_policy == RangePolicy::Fixed && settings.parameters.range().min < 0;
  if (frame.fault && frame.fault->fix == PairFault::Fix::Swap && order_is_settled) return std::nullopt;
  return frame.fault;
}

void refuse_faulty(const Frame& frame, const Settings& settings) {
  const std::optional<PairFault> fault = unsettled_fault(frame, settings);
  if (!fault) return;
  const std::vector<Path>& files = frame.pair->files;
  std::string names = files.empty() ? "the pair" : in_quotes(files.front());
  if (!files.empty() && files.back() != files.front()) names += " and " + in_quotes(files.back());
  throw Error(fmt::format("Cannot match {}. {} {}", names, fault->message, ways_on(frame, *fault)));
}

void refuse_faulty_in_program(const Frame& frame, const Settings& settings) {
  if (const std::optional<PairFault> fault = unsettled_fault(frame, settings))
    throw Error(fault->message +
                " Correct the views, or turn the input check off to match them as they are.");
}

void refuse_faulty_sequence(const Input& input, const Settings& settings) {
  if (!input.source()->is_sequence) return;
  Frame frame;
  for (size_t index = 0; index < std::min<size_t>(input.size(), 4) && !frame.pair; ++index)
    failure_of([&] { frame = input.frame(index); });
  refuse_faulty(frame, settings);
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
