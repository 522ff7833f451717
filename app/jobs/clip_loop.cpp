#include "app/jobs/clip_loop.h"

#include "app/core/failure.h"
#include "app/params/parameter_file.h"
#include "app/source/listing.h"
#include "app/source/video_writer.h"
#include "app/superres/superres_file.h"

namespace vergence {
namespace {

/// Makes the folder if one is given, and checks that no output would replace a file that the job reads.
void prepare_outputs(const ClipExport& job, const SuperresRequest& request, const std::vector<Path>& targets,
                     const Path& folder) {
  if (!folder.empty()) make_folder(folder);
  std::vector<Path> inputs = files_read_for(request);
  if (!job.settings_file.empty()) inputs.push_back(job.settings_file);
  check_outputs(targets, inputs);
}

}  // namespace

void export_clip(const ClipExport& job, SuperresRequest request,
                 const std::function<SharedSuperres(const SuperresRequest&)>& resolve,
                 const std::function<void(const ClipOutcome&)>& report) {
  const auto [first, last] = job.range.value_or(std::pair(request.reference, request.reference));
  const bool is_video = job.range && has_video_extension(job.target) && !is_existing_folder(job.target);
  const bool is_folder = job.range && !is_video;
  const Path parameter_file =
      is_folder ? job.target / "parameters.json" : Path(job.target.string() + ".json");
  std::vector<Path> targets;
  for (size_t frame = first; frame <= (is_folder ? last : first); ++frame)
    targets.push_back(is_folder ? job.target / (request.source->describe(frame).name + job.extension)
                                : job.target);
  if (!is_video) check_superres_format(targets.front());
  if (job.parameters) targets.push_back(parameter_file);
  prepare_outputs(job, request, targets, is_folder ? job.target : Path());

  std::optional<VideoWriter> video;
  if (is_video) video.emplace(job.target, request.source->frames_per_second);
  bool has_frames = false;
  for (request.reference = first; request.reference <= last; ++request.reference) {
    ClipOutcome outcome{request.reference};
    outcome.failure = failure_of([&] { outcome.result = resolve(request); });
    if (outcome.result && video) {
      video->add(video_frame_of(*outcome.result));
    } else if (outcome.result) {
      const Path& target = targets[request.reference - first];
      OutputFiles files;
      files.add(target, encode_superres(target, *outcome.result, job.bits));
      if (job.parameters && !has_frames) files.add(parameter_file, encode_parameters(*job.parameters));
      files.commit();
    }
    has_frames = has_frames || outcome.result;
    report(outcome);
  }
  if (!video || !has_frames) return;
  video->commit();
  if (job.parameters) write_file(parameter_file, encode_parameters(*job.parameters));
}

}  // namespace vergence
