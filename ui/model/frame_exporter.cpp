#include "ui/model/frame_exporter.h"

#include "app/core/failure.h"
#include "app/export/exports.h"
#include "app/io/image_file.h"
#include "app/jobs/frame_loop.h"
#include "app/jobs/safeguards.h"
#include "app/params/parameter_file.h"
#include "app/source/truth_lookup.h"
#include "app/source/video_writer.h"
#include "ui/model/export_tally.h"
#include "ui/model/match_cache.h"
#include "ui/model/presentation.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// Puts results into a folder or a video, and counts them.
class FrameSink : public ExportTally {
 public:
  FrameSink(const FrameExport& job, double frames_per_second) : ExportTally(job.target), job_(job) {
    if (job.is_video()) video_.emplace(job.target, frames_per_second);
  }

  void add(const OpenFrame& frame, const SharedResult& result) {
    const Path file = job_.target / (frame.name + job_.ending);
    if (job_.figure) return add_figure(frame, result, file);
    std::vector<Export> files = {{job_.kind, file}};
    const std::string obstacle =
        failure_of([&] { check_export_needs(files, *frame.pair, frame.truth != nullptr); });
    if (!obstacle.empty()) return skip(to_qt(obstacle));
    // Frames that have a range of their own do not share their parameters.
    const bool has_own_range =
        frame.range && (!frame.input->source()->is_sequence || !frame.range->notices.empty());
    if (has_own_range) files.push_back({&exports::kParameters, file.string() + ".json"});
    if (!has_own_range && !std::exchange(wrote_shared_parameters_, true))
      files.push_back({&exports::kParameters, job_.target / kSharedParametersName});
    const ViewSettings& view = job_.view;
    const SharedEvaluation evaluation =
        job_.kind->need == ExportNeed::Truth ? evaluate(result->disparity, frame.truth, view.holes) : nullptr;
    write_exports(files, view.export_content(*result, evaluation));
    note_written();
  }

  /// Says what became of the frames.
  QString finish(const Parameters& parameters, const InputOptions& options) {
    if (video_ && wrote_any()) {
      OutputFiles beside;
      beside.add(job_.target.string() + ".json",
                 encode_parameters(parameters, options.corrections, options.camera));
      video_->commit();
      beside.commit();
    }
    return finished_text();
  }

 private:
  void add_figure(const OpenFrame& frame, const SharedResult& result, const Path& file) {
    cv::Mat3b picture;
    const std::string obstacle = failure_of([&] {
      picture = to_bgr(draw_figure(job_.figure, presenter_, {frame, result, job_.view}, job_.width));
    });
    if (!obstacle.empty()) return skip(to_qt(obstacle));
    video_ ? video_->add(picture) : write_file(file, encode_image(file, picture));
    note_written();
  }

  const FrameExport& job_;
  std::optional<VideoWriter> video_;
  Presenter presenter_;
  bool wrote_shared_parameters_ = false;
};

std::vector<Path> files_written_by(const FrameExport& job, const Source& source) {
  if (job.is_video()) return {job.target, job.target.string() + ".json"};
  std::vector<Path> files = {job.target / kSharedParametersName};
  for (size_t index = job.first; index <= job.last; ++index) {
    const Path map = job.target / (source.describe(index).name + job.ending);
    files.insert(files.end(), {map, map.string() + ".json"});
  }
  return files;
}

}  // namespace

void FrameExporter::start(size_t frames, Job job) {
  if (worker_.is_busy()) return;
  is_cancelled_ = false;
  const auto total = static_cast<int>(frames);
  emit progressed(0, total);
  const auto report = [this, total](size_t done) {
    QMetaObject::invokeMethod(
        this, [this, done, total] { emit progressed(static_cast<int>(done), total); }, Qt::QueuedConnection);
  };
  worker_.post([this, report, job = std::move(job)] {
    return [this, outcome = job({[this] { return is_cancelled_.load(); }, report})] {
      emit finished(outcome.sentence, outcome.is_complete);
    };
  });
}

FrameExporter::Job frame_export_job(DeviceThread& device, FramesInFlight& in_flight, const FrameExport& job,
                                    const SharedInput& input, const Settings& settings) {
  return [=, &device, &in_flight](const FrameExporter::Progress& progress) -> FrameExporter::Outcome {
    const Extras extras = job.figure ? job.view.extras() : extras_for({{job.kind, {}}});
    std::error_code ignored;
    if (job.is_video() || std::filesystem::is_directory(job.target, ignored))
      check_outputs(files_written_by(job, *input->source()), files_in_use(*input, settings));
    FrameSink sink(job, input->source()->frames_per_second);
    const auto match = [&](const OpenFrame& frame, const Parameters& parameters) {
      if (progress.is_cancelled()) throw Cancelled();
      return device.run_and_wait<MatchCache>(input->source(), progress.is_cancelled, [&](MatchCache& cache) {
        return cache.full.match(input, frame, {parameters, settings.range_policy, extras});
      });
    };
    const auto write = [&](const FrameOutcome& outcome) {
      if (progress.is_cancelled()) throw Cancelled();
      if (outcome.result) {
        sink.add(*outcome.frame, outcome.result);
      } else {
        sink.skip(to_qt(outcome.failure));
      }
      progress.report(outcome.index + 1 - job.first);
    };
    try {
      for_each_frame({.input = input,
                      .indices = frames_between(job.first, job.last),
                      .settings = settings,
                      .match = match,
                      .report = write,
                      .accepts_faults = job.accepts_faults,
                      .in_flight = &in_flight,
                      .extras = extras});
    } catch (const Cancelled&) {
      return {job.is_video() ? "The export was cancelled, and left no video." : sink.cancelled_text()};
    }
    return {sink.finish(settings.parameters, input->options()), !sink.skipped_any()};
  };
}

}  // namespace vergence
