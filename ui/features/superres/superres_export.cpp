#include "ui/features/superres/superres_export.h"

#include "app/params/parameter_file.h"
#include "app/superres/superres_file.h"
#include "ui/model/export_tally.h"

namespace vergence {

namespace {

/// Names and writes the files of an export.
class SuperresFiles {
 public:
  /// Throws Error, before anything is solved, if a file cannot be written or would replace an input.
  SuperresFiles(SuperresExport job, const SuperresRequest& request, Parameters parameters);

  /// The parameters go with the first.
  void write(const SuperresResult& result);

 private:
  Path file_of(size_t frame) const;
  Path parameter_file() const;

  SuperresExport job_;
  SharedSource source_;
  std::optional<Parameters> unwritten_parameters_;
};

SuperresFiles::SuperresFiles(SuperresExport job, const SuperresRequest& request, Parameters parameters)
    : job_(std::move(job)), source_(request.source), unwritten_parameters_(std::move(parameters)) {
  const auto [first, last] = job_.range.value_or(std::pair(request.reference, request.reference));
  check_superres_format(file_of(first));
  std::vector<Path> outputs = {parameter_file()};
  for (size_t frame = first; frame <= last; ++frame) outputs.push_back(file_of(frame));
  check_outputs(outputs, files_read_for(request));
}

Path SuperresFiles::file_of(size_t frame) const {
  return job_.range ? job_.target / (source_->describe(frame).name + job_.extension) : job_.target;
}

Path SuperresFiles::parameter_file() const {
  return job_.range ? job_.target / "parameters.json" : Path(job_.target.string() + ".json");
}

void SuperresFiles::write(const SuperresResult& result) {
  const Path file = file_of(result.request.reference);
  OutputFiles files;
  files.add(file, encode_superres(file, result, job_.bits));
  if (unwritten_parameters_) files.add(parameter_file(), encode_parameters(*unwritten_parameters_));
  files.commit();
  unwritten_parameters_.reset();
}

}  // namespace

FrameExporter::Job superres_export_job(DeviceThread& device, const SuperresExport& job,
                                       const SuperresRequest& request, const SharedSuperres& solved,
                                       const Parameters& parameters) {
  return [=, &device](const FrameExporter::Progress& progress) -> FrameExporter::Outcome {
    SuperresFiles files(job, request, parameters);
    ExportTally tally(job.target);
    const auto [first, last] = job.range.value_or(std::pair(request.reference, request.reference));
    SuperresRequest next = request;
    for (next.reference = first; next.reference <= last; ++next.reference) {
      SharedSuperres result;
      try {
        if (progress.is_cancelled) throw Cancelled();
        result = solved && solved->request == next
                     ? solved
                     : device.run_and_wait<SuperResolver>(
                           next.source, progress.is_cancelled,
                           [&](SuperResolver& resolver) { return resolver.resolve(next); });
      } catch (const Cancelled&) {
        return {tally.cancelled_text()};
      } catch (const Error& error) {
        tally.skip(to_qt(error.what()));
      }
      if (result) {
        files.write(*result);
        tally.note_written();
      }
      progress.report(next.reference + 1 - first);
    }
    return {tally.finished_text() + (request.region.empty() ? "" : " Only the selected region was written."),
            !tally.skipped_any()};
  };
}

}  // namespace vergence
