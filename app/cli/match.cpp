#include "app/cli/opened_frame.h"
#include "app/cli/score_report.h"
#include "app/core/numbers.h"
#include "app/export/exports.h"
#include "app/io/image_file.h"
#include "app/io/truth_lookup.h"

namespace vergence {
namespace {

struct MatchCommand {
  InputArguments input_arguments;
  std::vector<Export> exports;
  Holes holes = Holes::Fill;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    add_export_option(command, "-o,--output", ExportKind::Disparity, exports,
                      "Disparity as .pfm, KITTI .png, .tiff, .exr or .npy")
        ->required();
    add_export_option(command, "--color", ExportKind::Color, exports, "Disparity in jet colours, as .png");
    add_export_option(command, "--outliers", ExportKind::Outliers, exports,
                      "A .png with 255 consistent, 128 occluded, 0 mismatched");
    add_export_option(command, "--confidence", ExportKind::Confidence, exports,
                      "Confidence from 0 to 1 as floats, or to 255 as .png");
    add_export_option(command, "--error", ExportKind::ErrorPicture, exports,
                      "The error against the truth in KITTI's colours, as .png");
    add_export_option(command, "--depth", ExportKind::Depth, exports,
                      "Depth in metres as floats, or in millimetres as .png");
    add_export_option(command, "--cloud", ExportKind::Cloud, exports, "A coloured point cloud, as .ply");
    add_truth_options(command, "--truth", input_arguments.options.truth);
    add_holes_option(command, holes);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  /// Refuses now what would otherwise fail after the matching.
  void check_exports_for(const Frame& frame) const {
    check_exports(exports, input_files(*frame.pair, frame.truth));
    for (const auto& [kind, path] : exports) {
      if (kind == ExportKind::ErrorPicture && !frame.truth)
        fail_to_write(path, "it needs ground truth, so give --truth");
      if ((kind == ExportKind::Depth || kind == ExportKind::Cloud) && !frame.pair->geometry) {
        fail_to_write(path, "it needs a calibration, so give --calib, or --focal and --baseline");
      }
    }
  }

  void run() const {
    check_exports(exports, input_arguments.paths);
    const OpenedFrame opened = open_frame(input_arguments, parameter_options);
    check_exports_for(opened.frame);
    const Parameters& parameters = opened.parameters;
    const SharedPair& pair = opened.frame.pair;
    const SharedTruth& truth = opened.frame.truth;
    Device device(device_options);
    const bool with_confidence = std::ranges::count(exports, ExportKind::Confidence, &Export::kind) > 0;
    const SharedResult result = Pipeline(device).match(pair, parameters, {.confidence = with_confidence});
    const SharedEvaluation evaluation = truth ? evaluate(result->disparity, truth, holes) : nullptr;
    write_exports(exports, *result, {}, evaluation);

    print_notices(opened.notices);
    print_notice(device.notice());
    if (result->strips > 1)
      print_notice("The pair does not fit the memory whole, so it was matched in " +
                   std::to_string(result->strips) + " overlapping strips.");
    const DisparityRange range = parameters.range();
    if (json) {
      Json report = {{"device", result->device},      {"width", pair->size().width},
                     {"height", pair->size().height}, {"disparity_range", json_of(range)},
                     {"total_ms", result->total_ms},  {"strips", result->strips}};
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
  add_command<MatchCommand>(program, "match", "Compute the disparity map of a pair",
                            "match left.png right.png --disparities 96 --set sgm.p2=120 -o disparity.pfm");
}

}  // namespace vergence
