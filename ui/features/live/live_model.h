#pragma once

#include <QTimer>

#include "app/source/live/live_source.h"
#include "app/source/live/recorder.h"
#include "ui/model/workbench.h"

namespace vergence {

/// Feeds the workbench from cameras. It takes their newest pair whenever the last one has been shown, so no
/// pair ever waits in a queue.
class LiveModel : public QObject {
  Q_OBJECT

 public:
  LiveModel(Workbench& workbench, QObject* parent);
  ~LiveModel() override;

  /// The present input stays until the first pair has come.
  void connect_to(const LiveRequest& request, const InputOptions& options = {});
  /// Lets go of the cameras. Their last pair stays open.
  void release_cameras();
  void set_frozen(bool is_frozen);
  /// Records every pair, also those that are not shown.
  void start_recording(const Path& folder);
  void stop_recording();

  bool is_connected() const { return cameras_ != nullptr; }
  /// Whether the open input is that of the connected cameras.
  bool is_shown() const;
  bool is_frozen() const { return is_frozen_; }
  bool is_recording() const { return recorder_ != nullptr; }
  /// Says which cameras these are, and what they are doing.
  QString status() const;
  /// Says why no pairs arrive, if that is so.
  const QString& trouble() const { return trouble_; }

 signals:
  void changed();

 private:
  void poll();
  void count_rate();

  Workbench& workbench_;
  std::shared_ptr<LiveSource> cameras_;
  InputOptions options_;
  uint64_t pairs_when_read_ = 0;
  uint64_t pairs_when_counted_ = 0;
  uint64_t pairs_per_second_ = 0;
  bool is_frozen_ = false;
  QString trouble_;
  std::shared_ptr<Recorder> recorder_;
  Path recording_folder_;
  QTimer poll_timer_;
  QTimer rate_timer_;
  Worker closer_;  ///< It waits for the cameras' and the recorder's threads, which the UI thread must not.
};

}  // namespace vergence
