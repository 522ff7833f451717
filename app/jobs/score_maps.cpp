#include "app/jobs/score_maps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/core/failure.h"
#include "app/jobs/frame_loop.h"
#include "app/source/map_folder.h"
#include "app/tune/objective.h"

namespace vergence {
namespace {

SharedEvaluation score_stored_map(const Path& file, const DisparityEncoding& encoding,
                                  const SharedTruth& truth, Holes holes, const FindingListener& say) {
  const cv::Mat1f stored = read_disparity(file, encoding);
  const cv::Mat1f map =
      fitted_to(stored, truth->disparity.size(), file, "the truth " + in_quotes(truth->files.disparity));
  if (map.size() != stored.size())
    say({"map_scaled",
         "A map that is smaller than the truth is scaled up to it, so its errors are in the truth's "
         "pixels."});
  return evaluate(map, truth, holes);
}

/// A method is named by its folder, unless that leaves two alike.
std::vector<MethodScores> methods_of(const std::vector<Path>& folders) {
  const auto short_name = [](const Path& folder) { return absolute_path(folder).filename().string(); };
  std::vector<MethodScores> methods;
  methods.reserve(folders.size());
  for (const Path& folder : folders) {
    const bool is_unique = std::ranges::count(folders, short_name(folder), short_name) == 1;
    methods.push_back({is_unique ? short_name(folder) : folder.string(), {}});
  }
  return methods;
}

void check_table_output(const Path& table, const Source& source) {
  if (table.empty()) return;
  check_table_format(table);
  check_outputs({table}, files_of(source));
}

std::optional<ScoreSheet> score_frame(const Frame& frame, const MapsByFrame& maps, const FolderScoring& job,
                                      const FindingListener& say) {
  std::optional<ScoreSheet> sheet;
  if (!maps.contains(frame.name)) return sheet;
  const std::optional<Finding> fault = fault_of([&] {
    sheet = score_stored_map(map_of_frame(maps, frame.name), job.map_encoding, frame.truth, job.holes, say)
                ->scores;
  });
  if (fault) say(*fault);
  return sheet;
}

void report_missing_maps(const MethodTable& table, const FolderScoring& job, const FindingListener& say) {
  for (size_t i = 0; i < table.methods.size(); ++i) {
    const std::vector<std::string> missing = table.scenes_missing_from(table.methods[i]);
    if (missing.size() == table.scenes.size())
      fail_to_read(job.folders[i], fmt::format("it has no usable map with a frame's name, such as '{}.pfm'",
                                               missing.front()));
    if (missing.empty()) continue;
    say({"maps_missing",
         fmt::format("The mean of '{}' lacks {} of {} frames: {}.", table.methods[i].name, missing.size(),
                     table.scenes.size(), fmt::join(missing, ", ")),
         Severity::Warning});
  }
}

}  // namespace

SharedEvaluation score_map(const Path& map, const DisparityEncoding& encoding, const TruthFiles& truth,
                           Holes holes, const FindingListener& say) {
  // A batch's NAME.KIND.EXT is sure to be what it says, and any other name is only a hint.
  if (names_another_kind(map.stem().extension()))
    fail_to_read(
        map,
        "its name says that it holds no disparities, so give the disparity map, or rename it if it is one");
  if (names_another_kind(map.stem())) {
    say({"map_of_another_kind",
         fmt::format("By its name, {} holds no disparities. If so, these scores mean nothing.",
                     in_quotes(map)),
         Severity::Warning});
  }
  return score_stored_map(map, encoding, read_truth(truth, std::nullopt), holes, say);
}

ScoredFolders score_folders(const FolderScoring& job, const FindingListener& say) {
  const FindingListener say_once = without_repeats(say);
  const InputOptions as_stored{.corrections = {.rectify = Rectify::Off, .check = false},
                               .truth = {.encoding = job.truth_encoding}};
  FrameLoop loop{open_input({.paths = {job.data_set}, .options = as_stored}), {}, {}};
  loop.settings.range_policy = RangePolicy::Fixed;
  loop.indices = frames_between(0, loop.input->size() - 1);
  const Source& source = *loop.input->source();
  std::ranges::for_each(source.notices, say_once);
  check_table_output(job.table_file, source);
  std::vector<MapsByFrame> maps(job.folders.size());
  std::ranges::transform(job.folders, maps.begin(),
                         [&](const Path& folder) { return find_maps(folder, source); });

  MethodTable table{{}, methods_of(job.folders)};
  std::string score = job.score;
  std::vector<std::string> without_truth;
  loop.report = [&](const FrameOutcome& outcome) {
    if (!outcome.failure.empty()) say_once(outcome.skipped(""));
    if (outcome.frame) std::ranges::for_each(outcome.frame->all_notices(), say_once);
    if (!outcome.frame || !outcome.frame->truth)
      return without_truth.push_back(source.describe(outcome.index).name);
    if (score.empty()) score = usual_score({{*outcome.frame, {}, {}}});
    table.scenes.push_back(outcome.frame->name);
    for (size_t i = 0; i < maps.size(); ++i)
      table.methods[i].scenes.push_back(score_frame(*outcome.frame, maps[i], job, say_once));
  };
  for_each_frame(loop);

  if (table.scenes.empty())
    fail_to_read(job.data_set, "none of its frames has ground truth that can be used");
  if (!without_truth.empty())
    say({"frames_left_out",
         fmt::format("These frames have no usable ground truth, and are left out: {}.",
                     fmt::join(without_truth, ", ")),
         Severity::Warning});
  report_missing_maps(table, job, say);
  const Metric& metric = *std::ranges::find(kMetrics, score, &Metric::key);
  if (!job.table_file.empty()) write_file(job.table_file, encode_method_table(job.table_file, table, metric));
  return {table, &metric};
}

}  // namespace vergence
