#include "app/cli/score_report.h"
#include "app/export/exports.h"
#include "app/io/image_file.h"
#include "app/render/error_picture.h"

namespace vergence {
namespace {

struct EvalCommand {
  std::string result;
  DisparityEncoding encoding;
  TruthFiles truth;
  Holes holes = Holes::Fill;
  std::string error_picture;
  bool json = false;

  void add_to(CLI::App& command) {
    command.add_option("result", result, "A disparity map from any tool")->type_name("FILE")->required();
    add_truth_options(command, "truth", truth)->required();
    add_encoding_options(command, "the result", encoding);
    add_holes_option(command, holes);
    command.add_option("--error", error_picture, "The error in KITTI's colours, as .png")->type_name("FILE");
  }

  void run() const {
    std::vector<Path> inputs = truth.paths();
    inputs.emplace_back(result);
    if (!error_picture.empty()) check_exports({{&exports::kErrorPicture, error_picture}}, inputs);
    const cv::Mat1f disparity = read_disparity(result, encoding);
    const SharedEvaluation evaluation = evaluate(disparity, read_truth(truth, disparity.size()), holes);
    if (!error_picture.empty())
      write_file(error_picture, encode_image(error_picture, render_error(*evaluation)));
    if (json) {
      print_json(json_of(*evaluation));
    } else {
      print_scores(*evaluation);
    }
  }
};

}  // namespace

void add_eval_command(CLI::App& program) {
  add_command<EvalCommand>(program, "eval", "Score a disparity map against ground truth",
                           "eval disparity.pfm disp0GT.pfm --mask mask0nocc.png --error error.png");
}

}  // namespace vergence
