#include "app/jobs/batch/batch.h"
#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/cli/score_report.h"
#include "app/core/failure.h"
#include "app/evaluate/method_table.h"

namespace vergence {
namespace {

struct BatchCommand {
  InputArguments input_arguments;
  std::string folder;
  std::string format = "pfm";
  std::vector<Export> also;
  std::vector<size_t> shard = {0, 1};
  Holes holes = Holes::Fill;
  CloudFilter cloud;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool overwrite = false;
  bool skips_flicker = false;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    command.remove_option(command.get_option("--frame"));
    command.add_option("-o,--output", folder, "The folder for the maps and for scores.csv")
        ->type_name("DIR")
        ->required();
    command.add_option("--format", format, "The maps' format; by default pfm")
        ->type_name("NAME")
        ->check(CLI::IsMember({"pfm", "png", "tiff", "exr", "npy"}));
    const auto add_kinds = [this](const std::vector<std::string>& words) {
      const std::string failure =
          failure_of([&] { std::ranges::transform(words, std::back_inserter(also), further_export); });
      if (!failure.empty()) throw CLI::ValidationError("--also", failure);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--also", add_kinds,
            "More of match's exports for each frame, such as depth.png,cloud,rectified-left")
        ->type_name("KIND,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option_function<std::string>(
            "--stixels", [add_kinds](const std::string& ending) { add_kinds({"stixels." + ending}); },
            "Also write NAME.stixels.json or .csv")
        ->type_name("NAME")
        ->check(CLI::IsMember({"json", "csv"}));
    command.add_option("--shard", shard, "Do only part I, from 0, of N")
        ->type_name("I/N")
        ->delimiter('/')
        ->expected(2)
        ->allow_extra_args(false);
    command.add_flag("--overwrite", overwrite, "Replace the results of another input");
    command.add_flag("--no-flicker", skips_flicker, "Do not score a sequence's flicker, which takes time");
    add_cloud_options(command, cloud);
    add_holes_option(command, holes);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    if (shard[0] >= shard[1]) throw CLI::ValidationError("--shard", "I must be from 0 to N − 1.");
    const Settings settings = parameter_options.load();
    const BatchJob job{input_arguments.request(settings),
                       settings,
                       folder,
                       format,
                       also,
                       {shard[0], shard[1]},
                       holes,
                       overwrite,
                       cloud,
                       !skips_flicker};
    Device device(device_options);
    print_notices(notices_of(device));
    Progress progress;
    std::vector<std::string> left_out;
    const std::vector<BatchRow> rows = run_batch(
        device, job,
        {[&](const Finding& notice) {
           progress.clear();
           print_notice(notice);
         },
         [&](size_t done, size_t total) { progress.show(done, total); },
         [&](const Source& source) { left_out.assign(source.left_out.begin(), source.left_out.end()); }});
    progress.clear();

    const Path table = job.folder / job.shard.table_name();
    const auto count = [&](BatchRow::Status status) {
      return std::ranges::count(rows, status, &BatchRow::status);
    };
    const auto done = count(BatchRow::Status::Done);
    const auto skipped = count(BatchRow::Status::Skipped);
    const auto failed = count(BatchRow::Status::Failed);
    const double rate = static_cast<double>(done) / progress.seconds();
    std::vector<ScoreSheet> sheets;
    std::vector<double> flickers;
    for (const BatchRow& row : rows) {
      if (row.scores && row.status != BatchRow::Status::Failed) sheets.push_back(*row.scores);
      if (row.flicker) flickers.push_back(*row.flicker);
    }
    if (json) {
      print_json({{"done", done},
                  {"skipped", skipped},
                  {"failed", failed},
                  {"left_out", left_out},
                  {"scored", sheets.size()},
                  {"mean", sheets.empty() ? Json() : json_of(mean_of(sheets))},
                  {"flicker", flickers.empty() ? Json() : Json(cv::mean(flickers)[0])},
                  {"frames_per_second", rate},
                  {"device", device.name()},
                  {"table", table.string()}});
    } else {
      std::cout << fmt::format(
          "{} done, {} skipped, {} failed; {:.1f} frames a second on the {}. The table is {}.\n", done,
          skipped, failed, rate, device.name(), in_quotes(table));
      if (!flickers.empty())
        std::cout << fmt::format("The mean flicker is {:.2f} %.\n", cv::mean(flickers)[0]);
      if (!sheets.empty()) {
        std::cout << fmt::format("The mean of {} of {} frames:\n", sheets.size(), rows.size());
        print_scores(mean_of(sheets));
      }
    }
    if (failed > 0) throw CLI::RuntimeError(1);
  }
};

}  // namespace

void add_batch_command(CLI::App& program) {
  add_command<BatchCommand>(program, "batch",
                            "Match every pair of a folder or a video, and go on where a run stopped",
                            "batch kitti/training --preset accurate --shard 0/4 -o results");
}

}  // namespace vergence
