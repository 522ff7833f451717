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
    command.add_option("files", files, "The files of one calibration, or their folder")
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
    print_notices(found.notices);
    print_notices(open_questions(found));
    if (json) {
      print_json(report_of(found));
    } else {
      print_summary(found);
    }
  }

  static Json report_of(const Calibration& found) {
    const Geometry geometry = found.geometry.value_or(Geometry{});
    const auto if_known = [&](double value) { return found.geometry ? Json(value) : Json(); };
    return {{"format", found.format},
            {"focal_px", if_known(geometry.focal_px)},
            {"focal_y_px", if_known(geometry.focal_y_px())},
            {"baseline_m", found.is_in_metres ? if_known(geometry.baseline_m) : Json()},
            {"unitless_baseline", found.is_in_metres ? Json() : if_known(geometry.baseline_m)},
            {"doffs", if_known(geometry.doffs)},
            {"rectified", !found.is_for_raw_views()},
            {"vertical", geometry.is_vertical},
            {"exchanged", found.is_exchanged},
            {"fisheye", found.rig && found.rig->left.is_fisheye},
            {"cx", if_known(geometry.cx)},
            {"cy", if_known(geometry.cy)},
            {"states_unit", found.stated_unit.has_value()},
            {"size", found.size ? Json::array({found.size->width, found.size->height}) : Json()}};
  }

  static void print_summary(const Calibration& found) {
    const std::string_view kind = found.tables                              ? " remap tables"
                                  : found.rig && found.rig->left.is_fisheye ? " fisheye"
                                                                            : "";
    std::cout << fmt::format("{}{}, for {} images{}\n", found.format, kind,
                             found.is_for_raw_views() ? "raw" : "rectified",
                             found.size ? " of " + size_text(*found.size) : "");
    if (!found.geometry) return;
    const Geometry& geometry = *found.geometry;
    std::cout << fmt::format(
        "focal length     {:.4f} px\n"
        "principal point  {:.2f}, {:.2f}\n"
        "baseline         {:.6f}{}{}\n"
        "doffs            {:.3f} px\n",
        geometry.focal_px, geometry.cx, geometry.cy, geometry.baseline_m, found.is_in_metres ? " m" : "",
        geometry.is_vertical ? ", vertical" : "", geometry.doffs);
  }
};

}  // namespace

void add_calibration_command(CLI::App& program) {
  add_command<CalibrationCommand>(program, "calibration", "Show what is understood of a calibration",
                                  "calibration left.yaml right.yaml --size 640x480");
}

}  // namespace vergence
