#pragma once

#include "app/io/files.h"
#include "app/jobs/batch/batch.h"

namespace vergence {

struct MergedTable {
  std::string csv;  ///< It equals the table of one run over all frames.
  std::vector<Path> shard_tables;
  size_t frames = 0;
  size_t failed = 0;
};

/// The shard that wrote this table. It is empty unless the name is like scores-3-of-8.csv.
std::optional<Shard> shard_of_table(const Path& table);

/// Takes the shards' tables, or the folders that hold them. Throws Error unless they are those of one whole
/// split.
MergedTable merge_shard_tables(const std::vector<Path>& paths);

}  // namespace vergence
