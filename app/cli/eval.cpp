#include "app/cli/score_report.h"
#include "app/export/exports.h"
#include "app/io/image_file.h"
#include "app/jobs/score_maps.h"
#include "app/render/error_picture.h"

namespace vergence {
namespace {

Json json_of_method(const MethodTable& table, const MethodScores& method) {
  const std::vector<std::string> missing = table.scenes_missing_from(method);
  Json report = {{"name", method.name},
                 {"frames", table.scenes.size() - missing.size()},
                 {"missing", missing.size()},
                 {"missing_frames", missing}};
  report.update(json_of(method.mean()));
  for (size_t i = 0; i < table.scenes.size(); ++i) {
    if (const std::optional<ScoreSheet>& sheet = method.scenes[i])
      report["scenes"][table.scenes[i]] = json_of(*sheet);
  }
  return report;
}

struct EvalCommand {
  std::vector<std::string> inputs;
  DisparityEncoding encoding;
  TruthFiles truth;
  Holes holes = Holes::Fill;
  std::string error_picture;
  std::string table_file;
  std::string score;
  bool json = false;

  void add_to(CLI::App& command) {
    command
        .add_option("inputs", inputs,
                    "A map from any tool and its truth; or folders of maps, and then their data set")
        ->type_name("RESULT... TRUTH")
        ->expected(2, CLI::detail::expected_max_vector_size)
        ->required();
    // The truth is the last of the inputs.
    command.remove_option(add_truth_options(command, "truth", truth));
    add_encoding_options(command, "the result", encoding);
    add_holes_option(command, holes);
    command.add_option("--error", error_picture, "The error in KITTI's colours, as .png")->type_name("FILE");
    command.add_option("--table", table_file, "For folders, the methods by scene as .csv, .md or .tex")
        ->type_name("FILE");
    std::vector<std::string> keys(kMetrics.size());
    std::ranges::transform(kMetrics, keys.begin(), &Metric::key);
    command.add_option("--score", score, "The table's score; by default d1 for sparse truth, and else bad_1")
        ->type_name("NAME")
        ->check(CLI::IsMember(keys));
  }

  void run() {
    if (is_existing_folder(inputs.front())) return run_on_folders();
    if (inputs.size() > 2 || !table_file.empty() || !score.empty())
      throw CLI::ValidationError("Several results, --table and --score need folders of maps and a data set.");
    truth.disparity = inputs.back();
    std::vector<Path> read = truth.paths();
    read.emplace_back(inputs.front());
    if (!error_picture.empty()) check_exports({{&exports::kErrorPicture, error_picture}}, read);
    const SharedEvaluation evaluation = score_map(inputs.front(), encoding, truth, holes, print_notice);
    if (!error_picture.empty())
      write_file(error_picture, encode_image(error_picture, render_error(*evaluation)));
    if (json) return print_json(json_of(*evaluation));
    print_scores(*evaluation);
  }

  void run_on_folders() const {
    if (!error_picture.empty() || !truth.mask.empty())
      throw CLI::ValidationError("--error and --mask are for one map, and not for folders.");
    const auto [table, metric] = score_folders({{inputs.begin(), inputs.end() - 1},
                                                inputs.back(),
                                                encoding,
                                                truth.encoding,
                                                holes,
                                                table_file,
                                                score},
                                               print_notice);
    Json methods = Json::array();
    for (const MethodScores& method : table.methods) methods.push_back(json_of_method(table, method));
    if (json) return print_json({{"methods", methods}, {"holes", name_of(holes)}, {"score", metric->key}});
    for (const MethodScores& method : table.methods) {
      std::cout << fmt::format("'{}', the mean of {} of {} frames:\n", method.name,
                               table.scenes.size() - table.scenes_missing_from(method).size(),
                               table.scenes.size());
      print_scores(method.mean());
    }
  }
};

}  // namespace

void add_eval_command(CLI::App& program) {
  add_command<EvalCommand>(program, "eval", "Score a disparity map, or folders of them, against ground truth",
                           "eval disparity.pfm disp0GT.pfm --mask mask0nocc.png --error error.png\n"
                           "  vergence-cli eval ours/ theirs/ kitti/training --table results.tex");
}

}  // namespace vergence
