#include "ui/model/device_thread.h"

#include <QDeadlineTimer>

#include "ui/model/text.h"

namespace vergence {

DeviceThread::DeviceThread(DeviceOptions options) : options_(std::move(options)) {
  options_.shared_usage = std::make_shared<std::atomic<size_t>>(0);
  // A GPU takes a moment to wake, which it can spend while the pair is read.
  jobs_.start([this](const LatestJob::Ticket&) {
    device();
    return Worker::Delivery();
  });
}

Device& DeviceThread::device() {
  if (device_) return *device_;
  device_ = std::make_unique<Device>(options_);
  QMetaObject::invokeMethod(
      this, [this, notice = to_qt(device_->notice())] { emit device_opened(notice); }, Qt::QueuedConnection);
  return *device_;
}

void DeviceThread::make_room() {
  if (options_.memory_limit == 0) return;
  jobs_.worker().run_and_wait([&] {
    cache_.reset();
    device().memory().release_idle();
  });
}

size_t DeviceThread::held_bytes() {
  size_t bytes = 0;
  jobs_.worker().run_and_wait([&] { bytes = device_ ? device_->memory().held_bytes() : 0; });
  return bytes;
}

std::function<bool()> after_grace_period(std::function<bool()> should_stop) {
  constexpr std::chrono::milliseconds kGracePeriod(200);
  return [grace = QDeadlineTimer(kGracePeriod), should_stop = std::move(should_stop)] {
    return should_stop() && grace.hasExpired();
  };
}

}  // namespace vergence
