#pragma once

#include <atomic>

#include "app/pipeline/pipeline.h"
#include "ui/model/opening.h"
#include "ui/model/worker.h"

namespace vergence {

/// Runs the pipeline on the one thread that owns the device. The latest request wins.
class Matcher : public QObject {
  Q_OBJECT

 public:
  explicit Matcher(const DeviceOptions& options);
  ~Matcher() override;

  /// Replaces a request that is waiting. The one that is running goes on, so that a drag shows results.
  void request(const SharedFrame& frame, const Parameters& parameters, Extras extras);
  /// Cancels a running request that has been replaced, unless it is done in a moment.
  void cancel_outdated() { oldest_wanted_ = request_count_; }
  void cancel_all();

  /// For a thread other than the UI's, and takes turns with the requests. Throws Error or Cancelled.
  SharedResult match_and_wait(const SharedPair& pair, const Parameters& parameters, Extras extras,
                              const std::atomic<bool>& is_cancelled);

  const Worker& worker() const { return worker_; }

 signals:
  void device_opened(const QString& notice);
  void matched(const vergence::SharedFrame& frame, const vergence::SharedResult& result);

 private:
  void open_device();

  DeviceOptions options_;
  uint64_t request_count_ = 0;
  std::atomic<uint64_t> oldest_wanted_ = 0;
  std::unique_ptr<Device> device_;      // On the worker's thread only.
  std::unique_ptr<Pipeline> pipeline_;  // Likewise.
  Worker worker_;
};

}  // namespace vergence
