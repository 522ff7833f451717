#pragma once

#include "app/jobs/settings.h"
#include "ui/model/device_thread.h"
#include "ui/model/figure.h"
#include "ui/model/opening.h"

namespace vergence {

/// The file in which frames that share their parameters have them.
inline constexpr const char* kSharedParametersName = "parameters.json";

struct FrameExport {
  size_t first = 0;
  size_t last = 0;
  Path target;           ///< A folder, or the video.
  std::string ending{};  ///< What follows a frame's name in the folder. It is empty for a video.
  const ExportKind* kind = &exports::kDisparity;
  ViewSettings view{};
  FigureMaker figure{};         ///< If there is one, its pictures take the place of the kind's files.
  int width = 0;                ///< The width of those pictures.
  bool accepts_faults = false;  ///< Otherwise, a frame that fails the input check is skipped.

  bool is_video() const { return ending.empty(); }
};

/// Runs a long export away from the UI thread, and reports its progress.
class FrameExporter : public QObject {
  Q_OBJECT

 public:
  struct Progress {
    std::function<bool()> is_cancelled;
    std::function<void(size_t done)> report;
  };

  struct Outcome {
    QString sentence;
    bool is_complete = false;  ///< False if frames were skipped or the export was cancelled.
  };

  using Job = std::function<Outcome(const Progress&)>;

  ~FrameExporter() override { cancel(); }

  /// Starts a job that writes that many frames, unless one is running.
  void start(size_t frames, Job job);
  /// Cancels the export. Files that are finished stay, and an unfinished video is removed.
  void cancel() { is_cancelled_ = true; }

  const Worker& worker() const { return worker_; }

 signals:
  void progressed(int done, int total);
  void finished(const QString& sentence, bool is_complete);

 private:
  std::atomic<bool> is_cancelled_ = false;
  Worker worker_;
};

/// The job that matches a range of frames and writes them into a folder or a video.
FrameExporter::Job frame_export_job(DeviceThread& device, FramesInFlight& in_flight, const FrameExport& job,
                                    const SharedInput& input, const Settings& settings);

}  // namespace vergence
