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
  Journal(const BatchJob& job, std::string run_id);

  /// Removes the maps and tables that earlier runs wrote into the folder, so that they cannot pass for this
  /// run's.
  void remove_earlier_results(const std::vector<Path>& spared);

  /// The frame's row, if its outputs are there as they were written, from these inputs and settings.
  std::optional<BatchRow> finished_row(const FrameInfo& info) const;

  /// Puts the outputs in place, then notes them. Several threads may do so at once.
  void finish(const FrameInfo& info, const BatchRow& row, const std::vector<std::string>& outputs);

 private:
  void read_lines(const Path& file);
  std::string stamp_of(const FrameInfo& info) const;

  const BatchJob& job_;
  std::string run_id_;
  std::set<Path> written_;
  Path own_folder_;
  std::map<std::string, BatchRow> rows_by_stamp_;
  std::mutex mutex_;
  std::ofstream lines_;
};

}  // namespace vergence
