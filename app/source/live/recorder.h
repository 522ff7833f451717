#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "app/source/live/picture_pairer.h"

namespace vergence {

/// Writes pairs as PNG into left/ and right/ of a folder, in the background. Any thread may use it.
class Recorder {
 public:
  struct Tally {
    size_t frames = 0;   ///< Those that are written, or wait to be.
    size_t dropped = 0;  ///< Those that were lost, or came while too many waited. Their numbers are left out.
    std::string failure{};  ///< Why it has stopped writing.
    Remedies remedies{};    ///< They answer the failure.

    /// A sentence that says how many pairs are in the folder, and how many were dropped.
    std::string text(const Path& folder) const;
  };

  /// It takes no more than `most_frames`. Throws Error if the folder holds anything already.
  explicit Recorder(Path folder, size_t most_frames = SIZE_MAX);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { finish(); }

  /// It never waits for the disk.
  void add(const LivePair& pair);
  Tally tally() const;
  /// Writes what is waiting, and takes no more.
  Tally finish();

 private:
  void write_until_finished();
  void write(size_t number, const StoredViews& views) const;

  Path folder_;
  size_t most_frames_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<size_t, StoredViews>> queue_;
  size_t waiting_ = 0;  ///< Those in the queue, and those that are being written.
  Tally tally_;
  bool is_finishing_ = false;
  /// oneTBB has a worker fewer than there are cores, which on two of them would halve the rate.
  std::vector<std::jthread> writers_;
};

}  // namespace vergence
