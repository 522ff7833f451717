#include "app/jobs/match.h"

#include <fmt/format.h>

#include "app/core/image_size.h"
#include "app/jobs/safeguards.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {
namespace {

/// The views are not matched, so they are not checked. Without images, a grey picture of the map stands in
/// for them.
OpenFrame frame_for_map(const cv::Mat1f& disparity, OpenRequest request) {
  request.options.corrections.check = false;
  if (!request.paths.empty()) return open_frame(request, RangePolicy::Fixed);
  const cv::Mat3b picture = colorize(disparity, ColorMap::Grey, automatic_range(disparity));
  const SharedInput input = open_input(
      make_stereo_pair(picture, picture),
      {.camera = request.options.camera, .corrections = {.rectify = Rectify::Off, .check = false}});
  return with_range(input, input->frame(0), RangePolicy::Fixed);
}

MatchReport write_and_report(const MatchJob& job, const OpenFrame& frame, const SharedResult& result) {
  MatchReport report{result, frame.truth ? evaluate(result->disparity, frame.truth, job.holes) : nullptr,
                     frame.all_notices()};
  std::ranges::copy(
      write_exports(job.files, {.result = *result, .evaluation = report.evaluation, .cloud = job.cloud}),
      std::back_inserter(report.notices));
  if (result->stixels) std::ranges::copy(result->stixels->notices, std::back_inserter(report.notices));
  add_new(report.notices, result->notices);
  if (result->strips > 1) {
    report.notices.push_back(
        {"strips",
         fmt::format("The pair does not fit the memory whole, so it was matched in {} overlapping strips.",
                     result->strips)});
  }
  return report;
}

}  // namespace

MatchReport run_match(Device& device, const MatchJob& job) {
  check_exports(job.files, job.input.paths);
  const OpenFrame frame =
      with_range_checked(open_frame(job.input, job.settings.range_policy), job.settings.parameters);
  check_exports(job.files, files_in_use(frame, job.settings));
  refuse_faulty(frame, job.settings);
  check_export_needs(job.files, *frame.pair, frame.truth != nullptr);
  const Parameters parameters = frame.with_own_range(job.settings.parameters);
  return write_and_report(
      job, frame,
      SequencePipeline(device).match(frame.input, frame,
                                     {parameters, job.settings.range_policy, extras_for(job.files)}));
}

MatchReport run_stixels_of_map(Device& device, const MatchJob& job, const Path& map,
                               const DisparityEncoding& encoding) {
  std::vector<Path> inputs = job.input.paths;
  inputs.push_back(map);
  check_exports(job.files, inputs);
  const cv::Mat1f disparity = read_disparity(map, encoding);
  const OpenFrame frame = frame_for_map(disparity, job.input);
  check_exports(job.files, files_in_use(frame, job.settings));
  if (frame.pair->size() != disparity.size())
    fail_to_read(map, fmt::format("it is {} and the images are {}", size_text(disparity.size()),
                                  size_text(frame.pair->size())));
  MatchResult result = *Pipeline(device).find_stixels(frame.pair, disparity, job.settings.parameters,
                                                      !job.input.paths.empty());
  if (frame.pair->geometry)
    result.sequence.obstacles =
        ObstacleTracks(result.stixels, *frame.pair->geometry, result.parameters, 0).obstacles();
  return write_and_report(job, frame, std::make_shared<const MatchResult>(std::move(result)));
}

}  // namespace vergence
