#include "app/jobs/batch/merge.h"

#include <cstdio>
#include <map>

#include <fmt/format.h>
#include <utility>
#include "app/core/numbers.h"
#include "app/jobs/batch/batch.h"
#include "app/source/listing.h"

namespace vergence {
namespace {

std::vector<Path> shard_tables_at(const Path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) fail_to_read(path, "no such file or directory");
  if (!is_existing_folder(path)) {
    if (!shard_of_table(path)) fail_to_read(path, "a shard's table has a name like scores-3-of-8.csv");
    return {path};
  }
  std::vector<Path> tables;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    if (shard_of_table(entry.path())) tables.push_back(entry.path());
  }
  if (error) fail_to_read(path, error);
  std::ranges::sort(tables);
  return tables;
}

/// Lists the missing shards as Slurm's --array takes them, such as "2,5-7".
std::string missing_shards_text(const std::map<size_t, Path>& tables, size_t count) {
  std::string text;
  size_t next = 0;
  const auto add_gap_before = [&](size_t present) {
    if (present > next) text += (text.empty() ? "" : ",") + std::to_string(next);
    if (present > next + 1) text += "-" + std::to_string(present - 1);
    next = present + 1;
  };
  for (const auto& [index, table] : tables) add_gap_before(index);
  add_gap_before(count);
  return text;
}

std::vector<Path> tables_of_one_split(const std::vector<Path>& paths) {
  std::map<size_t, Path> tables;
  size_t count = 0;
  for (const Path& path : paths) {
    for (const Path& table : shard_tables_at(path)) {
      const Shard shard = shard_of_table(table).value_or(Shard{});
      if (count != 0 && shard.count != count) {
        throw Error(
            fmt::format("{} and {} are of different splits; remove the older tables, or name those to merge.",
                        in_quotes(tables.begin()->second), in_quotes(table)));
      }
      count = shard.count;
      const Path& known = tables.emplace(shard.index, table).first->second;
      if (with_links_followed(known) != with_links_followed(table))
        throw Error(fmt::format("{} and {} are of the same shard; give only one.", in_quotes(known),
                                in_quotes(table)));
    }
  }
  if (tables.empty())
    fail_to_read(paths.front(), "no shard has finished there, so it has no scores-I-of-N.csv");
  if (tables.size() < count) {
    throw Error(fmt::format("Of {} shards, these have not finished: {}. Run them again.", count,
                            missing_shards_text(tables, count)));
  }
  std::vector<Path> in_order;
  in_order.reserve(count);
  for (const auto& [index, table] : tables) in_order.push_back(table);
  return in_order;
}

struct CsvRecord {
  std::string line{};
  std::vector<std::string> cells{""};  ///< Their quotes have been removed.
};

/// A line ends only outside quotes, since a name may hold a line break.
std::vector<CsvRecord> read_records(const Path& table) {
  std::vector<CsvRecord> records;
  CsvRecord record;
  bool is_quoted = false;
  for (const char c : without_byte_order_mark(read_file(table)) + '\n') {
    if (!is_quoted && (c == '\n' || c == '\r')) {
      if (!record.line.empty()) records.push_back(std::exchange(record, {}));
      continue;
    }
    record.line += c;
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c == ',' && !is_quoted) {
      record.cells.emplace_back();
    } else {
      record.cells.back() += c;
    }
  }
  if (is_quoted) fail_to_read(table, "it ends within a cell");
  return records;
}

}  // namespace

std::optional<Shard> shard_of_table(const Path& table) {
  const std::string name = table.filename();
  Shard shard;
  const bool has_numbers = std::sscanf(name.c_str(), "scores-%9zu-of-%9zu", &shard.index, &shard.count) == 2;
  return has_numbers && shard.index < shard.count && name == shard.table_name() ? std::optional(shard)
                                                                                : std::nullopt;
}

MergedTable merge_shard_tables(const std::vector<Path>& paths) {
  constexpr size_t kStatusColumn = 2;
  MergedTable merged{.csv = {}, .shard_tables = tables_of_one_split(paths)};
  // Later versions add columns at the end.
  const std::string ours = encode_batch_table({});
  const std::string known_columns = ours.substr(0, ours.find(",run") + 4);
  const auto run_column = static_cast<size_t>(std::ranges::count(known_columns, ','));
  const size_t count = merged.shard_tables.size();
  std::map<size_t, std::pair<std::string, size_t>> lines_with_shards;
  std::map<std::string, Path> table_of_run;
  bool has_runs = false;
  for (size_t shard = 0; shard < count; ++shard) {
    const Path& table = merged.shard_tables[shard];
    const std::vector<CsvRecord> records = read_records(table);
    if (records.empty() || !records[0].line.starts_with(known_columns))
      fail_to_read(table, "its columns are not those that batch writes");
    merged.csv = records[0].line + '\n';
    for (size_t row = 1; row < records.size(); ++row) {
      const auto& [line, cells] = records[row];
      const auto frame = static_cast<size_t>(std::clamp(parse_number(cells[0]).value_or(0), 0.0, 1e15));
      if (cells.size() != records[0].cells.size() || cells[0] != std::to_string(frame) ||
          !lines_with_shards.try_emplace(frame, line, shard).second)
        fail_to_read(table, fmt::format("row {} is not the whole row of a frame of its own", row));
      has_runs |= frame % count != shard;
      merged.failed += cells[kStatusColumn] == "failed" ? 1 : 0;
      table_of_run.emplace(cells[run_column], table);
    }
  }
  if (table_of_run.size() > 1) {
    throw Error(
        fmt::format("{} and {} come from different runs: their input, settings or version differ. Run the "
                    "older shards again.",
                    in_quotes(table_of_run.begin()->second), in_quotes(table_of_run.rbegin()->second)));
  }
  size_t last_shard = 0;
  for (const auto& [frame, entry] : lines_with_shards) {
    if (frame != merged.frames) {
      fail_to_read(merged.shard_tables[has_runs ? last_shard : merged.frames % count],
                   fmt::format("it lacks frame {}, so run that shard again on the same input as the others",
                               merged.frames));
    }
    merged.csv += entry.first + '\n';
    last_shard = entry.second;
    ++merged.frames;
  }
  return merged;
}

}  // namespace vergence
