#include "ui/tune/device_job.h"

#include "app/core/failure.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {

DeviceJob::DeviceJob(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {}

DeviceJob::~DeviceJob() {
  worker_.drop_waiting();
  if (run_) run_->is_cancelled = true;
}

void DeviceJob::start(Work work) {
  if (run_) run_->is_cancelled = true;
  run_ = std::make_shared<Run>();
  worker_.post_latest([this, work = std::move(work), options = workbench_.device_options(), run = run_] {
    QString failure;
    try {
      perform(work, options, run);
    } catch (const std::exception& error) {
      failure = to_qt(failure_text(error));
    }
    return [this, run, failure] {
      if (run != run_) return;
      run_.reset();
      emit changed();
      if (!failure.isEmpty()) emit workbench_.failed(failure);
    };
  });
  emit changed();
}

void DeviceJob::perform(const Work& work, const DeviceOptions& options, const std::shared_ptr<Run>& run) {
  Device device(options);
  device.set_cancel_check([&run] { return run->is_cancelled.load(); });
  const auto deliver = [&](Worker::Delivery delivery) {
    const auto if_wanted = [this, run, delivery = std::move(delivery)] {
      if (run == run_) delivery();
    };
    QMetaObject::invokeMethod(&worker_, if_wanted, Qt::QueuedConnection);
  };
  work({device, run->stop, deliver});
}

void DeviceJob::cancel() {
  if (!run_) return;
  std::exchange(run_, nullptr)->is_cancelled = true;
  emit changed();
}

void DeviceJob::stop() {
  if (!run_) return;
  run_->stop = true;
  emit changed();
}

}  // namespace vergence
