#include "app/evaluate/plane.h"

#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/jobs/match.h"

namespace vergence {
namespace {

Json json_of_plane(const PlaneReport& plane) {
  Json report = {{"rms_px", plane.rms_px},
                 {"density", plane.density},
                 {"measured", plane.measured},
                 {"disparity_px", plane.disparity_px}};
  if (const std::optional<PlaneMetres>& metres = plane.metres) {
    report.update({{"distance_m", metres->distance_m},
                   {"perpendicular_m", metres->perpendicular_m},
                   {"rms_m", metres->rms_m},
                   {"tilt_deg", metres->tilt_deg}});
  }
  return report;
}

struct PlaneCommand {
  InputArguments input_arguments;
  std::vector<int> region;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    add_region_option(command, region, "A rectangle of the result that shows one flat surface")->required();
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    const Settings settings = parameter_options.load();
    const MatchReport match = run_match(device_options, {input_arguments.request(settings), settings});
    print_notices(match.notices);
    const PlaneReport plane = measure_plane(*match.result, {region[0], region[1], region[2], region[3]});
    if (json) return print_json(json_of_plane(plane));
    for (const auto& [label, value] : plane_figures(plane))
      std::cout << fmt::format("{:<12}{}\n", label, value);
  }
};

}  // namespace

void add_plane_command(CLI::App& program) {
  add_command<PlaneCommand>(program, "plane", "Measure the distance and the noise of a flat surface",
                            "plane left.png right.png --calib rig.yaml --region 200,150,240,180");
}

}  // namespace vergence
