#pragma once

#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "app/jobs/batch/batch.h"

namespace vergence {

/// Remembers which frames are done, so that a run that was killed can go on. Each shard has a hidden
/// folder of its own, with a line for each finished frame and the files that are still being written.
class Journal {
 public:
  /// Removes what earlier batches made from other settings or files, so that it cannot pass for this run's.
  /// The `inputs` stay, and so does a file that has changed since. Throws Error if results would go whose
  /// frames are gone, unless the job may overwrite.
  Journal(const BatchJob& job, std::string run_id, const Source& source, const std::vector<Path>& inputs);

  /// How many files that removed.
  size_t removed() const { return removed_; }

  /// A table vouches for a finished run, so none that covers this shard's frames may outlive a kill of it.
  void remove_overlapping_tables() const;

  /// The frame's row, if its outputs are there as they were written, from these inputs and settings.
  std::optional<BatchRow> finished_row(size_t index) const;

  /// Notes the outputs, and puts them in place. Several threads may do so at once.
  void finish(const BatchRow& row, const std::vector<std::string>& outputs);

 private:
  struct Entry {
    BatchRow row;
    std::string origin;         ///< It is empty in the lines of older versions, as the digests are.
    std::vector<Path> files{};  ///< The disparity map comes first.
    std::vector<std::string> digests{};
  };

  void read_lines(const Path& file, std::set<std::string>& retired);
  void append(const std::string& line);
  void retire_stale_entries(const std::vector<Path>& inputs);
  void remove_files_of(const Entry& entry, const std::set<Path>& spared);

  /// A digest of all that a frame's results are made from.
  std::string origin_of(size_t index) const;

  const BatchJob& job_;
  const Source& source_;
  std::string run_id_;
  size_t removed_ = 0;
  Path own_folder_;
  std::map<std::string, Entry> entries_by_stamp_;
  std::mutex mutex_;
  std::ofstream lines_;
};

}  // namespace vergence
