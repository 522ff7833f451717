#include "app/jobs/batch/batch.h"

#include <unistd.h>

#include <mutex>
#include <set>

#include "app/cli/opened_frame.h"
#include "app/cli/progress.h"
#include "app/cli/score_report.h"
#include "app/core/numbers.h"
#include "app/params/parameter_file.h"

#include "app/camera/calibration.h"

namespace vergence {
namespace {

struct BatchCommand {
  InputArguments input_arguments;
  std::string folder;
  std::string format = "pfm";
  std::string stixel_format;
  std::vector<size_t> shard = {0, 1};
  Holes holes = Holes::Fill;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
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
    command.add_option("--stixels", stixel_format, "Also write NAME.stixels.json or .csv")
        ->type_name("NAME")
        ->check(CLI::IsMember({"json", "csv"}));
    command.add_option("--shard", shard, "Do only part I, from 0, of N")
        ->type_name("I/N")
        ->delimiter('/')
        ->expected(2)
        ->allow_extra_args(false);
    add_holes_option(command, holes);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  std::string settings_text(const InputOptions& options) const {
    const CameraOptions& camera = options.camera;
    const Parameters parameters = parameter_options.resolve();
    std::string text = encode_parameters(parameters, options.corrections) + input_arguments.source.layout;
    if (parameters.applies(keys::kCostWeights) && !parameters.text(keys::kCostWeights).empty())
      text += std::to_string(std::hash<std::string>()(read_file(parameters.text(keys::kCostWeights))));
    for (const bool flag :
         {parameter_options.gives_range(), parameter_options.wants_automatic_range(), holes == Holes::Fill})
      text += flag ? '1' : '0';
    for (const std::optional<double>& number : {camera.focal_px, camera.baseline_m, camera.metres_per_unit})
      text += number ? number_text(*number) + "," : ",";
    for (const Path& path : camera.calibration) {
      if (std::filesystem::is_regular_file(path)) text += read_file(path);
      for (const Path& file : calibrations_under(path)) text += read_file(file);
    }
    return text;
  }

  void run() const {
    if (shard[0] >= shard[1]) throw CLI::ValidationError("--shard", "I must be from 0 to N − 1.");
    const SharedInput input = open_input(input_arguments, parameter_options);
    const Parameters parameters = parameter_options.resolve();
    const bool gives_range = parameter_options.gives_range();
    Device device(device_options);
    print_notices(input->source()->notices);
    print_notice(device.notice());

    Progress progress;
    std::mutex said_mutex;
    std::set<std::string> said;
    const auto parameters_for = [&](const Frame& frame) {
      std::vector<std::string> notices = notices_of(frame);
      Parameters for_frame = parameters;
      if (!gives_range) for_frame.set_range(find_range(*input, frame, parameter_options, notices));
      const std::scoped_lock lock(said_mutex);
      for (const std::string& notice : notices) {
        if (said.insert(notice).second) progress.say(notice);
      }
      return for_frame;
    };
    const BatchJob job{folder,
                       format,
                       stixel_format,
                       {shard[0], shard[1]},
                       holes,
                       parameters_for,
                       settings_text(input->options())};
    size_t finished = 0;
    const std::vector<BatchRow> rows = run_batch(input, device, job, [&](const BatchRow& row, size_t total) {
      if (!row.error.empty()) progress.say(row.name + ": " + row.error);
      progress.show(++finished, total);
    });
    const Path table = job.folder / job.shard.table_name();
    write_file(table, encode_batch_table(rows));
    report(rows, table, device.name(), progress);
  }

  void report(const std::vector<BatchRow>& rows, const Path& table, const std::string& device,
              const Progress& progress) const {
    const auto count = [&](BatchRow::Status status) {
      return std::ranges::count(rows, status, &BatchRow::status);
    };
    const auto done = count(BatchRow::Status::Done);
    const auto skipped = count(BatchRow::Status::Skipped);
    const auto failed = count(BatchRow::Status::Failed);
    const double rate = static_cast<double>(done) / progress.seconds();
    if (isatty(STDERR_FILENO) != 0) progress.say("");
    if (json) {
      print_json({{"done", done},
                  {"skipped", skipped},
                  {"failed", failed},
                  {"frames_per_second", rate},
                  {"device", device},
                  {"table", table.string()}});
    } else {
      std::cout << done << " done, " << skipped << " skipped, " << failed << " failed; "
                << fixed_text(rate, 1) << " frames a second on the " << device << ". The table is "
                << in_quotes(table) << ".\n";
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
