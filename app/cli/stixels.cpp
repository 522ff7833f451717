#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/core/numbers.h"
#include "app/jobs/match.h"
#include "app/stixels/stixel_json.h"

namespace vergence {
namespace {

std::string ground_text(const StixelWorld& world) {
  const std::optional<GroundPose> pose = world.pose();
  if (!pose) return "";
  if (!world.is_calibrated) return fmt::format(" The ground is rolled by {}°.", fixed_text(pose->roll, 1));
  return fmt::format(" The camera is {:.2f} m above the ground, pitched by {}° and rolled by {}°.",
                     pose->height, fixed_text(pose->pitch, 1), fixed_text(pose->roll, 1));
}

struct StixelsCommand {
  InputArguments input_arguments;
  std::vector<Export> files;
  std::string disparity_file;
  DisparityEncoding encoding;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, false);
    add_export_options(command, true, files);
    command.add_option("--disparity", disparity_file, "Start from this map; INPUT is then optional")
        ->type_name("FILE");
    add_encoding_options(command, "that map", encoding);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    if (input_arguments.given.paths.empty() && disparity_file.empty())
      throw CLI::RequiredError("INPUT or --disparity");
    const Settings settings = parameter_options.load();
    const MatchJob job{input_arguments.request(settings), settings, files};
    const auto [result, evaluation, notices] =
        disparity_file.empty() ? run_match(device_options, job)
                               : run_stixels_of_map(device_options, job, disparity_file, encoding);
    const StixelWorld& world = *result->stixels;
    print_notices(notices);
    const auto objects = std::ranges::count(world.stixels, StixelClass::Object, &Stixel::kind);
    if (json) {
      print_json({{"device", result->device},
                  {"objects", objects},
                  {"ground", json_of_ground(world)},
                  {"total_ms", result->total_ms}});
    } else {
      std::cout << "Found " << objects << " object stixels." << ground_text(world) << '\n';
    }
  }
};

}  // namespace

void add_stixels_command(CLI::App& program) {
  add_command<StixelsCommand>(
      program, "stixels", "Find the ground and the obstacles on it",
      "stixels left.png right.png --calib calib.txt -o stixels.json --overlay stixels.png");
}

}  // namespace vergence
