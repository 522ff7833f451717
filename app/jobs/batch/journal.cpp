#include "app/jobs/batch/journal.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <nlohmann/json.hpp>
#include "app/core/failure.h"
#include "app/jobs/batch/digest.h"
#include "app/jobs/batch/folder_claim.h"
#include "app/jobs/batch/merge.h"
#include "app/sequence/history.h"
#include "app/source/truth_lookup.h"

namespace vergence {
namespace {

constexpr std::string_view kJournalName = "done.jsonl";

std::string state_of_file(const Path& file) {
  std::error_code error;
  return std::to_string(std::filesystem::file_size(file, error)) + " " +
         std::to_string(std::filesystem::last_write_time(file, error).time_since_epoch().count()) + "\n";
}

/// Moving a file changes neither its size nor its time, so the outputs may still be on their way.
std::string stamp_of(std::string origin, const std::vector<Path>& outputs) {
  for (const Path& file : outputs) origin += file.filename().string() + " " + state_of_file(file);
  return digest_of(origin);
}

std::vector<Path> paths_of_outputs(const BatchJob& job, const std::string& name) {
  std::vector<Path> paths;
  std::ranges::transform(job.outputs_of(name), std::back_inserter(paths), &Export::path);
  return paths;
}

/// Removes the tables that batches wrote, but for those of a split into `spared_count` shards.
void remove_batch_tables(const Path& folder, size_t spared_count) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const Path& file = entry.path();
    const Shard shard = shard_of_table(file).value_or(Shard());
    if (file.filename() != shard.table_name() || shard.count == spared_count) continue;
    std::string header;
    std::getline(std::ifstream(file), header);
    std::error_code ignored;
    if (header.starts_with("frame,name,status,")) std::filesystem::remove(file, ignored);
  }
}

/// JSON has no room for a name that is not UTF-8, so such a name is not read back as it was.
std::string as_in_journal(const std::string& name) {
  return nlohmann::json::parse(
      nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Scores scores_from(const nlohmann::json& saved) {
  Scores scores{.pixels = saved.at("pixels")};
  for (const Metric& metric : kMetrics) {
    const auto& value = saved.at(metric.key);
    scores.*metric.value = value.is_null() ? NAN : value.get<double>();
  }
  return scores;
}

}  // namespace

Journal::Journal(const BatchJob& job, std::string run_id, const Source& source,
                 const std::vector<Path>& inputs)
    : job_(job),
      source_(source),
      run_id_(std::move(run_id)),
      own_folder_(job.folder / ".vergence" / ("batch" + job.shard.suffix())) {
  std::error_code error;
  make_folder(own_folder_);
  // Shards take turns, so that the first has cleared up before any writes.
  const FileLock turn(own_folder_.parent_path() / "start.lock");
  turn.take(LOCK_EX);
  std::set<std::string> retired;
  // Every shard's lines count, so that the work can go on under another split.
  for (const auto& shard : std::filesystem::directory_iterator(own_folder_.parent_path()))
    read_lines(shard.path() / kJournalName, retired);
  for (const std::string& stamp : retired) entries_by_stamp_.erase(stamp);
  for (const auto& leftover : std::filesystem::directory_iterator(own_folder_)) {
    if (leftover.path().filename() != kJournalName) std::filesystem::remove(leftover, error);
  }
  lines_.open(own_folder_ / kJournalName, std::ios::app);
  // The newline ends a line that a kill cut short.
  append("");
  if (!entries_by_stamp_.empty()) retire_stale_entries(inputs);
}

void Journal::append(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (!(lines_ << line << '\n' << std::flush)) fail_to_write(job_.folder, "no file can be written in it");
}

void Journal::read_lines(const Path& file, std::set<std::string>& retired) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    try {
      const auto entry = nlohmann::json::parse(line);
      if (entry.contains("retired")) {
        retired.insert(entry["retired"].get<std::string>());
        continue;
      }
      BatchRow row{.status = BatchRow::Status::Skipped,
                   .range = {entry.at("min"), entry.at("count")},
                   .match_ms = entry.at("ms"),
                   .shift = entry.at("shift")};
      for (const Region& region : kRegions) {
        if (!entry.contains(region.key)) continue;
        if (!row.scores) row.scores.emplace();
        (*row.scores).*region.scores = scores_from(entry[region.key]);
      }
      if (entry.contains("flicker")) row.flicker = entry["flicker"];
      Entry read{row, entry.value("origin", ""), {}, entry.value("digests", std::vector<std::string>())};
      for (const auto& name : entry.at("files"))
        read.files.push_back(job_.folder / Path(name.get<std::string>()).filename());
      if (!read.files.empty()) entries_by_stamp_[entry.at("stamp")] = read;
    } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): that frame is made again.
    }
  }
}

