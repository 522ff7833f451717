#include "app/cli/opened_frame.h"
#include "app/core/numbers.h"
#include "app/export/exports.h"
#include "app/input/camera_setup.h"
#include "app/io/image_file.h"
#include "app/stixels/stixel_json.h"

namespace vergence {
namespace {

std::string ground_text(const StixelWorld& world) {
  const std::optional<GroundPose> pose = world.pose();
  if (!pose) return "";
  const std::string roll = "rolled by " + fixed_text(pose->roll, 1) + "°.";
  if (!world.is_calibrated) return " The ground is " + roll;
  return " The camera is " + fixed_text(pose->height, 2) + " m above the ground, pitched by " +
         fixed_text(pose->pitch, 1) + "° and " + roll;
}

struct StixelsCommand {
  InputArguments input_arguments;
  std::vector<Export> exports;
  std::string disparity_file;
  DisparityEncoding encoding;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, false);
    add_export_option(command, "-o,--output", ExportKind::Stixels, exports, "The stixels, as .json or .csv")
        ->required();
    add_export_option(command, "--overlay", ExportKind::StixelOverlay, exports,
                      "The stixels over the left image, as .png");
    command.add_option("--disparity", disparity_file, "Start from this map; INPUT is then optional")
        ->type_name("FILE");
    add_encoding_options(command, "that map", encoding);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  /// Without images, the map stands in for them.
  SharedPair pair_for(const cv::Mat1f& disparity, std::vector<std::string>& notices) const {
    if (!input_arguments.paths.empty()) {
      const Frame frame = open_input(input_arguments, parameter_options)->frame(input_arguments.frame);
      notices = notices_of(frame);
      return frame.pair;
    }
    const cv::Mat3b picture = colorize(disparity, ColorMap::Grey, automatic_range(disparity));
    StereoPair pair = *make_stereo_pair(picture, picture);
    const CameraSetup camera = set_up_camera(
        pair, {}, {.camera = input_arguments.options.camera, .corrections = {.rectify = Rectify::Off}});
    pair.geometry = camera.geometry;
    pair.other_files = camera.files;
    notices = camera.notices;
    return std::make_shared<const StereoPair>(pair);
  }

  SharedResult from_map(Device& device, std::vector<std::string>& notices) const {
    const cv::Mat1f disparity = read_disparity(disparity_file, encoding);
    const SharedPair pair = pair_for(disparity, notices);
    if (pair->size() != disparity.size()) {
      fail_to_read(disparity_file,
                   "it is " + size_text(disparity.size()) + " and the images are " + size_text(pair->size()));
    }
    return Pipeline(device).find_stixels(pair, disparity, parameter_options.resolve());
  }

  SharedResult from_pair(Device& device, std::vector<std::string>& notices) const {
    const OpenedFrame opened = open_frame(input_arguments, parameter_options);
    notices = opened.notices;
    return Pipeline(device).match(opened.frame.pair, opened.parameters, {.stixels = true});
  }

  void run() const {
    if (input_arguments.paths.empty() && disparity_file.empty())
      throw CLI::RequiredError("INPUT or --disparity");
    std::vector<Path> inputs = input_arguments.paths;
    if (!disparity_file.empty()) inputs.emplace_back(disparity_file);
    check_exports(exports, inputs);
    Device device(device_options);
    std::vector<std::string> notices;
    const SharedResult result =
        disparity_file.empty() ? from_pair(device, notices) : from_map(device, notices);
    write_exports(exports, *result);

    const StixelWorld& world = *result->stixels;
    print_notices(notices);
    print_notices(world.notices);
    print_notice(device.notice());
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
