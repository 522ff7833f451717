#include "ui/features/tune/device_job.h"

#include "app/core/failure.h"
#include "ui/model/text.h"
#include "ui/model/workbench.h"

namespace vergence {

DeviceJob::DeviceJob(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {}

void DeviceJob::start(Work work) {
  job_.cancel();
  stop_ = std::make_shared<std::atomic<bool>>(false);
  job_.start([this, work = std::move(work), options = workbench_.device().options(),
              stop = stop_](const LatestJob::Ticket& ticket) {
    QString failure;
    try {
      workbench_.device().make_room();
      Device device(options);
      device.set_cancel_check([&ticket] { return ticket.is_cancelled(); });
      work({device, *stop, std::bind_front(&LatestJob::Ticket::deliver, ticket)});
    } catch (const std::exception& error) {
      failure = to_qt(failure_text(error));
    }
    return [this, ticket, failure] {
      if (ticket.is_cancelled()) return;
      stop_.reset();
      emit changed();
      if (!failure.isEmpty()) emit workbench_.failed(failure);
    };
  });
  emit changed();
}

void DeviceJob::cancel() {
  job_.cancel();
  if (std::exchange(stop_, nullptr)) emit changed();
}

void DeviceJob::stop() {
  if (!stop_) return;
  *stop_ = true;
  emit changed();
}

}  // namespace vergence
