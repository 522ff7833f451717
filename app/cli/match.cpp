#include "app/jobs/match.h"
#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/score_report.h"
#include "app/core/image_size.h"

namespace vergence {
namespace {

struct MatchCommand {
  InputArguments input_arguments;
  std::vector<Export> files;
  Holes holes = Holes::Fill;
  CloudFilter cloud;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    add_export_options(command, false, files);
    add_cloud_options(command, cloud);
    add_truth_options(command, "--truth", input_arguments.given.options.truth);
    add_holes_option(command, holes);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    const Settings settings = parameter_options.load();
    const auto [result, evaluation, notices] =
        run_match(device_options, {input_arguments.request(settings), settings, files, holes, cloud});
    print_notices(notices);

    const cv::Size size = result->pair->size();
    const DisparityRange range = result->range;
    if (json) {
      Json report = {{"device", result->device},
                     {"width", size.width},
                     {"height", size.height},
                     {"disparity_range", json_of(range)},
                     {"total_ms", result->total_ms},
                     {"strips", result->strips},
                     {"shift", result->pair->corrections.shift}};
      if (evaluation) report.update(json_of(*evaluation));
      print_json(report);
    } else {
      std::cout << fmt::format("Matched {}, disparities {} to {}, in {:.1f} ms on the {}.\n", size_text(size),
                               range.min, range.max(), result->total_ms, result->device);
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
