#pragma once

#include "app/jobs/batch/batch.h"

namespace vergence {

/// An advisory lock on a file, which ends with the object or with the process.
class FileLock {
 public:
  explicit FileLock(const Path& file);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Takes the operations of flock(2). It is false only if another process holds the lock, so that a file
  /// system without locks can still be used.
  bool take(int operation) const;

 private:
  int descriptor_;
};

/// Ties a batch's folder to one input, and keeps every other run out of it while this one lasts. The shards
/// of one run share it. Its record, .vergence/run.json, says how the results were made.
class FolderClaim {
 public:
  /// `maps` are the files that the whole run would write. Throws Error if the folder belongs to another input
  /// or is in use.
  FolderClaim(const BatchJob& job, const std::vector<Path>& maps);

  /// Two runs have the same id if they have the same input, settings and version.
  const std::string& run_id() const { return run_id_; }

 private:
  FileLock run_lock_;
  FileLock shard_lock_;
  std::string run_id_;
};

}  // namespace vergence
