#include "app/cli/commands.h"
#include "app/io/image_file.h"

namespace vergence {
namespace {

struct ConvertCommand {
  std::string input;
  std::string output;
  DisparityEncoding encoding;
  bool json = false;

  void add_to(CLI::App& command) {
    command.add_option("in", input, "A disparity map")->type_name("FILE")->required();
    command.add_option("out", output, "The same as .pfm, KITTI .png, .tiff, .exr or .npy")
        ->type_name("FILE")
        ->required();
    add_encoding_options(command, "the input", encoding);
  }

  void run() const {
    check_disparity_extension(output);
    check_outputs({output}, {input});
    const cv::Mat1f disparity = read_disparity(input, encoding);
    write_file(output, encode_disparity(output, disparity));
    if (json) {
      print_json({{"width", disparity.cols}, {"height", disparity.rows}});
    } else {
      std::cout << "Wrote " << in_quotes(output) << ", " << size_text(disparity.size()) << ".\n";
    }
  }
};

}  // namespace

void add_convert_command(CLI::App& program) {
  add_command<ConvertCommand>(program, "convert", "Convert a disparity map to another format",
                              "convert disp1.png truth.pfm --scale 3");
}

}  // namespace vergence
