#pragma once

#include "ui/model/matcher.h"
#include "ui/model/superres_export.h"
#include "ui/model/view_settings.h"

namespace vergence {

struct FrameExport {
  size_t first = 0;
  size_t last = 0;
  Path target;                        ///< A folder, or the video.
  std::string extension{};            ///< Of the folder's disparity files.
  std::optional<ViewSettings> video;  ///< What a video shows.
};

/// Works out and writes a range of frames, taking turns with the window on the matcher's thread.
class FrameExporter : public QObject {
  Q_OBJECT

 public:
  explicit FrameExporter(Matcher& matcher) : matcher_(matcher) {}
  ~FrameExporter() override { cancel(); }

  void start(const FrameExport& job, const SharedInput& input, const Parameters& parameters,
             RangePolicy policy);
  /// `solved` is the request's finished result, or null.
  void start(const SuperresExport& job, const SuperresRequest& request, const SharedSuperres& solved,
             const Parameters& parameters);
  /// The files that are finished stay, and a video leaves nothing.
  void cancel() { is_cancelled_ = true; }

  const Worker& worker() const { return worker_; }

 signals:
  void progressed(int done, int total);
  /// `is_whole` unless frames were skipped or the export was cancelled.
  void finished(const QString& sentence, bool is_whole);

 private:
  void launch(size_t frames, Worker::Job job);
  void report_progress(size_t done, size_t total);
  Worker::Delivery run(const SuperresExport& job, SuperresRequest request, const SharedSuperres& solved,
                       const Parameters& parameters);
  Worker::Delivery run(const FrameExport& job, const SharedInput& input, const Parameters& parameters,
                       RangePolicy policy);

  Matcher& matcher_;
  std::atomic<bool> is_cancelled_ = false;
  Worker worker_;
};

}  // namespace vergence
