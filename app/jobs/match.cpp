#include "app/jobs/match.h"

#include <fmt/format.h>

#include "app/core/beside.h"
#include "app/core/image_size.h"
#include "app/jobs/device_notices.h"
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

/// Whether both devices give the same bytes, and the CPU needs about as long for each cell as with the
/// defaults.
bool is_light_method(const Parameters& p, const Extras& extras) {
  return p.is(choices::kMatcherSgm) && p.is(choices::kCostTypeCensus) && !p.refines() &&
         !p.is_on(keys::kAggregatePassesBefore) && !p.is_on(keys::kAggregatePassesAfter) &&
         !p.is_on(keys::kFillVoteRounds) && p.integer(keys::kFilterGuidedMedian) <= 1 &&
         earlier_frames_needed(p, extras) == 0;
}

/// CUDA takes a third of a second to start. In less than that, each of a few cores gets through so many path
/// costs.
bool is_done_before_gpu_starts(cv::Size size, const Parameters& parameters) {
  constexpr double kCostsForEachCore = 4e8;
  const double costs = 1.0 * size.area() * parameters.range().count * parameters.integer(keys::kSgmPaths);
  return costs <= kCostsForEachCore * std::min(usable_threads(), 4);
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

MatchReport run_match(const DeviceOptions& options, const MatchJob& job) {
  check_exports(job.files, job.input.paths);
  const Extras extras = extras_for(job.files);
  const bool may_spare_gpu =
      options.choice == DeviceChoice::Auto && is_light_method(job.settings.parameters, extras);
  // A GPU that is certain to be needed starts while the pair is read.
  const auto open_device = [](const DeviceOptions& chosen) { return std::make_unique<Device>(chosen); };
  std::future<std::unique_ptr<Device>> opening;
  if (!may_spare_gpu) opening = start_beside([&] { return open_device(options); });

  const OpenFrame frame =
      with_range_checked(open_frame(job.input, job.settings.range_policy), job.settings.parameters);
  check_exports(job.files, files_in_use(frame, job.settings));
  refuse_faulty(frame, job.settings);
  check_export_needs(job.files, *frame.pair, frame.truth != nullptr);
  const Parameters parameters = frame.with_own_range(job.settings.parameters);
  DeviceOptions chosen = options;
  const bool spares_gpu = may_spare_gpu && is_done_before_gpu_starts(frame.pair->size(), parameters);
  if (spares_gpu) chosen.choice = DeviceChoice::Cpu;
  const std::unique_ptr<Device> device = opening.valid() ? opening.get() : open_device(chosen);
  MatchReport report = write_and_report(
      job, frame,
      SequencePipeline(*device).match(frame.input, frame, {parameters, job.settings.range_policy, extras}));
  add_new(report.notices, notices_of(*device));
  if (spares_gpu)
    report.notices.push_back(
        {"cpu_fallback",
         "Running on the CPU because it finishes a pair of this size before a GPU has started."});
  return report;
}

MatchReport run_stixels_of_map(const DeviceOptions& options, const MatchJob& job, const Path& map,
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
  Device device(options);
  MatchResult result = *Pipeline(device).find_stixels(frame.pair, disparity, job.settings.parameters,
                                                      !job.input.paths.empty());
  if (frame.pair->geometry)
    result.sequence.obstacles =
        ObstacleTracks(result.stixels, *frame.pair->geometry, result.parameters, 0).obstacles();
  MatchReport report = write_and_report(job, frame, std::make_shared<const MatchResult>(std::move(result)));
  add_new(report.notices, notices_of(device));
  return report;
}

}  // namespace vergence
