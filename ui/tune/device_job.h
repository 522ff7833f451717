#pragma once

#include <atomic>

#include "gpu/runtime/device.h"
#include "ui/model/worker.h"

namespace vergence {

class Workbench;

/// Long work on a thread and a device of its own, so that the sliders stay live. A failure goes to the
/// banner. Once it is cancelled, nothing more is heard of it.
class DeviceJob : public QObject {
  Q_OBJECT

 public:
  struct Context {
    Device& device;
    const std::atomic<bool>& stop;
    std::function<void(Worker::Delivery)> deliver;  ///< To the UI thread, in order.
  };
  using Work = std::function<void(const Context&)>;

  DeviceJob(Workbench& workbench, QObject* parent);
  ~DeviceJob() override;

  /// Cancels the work that is running.
  void start(Work work);
  void cancel();
  /// Asks the work to end with what it has.
  void stop();

  bool is_running() const { return run_ != nullptr; }
  bool is_stopping() const { return run_ && run_->stop; }

 signals:
  void changed();

 private:
  struct Run {
    std::atomic<bool> stop = false;
    std::atomic<bool> is_cancelled = false;
  };

  void perform(const Work& work, const DeviceOptions& options, const std::shared_ptr<Run>& run);

  Workbench& workbench_;
  std::shared_ptr<Run> run_;
  Worker worker_;
};

}  // namespace vergence
