#pragma once

#include <condition_variable>

#include "app/source/decoding_source.h"

namespace vergence {

/// Writes pairs as PNG into left/ and right/ of a folder, in the background. Any thread may use it.
class Recorder {
 public:
  struct Tally {
    size_t frames = 0;      ///< Those that are written, or wait to be.
    size_t dropped = 0;     ///< Those that came while too many were waiting. Their numbers are left out.
    std::string failure{};  ///< Why it has stopped writing.

    /// A sentence that says how many pairs are in the folder, and how many were dropped.
    std::string text(const Path& folder) const;
  };

  /// It takes no more than `most_frames`. Throws Error if the folder holds anything already.
  explicit Recorder(Path folder, size_t most_frames = SIZE_MAX);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { finish(); }

  /// It never waits for the disk.
  void add(const StoredViews& views);
  Tally tally() const;
  /// Writes what is waiting, and takes no more.
  Tally finish();

 private:
  void write_and_count(size_t number, const StoredViews& views);
  void write(size_t number, const StoredViews& views) const;

  Path folder_;
  size_t most_frames_;
  mutable std::mutex mutex_;
  std::condition_variable written_;
  size_t waiting_ = 0;
  Tally tally_;
  bool is_finishing_ = false;
};

}  // namespace vergence
