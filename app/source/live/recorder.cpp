#include "app/source/live/recorder.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "app/core/failure.h"
#include "app/io/files.h"
#include "app/io/image_file.h"

namespace vergence {
namespace {

/// Pairs that wait too long are lost, so writing them comes before matching.
tbb::task_arena& recording_arena() {
  static tbb::task_arena arena(tbb::task_arena::automatic, 0, tbb::task_arena::priority::high);
  return arena;
}

}  // namespace

std::string Recorder::Tally::text(const Path& folder) const {
  return fmt::format("Recorded {} pair{} in {}{}.", frames, frames == 1 ? "" : "s", in_quotes(folder),
                     dropped > 0 ? fmt::format(", and dropped {}", dropped) : "");
}

Recorder::Recorder(Path folder, size_t most_frames) : folder_(std::move(folder)), most_frames_(most_frames) {
  std::error_code error;
  if (std::filesystem::exists(folder_, error) &&
      !(is_existing_folder(folder_) && std::filesystem::is_empty(folder_, error)))
    fail_to_write(folder_, "a recording needs a new or an empty folder");
}

void Recorder::add(const StoredViews& views) {
  constexpr size_t kMostWaitingBytes = size_t{256} << 20;
  const std::scoped_lock lock(mutex_);
  if (is_finishing_ || tally_.frames == most_frames_ || !tally_.failure.empty()) return;
  if (waiting_ * 2 * views.left.total() * views.left.elemSize() > kMostWaitingBytes) {
    ++tally_.dropped;
    return;
  }
  recording_arena().enqueue(
      [this, number = tally_.frames + tally_.dropped, views] { write_and_count(number, views); });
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
  written_.wait(lock, [this] { return waiting_ == 0; });
  return tally_;
}

void Recorder::write_and_count(size_t number, const StoredViews& views) {
  const std::string failure = failure_of([&] { write(number, views); });
  const std::scoped_lock lock(mutex_);
  if (!failure.empty()) {
    tally_.failure = failure;
    --tally_.frames;
  }
  --waiting_;
  written_.notify_all();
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
