#include "app/jobs/batch/journal.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include "app/jobs/batch/digest.h"
#include "app/jobs/batch/merge.h"
#include "app/source/truth_lookup.h"

namespace vergence {
namespace {

constexpr std::string_view kJournalName = "done.jsonl";

std::string state_of_file(const Path& file) {
  std::error_code error;
  return std::to_string(std::filesystem::file_size(file, error)) + " " +
         std::to_string(std::filesystem::last_write_time(file, error).time_since_epoch().count()) + "\n";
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

Journal::Journal(const BatchJob& job, std::string run_id)
    : job_(job),
      run_id_(std::move(run_id)),
      own_folder_(job.folder / ".vergence" / ("batch" + job.shard.suffix())) {
  std::error_code error;
  make_folder(own_folder_);
  // Every shard's lines count, so that the work can go on under another split.
  for (const auto& shard : std::filesystem::directory_iterator(own_folder_.parent_path()))
    read_lines(shard.path() / kJournalName);
  for (const auto& leftover : std::filesystem::directory_iterator(own_folder_)) {
    if (leftover.path().filename() != kJournalName) std::filesystem::remove(leftover, error);
  }
  lines_.open(own_folder_ / kJournalName, std::ios::app);
  // The newline ends a line that a kill cut short.
  if (!(lines_ << '\n' << std::flush)) fail_to_write(job.folder, "no file can be written in it");
}

void Journal::read_lines(const Path& file) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    try {
      const auto entry = nlohmann::json::parse(line);
      BatchRow row{.status = BatchRow::Status::Skipped,
                   .range = {entry.at("min"), entry.at("count")},
                   .match_ms = entry.at("ms"),
                   .shift = entry.at("shift")};
      for (const auto& name : entry.at("files"))
        written_.insert(job_.folder / Path(name.get<std::string>()).filename());
      for (const Region& region : kRegions) {
        if (!entry.contains(region.key)) continue;
        if (!row.scores) row.scores.emplace();
        (*row.scores).*region.scores = scores_from(entry[region.key]);
      }
      rows_by_stamp_[entry.at("stamp")] = row;
    } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): that frame is made again.
    }
  }
}

void Journal::remove_earlier_results(const std::vector<Path>& spared) {
  std::set<Path> in_use;
  for (const Path& file : spared) in_use.insert(with_links_followed(file));
  std::error_code ignored;
  for (const Path& file : written_) {
    if (!in_use.contains(with_links_followed(file))) std::filesystem::remove(file, ignored);
  }
  for (const auto& entry : std::filesystem::directory_iterator(job_.folder)) {
    if (shard_of_table(entry.path()) || entry.path().filename() == Shard().table_name())
      std::filesystem::remove(entry, ignored);
  }
}

std::string Journal::stamp_of(const FrameInfo& info) const {
  std::string state = run_id_ + "\n" + info.name + "\n";
  for (const Export& file : job_.outputs_of(info.name)) state += state_of_file(file.path);
  for (const Path& file : info.files) state += state_of_file(file);
  for (const Path& file : truth_files_beside(info.files)) state += state_of_file(file);
  for (const Path& file : info.calibration) state += state_of_file(file);
  return digest_of(state);
}

std::optional<BatchRow> Journal::finished_row(const FrameInfo& info) const {
  if (rows_by_stamp_.empty()) return std::nullopt;
  const auto found = rows_by_stamp_.find(stamp_of(info));
  return found == rows_by_stamp_.end() ? std::nullopt : std::optional(found->second);
}

void Journal::finish(const FrameInfo& info, const BatchRow& row, const std::vector<std::string>& outputs) {
  std::vector<Path> targets;
  std::ranges::transform(job_.outputs_of(info.name), std::back_inserter(targets), &Export::path);
  for (size_t i = 0; i < targets.size(); ++i) {
    const Path staged = own_folder_ / targets[i].filename();
    write_temporary(staged, targets[i], outputs[i]);
    std::error_code error;
    std::filesystem::rename(staged, targets[i], error);
    if (error) fail_to_write(targets[i], error);
  }

  nlohmann::json entry = {{"stamp", stamp_of(info)},
                          {"min", row.range.min},
                          {"count", row.range.count},
                          {"ms", row.match_ms},
                          {"shift", row.shift}};
  for (const Path& target : targets) entry["files"].push_back(target.filename().string());
  for (const Region& region : kRegions) {
    const std::optional<Scores> scores = row.scores.value_or(ScoreSheet()).*region.scores;
    if (!scores) continue;
    entry[region.key]["pixels"] = scores->pixels;
    for (const Metric& metric : kMetrics) entry[region.key][metric.key] = (*scores).*metric.value;
  }
  const std::scoped_lock lock(mutex_);
  lines_ << entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n' << std::flush;
}

}  // namespace vergence
