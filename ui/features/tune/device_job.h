#pragma once

#include <atomic>

#include "gpu/runtime/device.h"
#include "ui/work/latest_job.h"

namespace vergence {

class Workbench;

/// Runs long work on a worker and a device of its own, so that the sliders stay live. A failure goes to the
/// banner. Once it is cancelled, nothing more is heard of it.
class DeviceJob : public QObject {
  Q_OBJECT

 public:
  struct Context {
    Device& device;
    const std::atomic<bool>& stop;
    /// Runs a function on the UI thread. The order of the calls is kept.
    std::function<void(Worker::Delivery)> deliver;
  };
  using Work = std::function<void(const Context&)>;

  DeviceJob(Workbench& workbench, QObject* parent);

  /// Starts the work, and cancels any that is running.
  void start(Work work);
  void cancel();
  /// Asks the work to end with what it has.
  void stop();

  bool is_running() const { return stop_ != nullptr; }
  bool is_stopping() const { return stop_ && *stop_; }

 signals:
  void changed();

 private:
  Workbench& workbench_;
  std::shared_ptr<std::atomic<bool>> stop_;  ///< The running job's request to stop, or null if none runs.
  LatestJob job_;
};

}  // namespace vergence
