#include "app/jobs/odometry.h"

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/jobs/device_notices.h"

namespace vergence {
namespace {

struct OdometryCommand {
  InputArguments input_arguments;
  std::string poses;
  std::string format = "kitti";
  std::string cloud;
  double voxel_m = 0;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    command.remove_option(command.get_option("--frame"));
    command.add_option("-o,--output", poses, "The left camera's poses, a line for each frame")
        ->type_name("FILE")
        ->required();
    command.add_option("--format", format, "The poses' format; by default kitti")
        ->type_name("NAME")
        ->check(CLI::IsMember(std::vector<std::string>(kPoseFormatNames.begin(), kPoseFormatNames.end())));
    CLI::Option* scene =
        command.add_option("--cloud", cloud, "All frames as one cloud, without what moves, as .ply")
            ->type_name("FILE");
    command.add_option("--voxel", voxel_m, "The spacing of its points; by default a fifth of the baseline")
        ->type_name("METRES")
        ->check(CLI::Range(1e-5, 1e3).description(""))
        ->needs(scene);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    const Settings settings = parameter_options.load();
    const OdometryJob job{input_arguments.request(settings),
                          settings,
                          poses,
                          format == "tum" ? PoseFormat::Tum : PoseFormat::Kitti,
                          cloud,
                          voxel_m > 0 ? std::optional(voxel_m) : std::nullopt};
    Device device(device_options);
    print_notices(notices_of(device));
    Progress progress;
    const auto say = [&](const Finding& notice) {
      progress.clear();
      print_notice(notice);
    };
    const Trajectory path =
        run_odometry(device, job, say, [&](size_t done, size_t total) { progress.show(done, total); });
    progress.clear();
    const std::vector<size_t> lost = path.lost_frames();
    if (json) {
      print_json({{"frames", path.poses().size()},
                  {"lost", lost.size()},
                  {"lost_frames", lost},
                  {"length_m", path.length_m()},
                  {"device", device.name()}});
    } else {
      std::cout << fmt::format("The camera moved {:.2f} m in {} frames, of which {} were lost.\n",
                               path.length_m(), path.poses().size(), lost.size());
    }
  }
};

}  // namespace

void add_odometry_command(CLI::App& program) {
  add_command<OdometryCommand>(program, "odometry", "Follow the camera through a sequence",
                               "odometry drive/ -o poses.txt --cloud scene.ply");
}

}  // namespace vergence
