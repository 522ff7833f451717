#include "app/input/read_ahead.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace vergence {

struct ReadAhead::Tasks {
  tbb::task_arena arena;
  tbb::task_group group{};
};

ReadAhead::ReadAhead(SharedInput input, int threads)
    : input_(std::move(input)),
      tasks_(new Tasks{
          tbb::task_arena(std::min(usable_threads(), input_->source()->reads_in_order ? 2 : 1 + threads))}) {}

ReadAhead::~ReadAhead() {
  frames_.clear();
  tasks_->arena.execute([this] { tasks_->group.wait(); });
}

Frame ReadAhead::get(size_t index, std::vector<size_t> upcoming) {
  // With no second thread, the tasks would only pile up.
  if (usable_threads() == 1) return input_->frame(index);
  upcoming.insert(upcoming.begin(), index);
  std::erase_if(frames_, [&](const auto& entry) { return std::ranges::count(upcoming, entry.first) == 0; });
  for (const size_t wanted : upcoming) {
    auto& frame = frames_[wanted];
    if (frame) continue;
    frame = std::make_shared<std::shared_future<Frame>>(
        std::async(std::launch::deferred, &Input::frame, input_, wanted));
    const auto decode = [unless_dropped = std::weak_ptr(frame)] {
      if (const auto kept = unless_dropped.lock()) kept->wait();
    };
    tasks_->arena.execute([&] { tasks_->group.run(decode); });
  }
  return frames_[index]->get();
}

}  // namespace vergence
