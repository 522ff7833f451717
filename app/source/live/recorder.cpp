#include "app/source/live/recorder.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/core/failure.h"
#include "app/io/files.h"
#include "app/io/image_file.h"

namespace vergence {

std::string Recorder::Tally::text(const Path& folder) const {
  return fmt::format("Recorded {} pair{} in {}{}.", frames, frames == 1 ? "" : "s", in_quotes(folder),
                     dropped > 0 ? fmt::format(", and dropped {}", dropped) : "");
}

Recorder::Recorder(Path folder, size_t most_frames) : folder_(std::move(folder)), most_frames_(most_frames) {
  std::error_code error;
  if (std::filesystem::exists(folder_, error) &&
      !(is_existing_folder(folder_) && std::filesystem::is_empty(folder_, error)))
    fail_to_write(folder_, "a recording needs a new or an empty folder");
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  for (unsigned i = 0; i < threads; ++i) writers_.emplace_back([this] { write_waiting_pairs(); });
}

void Recorder::add(const StoredViews& views) {
  constexpr size_t kMostWaitingBytes = size_t{256} << 20;
  const std::scoped_lock lock(mutex_);
  if (is_finishing_ || tally_.frames == most_frames_ || !tally_.failure.empty()) return;
  if (waiting_.size() * 2 * views.left.total() * views.left.elemSize() > kMostWaitingBytes) {
    ++tally_.dropped;
    return;
  }
  waiting_.emplace_back(tally_.frames++ + tally_.dropped, views);
  wake_.notify_one();
}

Recorder::Tally Recorder::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

Recorder::Tally Recorder::finish() {
  {
    const std::scoped_lock lock(mutex_);
    is_finishing_ = true;
  }
  wake_.notify_all();
  writers_.clear();
  return tally();
}

void Recorder::write_waiting_pairs() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return is_finishing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const std::pair<size_t, StoredViews> next = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    const std::string failure = failure_of([&] { write(next.first, next.second); });
    lock.lock();
    if (failure.empty()) continue;
    tally_.failure = failure;
    --tally_.frames;
  }
}

void Recorder::write(size_t number, const StoredViews& views) const {
  OutputFiles files;
  for (const auto& [side, view] : {std::pair("left", views.left), std::pair("right", views.right)}) {
    make_folder(folder_ / side);
    const Path path = folder_ / side / fmt::format("{:06}.png", number);
    files.add(path, encode_image(path, view));
  }
  files.commit();
}

}  // namespace vergence
