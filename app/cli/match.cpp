#include "app/cli/score_report.h"
#include "app/io/image_file.h"
#include "app/io/truth_lookup.h"
#include "app/render/exports.h"
#include "app/text/numbers.h"

namespace vergence {
namespace {

struct MatchCommand {
  std::vector<std::string> inputs;
  std::vector<Export> exports;
  TruthFiles truth_files;
  Holes holes = Holes::Fill;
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
    add_export("-o,--output", ExportKind::Disparity, "Disparity as .pfm, KITTI .png, .tiff, .exr or .npy")
        ->required();
    add_export("--color", ExportKind::Color, "Disparity in jet colours, as .png");
    add_export("--outliers", ExportKind::Outliers, "A .png with 255 consistent, 128 occluded, 0 mismatched");
    add_export("--confidence", ExportKind::Confidence, "Confidence from 0 to 1 as floats, or to 255 as .png");
    add_export("--error", ExportKind::ErrorPicture,
               "The error against the truth in KITTI's colours, as .png");
    add_truth_options(command, "--truth", truth_files);
    add_holes_option(command, holes);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  /// Refuses now what would otherwise fail after the matching.
  SharedTruth checked_truth(const StereoPair& pair) const {
    const PairTruth found = read_truth_of(pair, truth_files);
    print_notice(found.notice);
    check_exports(exports, input_files(pair, found.truth));
    const auto picture = std::ranges::find(exports, ExportKind::ErrorPicture, &Export::kind);
    if (picture != exports.end() && !found.truth)
      fail_to_write(picture->path, "it needs ground truth, so give --truth");
    return found.truth;
  }

  void run() const {
    const Parameters parameters = parameter_options.resolve();
    check_exports(exports, {inputs.begin(), inputs.end()});
    const SharedPair pair = read_stereo_pair(inputs[0], inputs[1]);
    const SharedTruth truth = checked_truth(*pair);
    Device device(device_options);
    const bool with_confidence = std::ranges::count(exports, ExportKind::Confidence, &Export::kind) > 0;
    const SharedResult result = Pipeline(device).match(pair, parameters, with_confidence);
    const SharedEvaluation evaluation = truth ? evaluate(result->disparity, truth, holes) : nullptr;
    write_exports(exports, *result, {}, evaluation);

    print_notice(device.notice());
    const DisparityRange range = parameters.range();
    if (json) {
      Json report = {{"device", result->device},
                     {"width", pair->size().width},
                     {"height", pair->size().height},
                     {"disparity_range", json_of(range)},
                     {"total_ms", result->total_ms}};
      if (evaluation) report.update(json_of(*evaluation));
      print_json(report);
    } else {
      std::cout << "Matched " << size_text(pair->size()) << ", disparities " << range.min << " to "
                << range.max() << ", in " << fixed_text(result->total_ms, 1) << " ms on the "
                << result->device << ".\n";
      if (evaluation) print_scores(*evaluation);
    }
  }
};

}  // namespace

void add_match_command(CLI::App& program) {
  add_command<MatchCommand>(program, "match", "Compute the disparity map of a rectified pair",
                            "match left.png right.png --disparities 96 --set sgm.p2=120 -o disparity.pfm");
}

}  // namespace vergence
