#include "app/jobs/odometry.h"

#include "app/camera/depth_file.h"
#include "app/export/exports.h"
#include "app/io/files.h"
#include "app/jobs/frame_loop.h"
#include "app/jobs/safeguards.h"
#include "app/sequence/sequence_pipeline.h"

namespace vergence {

Trajectory run_odometry(Device& device, const OdometryJob& job, const FindingListener& say,
                        const std::function<void(size_t done, size_t total)>& progress) {
  const SharedInput input = open_input(job.input);
  if (!input->source()->is_sequence || input->size() < 2)
    fail_to_read(job.input.paths.front(),
                 input->size() < 2 ? "it has one frame, and odometry needs a sequence"
                                   : "its pairs are unrelated scenes, and odometry needs a sequence");
  std::ranges::for_each(input->source()->notices, say);
  std::vector<Path> outputs = {job.poses};
  const bool has_scene = !job.cloud.empty();
  if (has_scene) check_export_extension({&exports::kCloud, outputs.emplace_back(job.cloud)});
  check_outputs(outputs, files_in_use(*input, job.settings));
  refuse_faulty_sequence(*input, job.settings);

  SequencePipeline pipeline(device);
  FramesInFlight in_flight(device.options());
  const Extras extras = extras_for_drive(has_scene);
  Drive drive(job.voxel_m);
  const FindingListener say_once = without_repeats(say);
  const auto match = [&](const OpenFrame& frame, const Parameters& parameters) {
    return pipeline.match(input, frame, {parameters, job.settings.range_policy, extras});
  };
  size_t matched = 0;
  const auto add = [&](const FrameOutcome& outcome) {
    if (outcome.frame) require_geometry(*outcome.frame->pair, job.poses);
    if (outcome.result) {
      ++matched;
      std::ranges::for_each(outcome.frame->all_notices(), say_once);
      drive.add(*outcome.result);
    } else {
      if (matched == 0 && outcome.index + 1 == input->size()) throw Error(outcome.failure, outcome.remedies);
      say_once(outcome.skipped("A frame is skipped. "));
      drive.skip();
    }
    progress(outcome.index + 1, input->size());
  };
  for_each_frame({.input = input,
                  .indices = frames_between(0, input->size() - 1),
                  .settings = job.settings,
                  .match = match,
                  .report = add,
                  .in_flight = &in_flight,
                  .extras = extras});

  const Trajectory& path = drive.trajectory();
  const double rate_hz = job.settings.parameters.value(keys::kObjectsRate);
  OutputFiles files;
  files.add(job.poses, path.encode(job.format, rate_hz));
  if (has_scene) files.add(job.cloud, drive.encode_scene());
  files.commit();
  std::ranges::for_each(path.notices(), say);
  if (has_scene) std::ranges::for_each(drive.scene_notices(), say);
  if (job.format == PoseFormat::Tum && rate_hz == 0 && !path.poses().back().time_s)
    say({"no_frame_rate",
         "The frames have no time stamps, so their numbers stand for seconds.",
         Severity::Warning,
         {{"rate"}}});
  return path;
}

}  // namespace vergence
