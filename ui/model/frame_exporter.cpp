#include "ui/model/frame_exporter.h"

#include <opencv2/imgproc.hpp>

#include "app/export/exports.h"
#include "app/io/truth_lookup.h"
#include "app/params/parameter_file.h"
#include "app/source/video_writer.h"
#include "ui/model/export_tally.h"
#include "ui/model/presentation.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// Puts results into a folder or a video, and counts them.
class FrameSink : public ExportTally {
 public:
  FrameSink(const FrameExport& job, double frames_per_second) : ExportTally(job.target), job_(job) {
    if (job.video) video_.emplace(job.target, frames_per_second);
  }

  void add(const OpenFrame& frame, const SharedResult& result) {
    if (job_.video) return add_to_video(frame, result, *job_.video);
    const Path file = job_.target / (frame.name + job_.extension);
    std::vector<Export> files = {{ExportKind::Disparity, file}};
    // Frames that have a range of their own do not share their parameters.
    if (frame.range) files.push_back({ExportKind::Parameters, file.string() + ".json"});
    if (!frame.range && !wrote_any())
      files.push_back({ExportKind::Parameters, job_.target / "parameters.json"});
    check_exports(files, input_files(*frame.pair, frame.truth));
    write_exports(files, *result);
    note_written();
  }

  /// Says what became of the frames.
  QString finish(const Parameters& parameters, const Corrections& corrections) {
    if (video_ && wrote_any()) {
      OutputFiles beside;
      beside.add(job_.target.string() + ".json", encode_parameters(parameters, corrections));
      video_->commit();
      beside.commit();
    }
    return finished_text();
  }

 private:
  void add_to_video(const OpenFrame& frame, const SharedResult& result, ViewSettings settings) {
    check_outputs({job_.target}, input_files(*frame.pair, frame.truth));
    settings.pane_count = 1;
    const SharedLayer layer = presenter_.present(result, settings, frame.truth)->layers.front();
    if (!layer->placeholder.isEmpty()) return skip(layer->placeholder.section('\n', 0, 0));
    QImage image = layer->levels.front();
    cv::Mat3b picture;
    cv::cvtColor(cv::Mat(image.height(), image.width(), CV_8UC4, image.bits(), image.bytesPerLine()), picture,
                 cv::COLOR_BGRA2BGR);
    video_->add(picture);
    note_written();
  }

  const FrameExport& job_;
  std::optional<VideoWriter> video_;
  Presenter presenter_;
};

}  // namespace

void FrameExporter::start(const FrameExport& job, const SharedInput& input, const Parameters& parameters,
                          RangePolicy policy) {
  launch(job.last - job.first + 1,
         [this, job, input, parameters, policy] { return run(job, input, parameters, policy); });
}

void FrameExporter::start(const SuperresExport& job, const SuperresRequest& request,
                          const SharedSuperres& solved, const Parameters& parameters) {
  launch(job.range ? job.range->second - job.range->first + 1 : 1,
         [this, job, request, solved, parameters] { return run(job, request, solved, parameters); });
}

void FrameExporter::launch(size_t frames, Worker::Job job) {
  if (worker_.is_busy()) return;
  is_cancelled_ = false;
  emit progressed(0, static_cast<int>(frames));
  worker_.post(std::move(job));
}

void FrameExporter::report_progress(size_t done, size_t total) {
  const auto report = [this, done, total] {
    emit progressed(static_cast<int>(done), static_cast<int>(total));
  };
  QMetaObject::invokeMethod(this, report, Qt::QueuedConnection);
}

Worker::Delivery FrameExporter::run(const SuperresExport& job, SuperresRequest request,
                                    const SharedSuperres& solved, const Parameters& parameters) {
  SuperresFiles files(job, request, parameters);
  ExportTally tally(job.target);
  const auto [first, last] = job.range.value_or(std::pair(request.reference, request.reference));
  for (request.reference = first; request.reference <= last; ++request.reference) {
    SharedSuperres result;
    try {
      if (is_cancelled_) throw Cancelled();
      result =
          solved && solved->request == request ? solved : matcher_.resolve_and_wait(request, is_cancelled_);
    } catch (const Cancelled&) {
      return [this, sentence = tally.cancelled_text()] { emit finished(sentence, false); };
    } catch (const Error& error) {
      tally.skip(to_qt(error.what()));
    }
    if (result) {
      files.write(*result);
      tally.note_written();
    }
    report_progress(request.reference + 1 - first, last + 1 - first);
  }
  QString sentence = tally.finished_text();
  if (!request.region.empty()) sentence += " Only the selected region was written.";
  return [this, sentence, is_whole = !tally.skipped_any()] { emit finished(sentence, is_whole); };
}

Worker::Delivery FrameExporter::run(const FrameExport& job, const SharedInput& input,
                                    const Parameters& parameters, RangePolicy policy) {
  const std::shared_ptr<ReadAhead> read_ahead = make_read_ahead(input);
  const Extras extras = job.video ? extras_for(job.video->view) : Extras();
  FrameSink sink(job, input->source()->frames_per_second);
  try {
    for (size_t index = job.first; index <= job.last; ++index) {
      if (is_cancelled_) throw Cancelled();
      std::optional<OpenFrame> frame;
      try {
        frame = with_range(input, read_ahead->get(index, frames_after(index, job.last)), policy);
      } catch (const Error& error) {
        sink.skip(to_qt(error.what()));
      }
      if (frame) {
        Parameters own = parameters;
        if (frame->range) own.set_range(frame->range->range);
        sink.add(*frame, matcher_.match_and_wait(*frame, own, extras, is_cancelled_));
      }
      report_progress(index + 1 - job.first, job.last + 1 - job.first);
    }
  } catch (const Cancelled&) {
    const QString sentence =
        job.video ? "The export was cancelled, and left no video." : sink.cancelled_text();
    return [this, sentence] { emit finished(sentence, false); };
  }
  return [this, sentence = sink.finish(parameters, input->options().corrections),
          is_whole = !sink.skipped_any()] { emit finished(sentence, is_whole); };
}

}  // namespace vergence
