#include "app/camera/calibration.h"

#include <fmt/format.h>
#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/core/image_size.h"
#include "app/core/numbers.h"
#include "app/io/image_file.h"

namespace vergence {
namespace {

struct CalibrationCommand {
  std::vector<std::string> files;
  std::vector<int> size;
  CalibrationOptions options;
  bool json = false;

  void add_to(CLI::App& command) {
    command.add_option("files", files, "One file, the two of a rig, or their folder")
        ->type_name("FILE")
        ->required();
    command
        .add_option("--size", size, "The size of one view, if the images are resized or the file has several")
        ->type_name("WxH")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(1, 1 << 20).description(""));
    command.add_flag("--grey", options.grey_cameras, "Take KITTI's grey cameras, 0 and 1");
    add_baseline_unit_option(command, options.metres_per_unit);
  }

  void run() {
    if (!size.empty()) options.size = cv::Size(size[0], size[1]);
    const Calibration found = read_calibration({files.begin(), files.end()}, options);
    const Geometry& geometry = found.geometry;
    print_notices(found.notices);
    if (json) {
      print_json({{"format", found.format},
                  {"focal_px", geometry.focal_px},
                  {"baseline_m", geometry.baseline_m},
                  {"doffs", geometry.doffs},
                  {"rectified", !found.rig},
                  {"cx", geometry.cx},
                  {"cy", geometry.cy},
                  {"states_unit", found.states_unit},
                  {"size", found.size ? Json::array({found.size->width, found.size->height}) : Json()}});
      return;
    }
    const bool is_in_metres = found.states_unit || options.metres_per_unit;
    std::cout << fmt::format(
        "{}, for {} images{}\n"
        "focal length     {:.4f} px\n"
        "principal point  {:.2f}, {:.2f}\n"
        "baseline         {:.6f}{}\n"
        "doffs            {:.3f} px\n",
        found.format, found.rig ? "raw" : "rectified", found.size ? " of " + size_text(*found.size) : "",
        geometry.focal_px, geometry.cx, geometry.cy, geometry.baseline_m, is_in_metres ? " m" : "",
        geometry.doffs);
  }
};

}  // namespace

void add_calibration_command(CLI::App& program) {
  add_command<CalibrationCommand>(program, "calibration", "Show what is understood of a calibration",
                                  "calibration left.yaml right.yaml --size 640x480");
}

}  // namespace vergence
