#include "app/cli/commands.h"
#include "app/io/image_file.h"
#include "app/render/exports.h"
#include "app/text/numbers.h"

namespace vergence {
namespace {

struct MatchCommand {
  std::vector<std::string> inputs;
  std::vector<Export> exports;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    const auto add_export = [&](const std::string& name, ExportKind kind, const std::string& help) {
      const auto remember = [this, kind](const std::string& path) { exports.push_back({kind, path}); };
      return command.add_option_function<std::string>(name, remember, help)->type_name("FILE");
    };
    command.add_option("input", inputs, "The left and the right image")
        ->type_name("FILE")
        ->expected(2)
        ->required();
    add_export("-o,--output", ExportKind::Disparity, "Disparity as .pfm or KITTI .png")->required();
    add_export("--color", ExportKind::Color, "Disparity in jet colours, as .png");
    add_export("--outliers", ExportKind::Outliers, "A .png with 255 consistent, 128 occluded, 0 mismatched");
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    const Parameters parameters = parameter_options.resolve();
    check_exports(exports, {inputs.begin(), inputs.end()});
    const SharedPair pair = read_stereo_pair(inputs[0], inputs[1]);
    Device device(device_options);
    const SharedResult result = Pipeline(device).match(pair, parameters);
    write_exports(exports, *result);

    print_notice(device.notice());
    const DisparityRange range = parameters.range();
    if (json) {
      print_json({{"device", result->device},
                  {"width", pair->size().width},
                  {"height", pair->size().height},
                  {"disparity_range", json_of(range)},
                  {"total_ms", result->total_ms}});
    } else {
      std::cout << "Matched " << size_text(pair->size()) << ", disparities " << range.min << " to "
                << range.max() << ", in " << fixed_text(result->total_ms, 1) << " ms on the "
                << result->device << ".\n";
    }
  }
};

}  // namespace

void add_match_command(CLI::App& program) {
  add_command<MatchCommand>(program, "match", "Compute the disparity map of a rectified pair",
                            "match left.png right.png --disparities 96 --set sgm.p2=120 -o disparity.pfm");
}

}  // namespace vergence
