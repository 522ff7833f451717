#include "app/source/live/recorder.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/core/failure.h"
#include "app/io/files.h"
#include "app/io/image_file.h"
#include "gpu/runtime/device.h"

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
  for (int i = 0; i < std::clamp(usable_threads(), 2, 16); ++i)
    writers_.emplace_back([this] { write_until_finished(); });
}

void Recorder::add(const LivePair& pair) {
  const StoredViews& views = pair.views;
  constexpr size_t kMostWaitingBytes = size_t{256} << 20;
  const std::scoped_lock lock(mutex_);
  if (is_finishing_ || tally_.frames == most_frames_ || !tally_.failure.empty()) return;
  tally_.dropped += pair.lost;
  if (views.left.empty()) return;
  if (waiting_ * 2 * views.left.total() * views.left.elemSize() > kMostWaitingBytes) {
    ++tally_.dropped;
    return;
  }
  queue_.emplace_back(tally_.frames + tally_.dropped, views);
  changed_.notify_all();
  ++tally_.frames;
  ++waiting_;
}

Recorder::Tally Recorder::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

Recorder::Tally Recorder::finish() {
  std::unique_lock lock(mutex_);
  is_finishing_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return waiting_ == 0; });
  return tally_;
}

void Recorder::write_until_finished() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_finishing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const std::pair<size_t, StoredViews> next = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    const std::string failure = failure_of([&] { write(next.first, next.second); });
    lock.lock();
    if (!failure.empty()) {
      tally_.failure = failure;
      --tally_.frames;
    }
    --waiting_;
    changed_.notify_all();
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
