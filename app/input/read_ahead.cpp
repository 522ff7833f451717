#include "app/input/read_ahead.h"

namespace vergence {

ReadAhead::ReadAhead(SharedInput input, int threads) : input_(std::move(input)) {
  threads_.resize(input_->source()->reads_in_order ? 1 : std::max(1, threads));
  for (std::thread& thread : threads_) thread = std::thread([this] { work(); });
}

ReadAhead::~ReadAhead() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

Frame ReadAhead::get(size_t index, const std::vector<size_t>& upcoming) {
  std::unique_lock lock(mutex_);
  order_ = upcoming;
  order_.insert(order_.begin(), index);
  std::erase_if(slots_, [this](const auto& slot) { return std::ranges::count(order_, slot.first) == 0; });
  for (const size_t wanted : order_) {
    Slot& slot = slots_[wanted];
    if (slot.frame.valid()) continue;
    slot.task = std::packaged_task<Frame()>([this, wanted] { return input_->frame(wanted); });
    slot.frame = slot.task.get_future();
  }
  const std::shared_future<Frame> frame = slots_[index].frame;
  lock.unlock();
  wake_.notify_all();
  return frame.get();
}

void ReadAhead::work() {
  const auto is_waiting = [this](size_t index) { return slots_[index].task.valid(); };
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return closing_ || std::ranges::any_of(order_, is_waiting); });
    if (closing_) return;
    std::packaged_task<Frame()> task = std::move(slots_[*std::ranges::find_if(order_, is_waiting)].task);
    lock.unlock();
    task();
  }
}

}  // namespace vergence
