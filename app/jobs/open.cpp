#include "app/jobs/open.h"

#include <fmt/format.h>

#include "app/rig/picture_quality.h"
#include "app/source/listing.h"

namespace vergence {
namespace {

bool is_folder_of_images(const Path& path) {
  return is_existing_folder(path) && !list_folder(path).images.empty();
}

/// One camera's folder leads to the other camera's, but for a clip the folder that was named is meant.
bool reaches_into_other_folder(const Source& source, const std::vector<Path>& paths) {
  if (paths.size() != 1 || !is_folder_of_images(paths[0])) return false;
  const std::vector<Path> files = source.describe(0).files;
  return files.front().parent_path() != files.back().parent_path();
}

}  // namespace

bool OpenRequest::is_lone_image() const {
  return paths.size() == 1 && is_plain_image(paths.front()) && source == SourceOptions();
}

SharedSource open_requested_source(const OpenRequest& request) {
  const std::vector<Path>& paths = request.paths;
  const bool is_clip = request.expect == Expect::Clip;
  if (request.expect == Expect::Stereo ||
      (request.expect == Expect::StereoOrSingle && request.is_lone_image()))
    return open_source(paths, request.source);
  if (is_clip && std::ranges::none_of(paths, is_existing_folder) &&
      std::ranges::none_of(paths, has_video_extension))
    return open_single_view(paths);
  try {
    const SharedSource source = open_any_source(paths, request.source);
    return is_clip && reaches_into_other_folder(*source, paths) ? open_single_view(paths) : source;
  } catch (const UnclearLayout&) {
    const bool may_be_single = !is_existing_folder(paths[0]) || (is_clip && is_folder_of_images(paths[0]));
    if (request.expect == Expect::StereoOrSingle || !may_be_single) throw;
    return open_single_view(paths);
  }
}

SharedInput open_input(const OpenRequest& request) {
  return std::make_shared<const Input>(open_requested_source(request), request.options, request.frame);
}

SharedInput open_input(const SharedPair& pair, const InputOptions& options) {
  return std::make_shared<const Input>(std::make_shared<PairInMemory>(pair), options);
}

Parameters OpenFrame::with_own_range(Parameters parameters) const {
  if (range) parameters.set_range(range->range);
  return parameters;
}

Findings OpenFrame::all_notices() const {
  Findings all = notices;
  std::ranges::copy_if(rig->findings, std::back_inserter(all),
                       [](const Finding& finding) { return finding.severity != Severity::Error; });
  if (!rig->rectification.empty()) all.push_back({"rectification", rig->rectification});
  if (range) add_new(all, range->notices);
  return all;
}

OpenFrame with_range(const SharedInput& input, Frame frame, RangePolicy policy) {
  const std::optional<RangeEstimate> range = input->range_for(frame, policy);
  return {std::move(frame), input, range};
}

OpenFrame open_frame(const OpenRequest& request, RangePolicy policy) {
  const SharedInput input = open_input(request);
  OpenFrame frame = with_range(input, input->frame(request.frame), policy);
  Findings of_source = input->source()->notices;
  if (input->size() > 1) {
    of_source.push_back(
        {"frame_chosen",
         fmt::format("This is frame {} ({}) of 0 to {}.", frame.index, frame.name, input->size() - 1),
         Severity::Info,
         {{"frame", {}, "for another"}}});
  }
  frame.notices.insert(frame.notices.begin(), of_source.begin(), of_source.end());
  return frame;
}

InputReport check_frame(const Frame& frame, std::optional<DisparityRange> range) {
  const StereoPair pair = along_rows(*frame.pair);
  const Correspondences scene = match_scene(pair);
  InputReport report{frame.rig->findings, estimate_range(pair, scene)};
  std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Info; });
  // A fault makes the range meaningless until it is corrected.
  if (range && !frame.rig->fault()) {
    if (const auto too_small = find_range_too_small(report.estimate, pair.size(), *range))
      report.findings.push_back(*too_small);
  }
  add_new(report.findings, judge_pictures(pair, scene));
  return report;
}

bool is_plain_image(const Path& path) {
  return std::ranges::count(kImageExtensions, extension_of(path)) > 0;
}

}  // namespace vergence
