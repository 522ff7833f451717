#include "app/jobs/calibrate.h"

#include "app/calibrate/poses.h"
#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/progress.h"

namespace vergence {
namespace {

Json json_of_rig(const RigCalibration& calibration) {
  const BoardPairs& boards = calibration.boards;
  Json pairs = Json::array();
  for (const BoardPair& pair : boards.pairs) {
    pairs.push_back({{"name", pair.name},
                     {"error_px", pair.error_px},
                     {"left_out", pair.left_out.empty() ? Json() : Json(pair.left_out)}});
  }
  return {{"model", name_of(calibration.fit.model.kind)},
          {"focal_px", calibration.fit.rig.left.matrix(0, 0)},
          {"baseline_m", calibration.baseline_m()},
          {"pairs_used", boards.observations().size()},
          {"rms_px", calibration.fit.rms_px},
          {"row_error_px", calibration.row_error_px},
          {"swapped", calibration.views_are_swapped},
          {"lag_frames", calibration.lag_frames},
          {"coverage", 100 * covered_share(boards.observations(), boards.image)},
          {"pairs", pairs}};
}

struct CalibrateCommand {
  InputArguments input_arguments;
  std::vector<int> size;
  Board board;
  std::string model = "auto";
  std::string output;
  std::string ros_folder;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_views_to(command, true);
    command
        .add_option("--board", size,
                    "A chessboard's inner corners, or with --marker a ChArUco board's squares")
        ->type_name("COLSxROWS")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->required()
        ->check(CLI::Range(1, 100).description(""));
    command.add_option("--square", board.square_m, "The side of a square")->type_name("METRES")->required();
    command.add_option("--marker", board.marker_m, "The side of a ChArUco board's markers")
        ->type_name("METRES");
    command
        .add_option("--model", model, "The lens model; auto takes the one that best predicts left-out pairs")
        ->type_name("MODEL")
        ->check(CLI::IsMember({"auto", "pinhole", "rational", "fisheye"}));
    command.add_option("-o,--output", output, "The calibration, as .yaml, .xml or .json")->type_name("FILE");
    command.add_option("--ros", ros_folder, "Write left.yaml and right.yaml for ROS into this folder")
        ->type_name("FOLDER");
  }

  void run() const {
    if (output.empty() && ros_folder.empty()) throw CLI::RequiredError("--output or --ros");
    const OpenRequest request = input_arguments.request({});
    const SharedSource source = open_requested_source(request);
    print_notices(source->notices);
    const RigOutputs outputs{output, ros_folder};
    check_rig_outputs(outputs, *source);

    Progress progress;
    const BoardPairs boards = find_boards(raw_input_of(source, request.options.corrections),
                                          {{size[0], size[1]}, board.square_m, board.marker_m},
                                          [&](size_t done, size_t total) { progress.show(done, total); });
    progress.clear();
    const RigCalibration calibration = calibrate_rig(boards, choice_named<LensKind>(kLensKindNames, model));
    write_rig(outputs, calibration);

    print_notices(calibration.notices);
    if (json) return print_json(json_of_rig(calibration));
    std::cout << calibration.summary() << '\n';
  }
};

}  // namespace

void add_calibrate_command(CLI::App& program) {
  add_command<CalibrateCommand>(program, "calibrate", "Calibrate two cameras from pairs that show a board",
                                "calibrate boards/ --board 9x6 --square 0.025 -o rig.yaml");
}

}  // namespace vergence
