#include "ui/model/frame_exporter.h"

#include <opencv2/imgproc.hpp>

#include "app/io/truth_lookup.h"
#include "app/params/parameter_file.h"
#include "app/render/exports.h"
#include "app/source/video_writer.h"
#include "ui/model/presentation.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// Puts results into a folder or a video, and counts them.
class FrameSink {
 public:
  FrameSink(const FrameExport& job, double frames_per_second) : job_(job) {
    if (job.video) video_.emplace(job.target, frames_per_second);
  }

  void add(const OpenFrame& frame, const SharedResult& result) {
    if (job_.video) return add_to_video(frame, result, *job_.video);
    const Path file = job_.target / (frame.name + job_.extension);
    std::vector<Export> files = {{ExportKind::Disparity, file}};
    // Frames that have a range of their own do not share their parameters.
    if (frame.range) files.push_back({ExportKind::Parameters, file.string() + ".json"});
    if (!frame.range && written_ == 0)
      files.push_back({ExportKind::Parameters, job_.target / "parameters.json"});
    check_exports(files, input_files(*frame.pair, frame.truth));
    write_exports(files, *result);
    ++written_;
  }

  void skip(const QString& why) {
    if (skipped_++ == 0) first_skip_ = why;
  }

  /// Says what became of the frames.
  QString finish(const Parameters& parameters, const Corrections& corrections) {
    if (written_ == 0) throw Error("No frame could be exported. " + first_skip_.toStdString());
    if (video_) {
      OutputFiles beside;
      beside.add(job_.target.string() + ".json", encode_parameters(parameters, corrections));
      video_->commit();
      beside.commit();
    }
    const QString done = "Exported " + written_text();
    return skipped_ == 0 ? done + "." : done + QString(", and skipped %1. ").arg(skipped_) + first_skip_;
  }

  QString cancelled_text() const {
    return video_ ? "The export was cancelled, and left no video."
                  : "The export was cancelled after writing " + written_text() + ".";
  }

  bool skipped_any() const { return skipped_ > 0; }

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
    ++written_;
  }

  QString written_text() const {
    return QString(written_ == 1 ? "%1 frame to " : "%1 frames to ").arg(written_) +
           to_qt(in_quotes(job_.target));
  }

  const FrameExport& job_;
  std::optional<VideoWriter> video_;
  Presenter presenter_;
  size_t written_ = 0;
  size_t skipped_ = 0;
  QString first_skip_;
};

std::vector<size_t> frames_to_export_next(size_t index, size_t last) {
  constexpr size_t kFramesAhead = 4;
  std::vector<size_t> frames;
  while (index < last && frames.size() < kFramesAhead) frames.push_back(++index);
  return frames;
}

}  // namespace

void FrameExporter::start(const FrameExport& job, const SharedInput& input, const Parameters& parameters,
                          RangePolicy policy) {
  if (worker_.is_busy()) return;
  is_cancelled_ = false;
  emit progressed(0, static_cast<int>(job.last - job.first + 1));
  worker_.post([this, job, input, parameters, policy] { return run(job, input, parameters, policy); });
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
        frame = with_range(input, read_ahead->get(index, frames_to_export_next(index, job.last)), policy);
      } catch (const Error& error) {
        sink.skip(to_qt(error.what()));
      }
      if (frame) {
        Parameters own = parameters;
        if (frame->range) own.set_range(frame->range->range);
        sink.add(*frame, matcher_.match_and_wait(frame->pair, own, extras, is_cancelled_));
      }
      const auto report = [this, done = index + 1 - job.first, total = job.last + 1 - job.first] {
        emit progressed(static_cast<int>(done), static_cast<int>(total));
      };
      QMetaObject::invokeMethod(this, report, Qt::QueuedConnection);
    }
  } catch (const Cancelled&) {
    return [this, sentence = sink.cancelled_text()] { emit finished(sentence, false); };
  }
  return [this, sentence = sink.finish(parameters, input->options().corrections),
          is_whole = !sink.skipped_any()] { emit finished(sentence, is_whole); };
}

}  // namespace vergence
