#include "app/jobs/clip_loop.h"

#include "app/core/failure.h"
#include "app/params/parameter_file.h"
#include "app/superres/superres_file.h"

namespace vergence {

void export_clip(const ClipExport& job, SuperresRequest request,
                 const std::function<SharedSuperres(const SuperresRequest&)>& resolve,
                 const std::function<void(const ClipOutcome&)>& report) {
  const auto [first, last] = job.range.value_or(std::pair(request.reference, request.reference));
  const Path parameter_file =
      job.range ? job.target / "parameters.json" : Path(job.target.string() + ".json");
  std::vector<Path> targets;
  for (size_t frame = first; frame <= last; ++frame)
    targets.push_back(job.range ? job.target / (request.source->describe(frame).name + job.extension)
                                : job.target);
  check_superres_format(targets.front());
  if (job.parameters) targets.push_back(parameter_file);
  std::error_code error;
  if (job.range) std::filesystem::create_directories(job.target, error);
  if (error) fail_to_write(job.target, error);
  std::vector<Path> inputs = files_read_for(request);
  if (!job.settings_file.empty()) inputs.push_back(job.settings_file);
  check_outputs(targets, inputs);

  std::optional<Parameters> unsaved = job.parameters;
  for (request.reference = first; request.reference <= last; ++request.reference) {
    ClipOutcome outcome{request.reference};
    outcome.failure = failure_of([&] { outcome.result = resolve(request); });
    if (outcome.result) {
      const Path& target = targets[request.reference - first];
      OutputFiles files;
      files.add(target, encode_superres(target, *outcome.result, job.bits));
      if (unsaved) files.add(parameter_file, encode_parameters(*unsaved));
      files.commit();
      unsaved.reset();
    }
    report(outcome);
  }
}

}  // namespace vergence