void Journal::retire_stale_entries(const std::vector<Path>& inputs) {
  std::set<std::string> origins;
  std::set<std::string> names;
  for (size_t index = 0; index < source_.size(); ++index) {
    origins.insert(origin_of(index));
    names.insert(as_in_journal(source_.describe(index).name));
  }
  std::set<Path> spared;
  std::vector<std::string> stale;
  for (const auto& [stamp, entry] : entries_by_stamp_) {
    const Path& map = entry.files.front();
    if (origins.contains(entry.origin)) {
      for (const Path& file : entry.files) spared.insert(with_links_followed(file));
    } else if (job_.overwrite || names.contains(map.stem()) || !is_existing_file(map)) {
      stale.push_back(stamp);
    } else {
      // No run can make these again.
      fail_to_write(job_.folder,
                    fmt::format("it holds results of frames that are no longer in the input, such as {}, so "
                                "choose another folder",
                                in_quotes(map.filename())),
                    {{"overwrite", {}, "to remove them"}});
    }
  }
  if (stale.empty()) return;
  for (const Path& file : inputs) spared.insert(with_links_followed(file));
  remove_batch_tables(job_.folder, 0);
  for (const std::string& stamp : stale) {
    remove_files_of(entries_by_stamp_.extract(stamp).mapped(), spared);
    append(nlohmann::json{{"retired", stamp}}.dump());
  }
}

void Journal::remove_files_of(const Entry& entry, const std::set<Path>& spared) {
  for (size_t i = 0; i < entry.files.size(); ++i) {
    const Path& file = entry.files[i];
    std::error_code error;
    if (!is_regular_file(symlink_status(file, error)) || spared.contains(with_links_followed(file))) continue;
    std::string digest;
    if (i < entry.digests.size() &&
        (fault_of([&] { digest = digest_of(read_file(file)); }) || digest != entry.digests[i]))
      continue;
    removed_ += std::filesystem::remove(file, error) ? 1 : 0;
    if (error) fail_to_write(file, error);
  }
}

void Journal::remove_overlapping_tables() const {
  std::error_code ignored;
  std::filesystem::remove(job_.folder / job_.shard.table_name(), ignored);
  remove_batch_tables(job_.folder, job_.shard.count);
}

std::string Journal::origin_of(size_t index) const {
  const FrameInfo info = source_.describe(index);
  std::string state = run_id_ + "\n" + info.name + "\n";
  for (const Path& file : info.files) state += state_of_file(file);
  for (const Path& file : truth_files_beside(info.files)) state += state_of_file(file);
  for (const Path& file : info.calibration) state += state_of_file(file);
  const size_t earlier =
      source_.is_sequence ? earlier_frames_needed(job_.settings.parameters, job_.extras(source_)) : 0;
  for (size_t other = index - std::min(index, earlier); other < index; ++other) {
    for (const Path& file : source_.describe(other).files) state += state_of_file(file);
  }
  return digest_of(state);
}

std::optional<BatchRow> Journal::finished_row(size_t index) const {
  if (entries_by_stamp_.empty()) return std::nullopt;
  const auto found = entries_by_stamp_.find(
      stamp_of(origin_of(index), paths_of_outputs(job_, source_.describe(index).name)));
  return found == entries_by_stamp_.end() ? std::nullopt : std::optional(found->second.row);
}

void Journal::finish(const BatchRow& row, const std::vector<std::string>& outputs) {
  const std::vector<Path> targets = paths_of_outputs(job_, row.name);
  std::vector<Path> staged;
  for (size_t i = 0; i < targets.size(); ++i)
    write_temporary(staged.emplace_back(own_folder_ / targets[i].filename()), targets[i], outputs[i]);

  const std::string origin = origin_of(row.index);
  nlohmann::json entry = {{"stamp", stamp_of(origin, staged)}, {"origin", origin},   {"min", row.range.min},
                          {"count", row.range.count},          {"ms", row.match_ms}, {"shift", row.shift}};
  if (row.flicker) entry["flicker"] = *row.flicker;
  for (const std::string& bytes : outputs) entry["digests"].push_back(digest_of(bytes));
  for (const Path& target : targets) entry["files"].push_back(target.filename().string());
  for (const Region& region : kRegions) {
    const std::optional<Scores> scores = row.scores.value_or(ScoreSheet()).*region.scores;
    if (!scores) continue;
    entry[region.key]["pixels"] = scores->pixels;
    for (const Metric& metric : kMetrics) entry[region.key][metric.key] = (*scores).*metric.value;
  }
  // The line comes first, so that a kill leaves no file that a later batch would not know as its own.
  append(entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  for (size_t i = 0; i < targets.size(); ++i) {
    std::error_code error;
    std::filesystem::rename(staged[i], targets[i], error);
    if (error) fail_to_write(targets[i], error);
  }
}

}  // namespace vergence
