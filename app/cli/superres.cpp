#include "app/cli/clip_arguments.h"
#include "app/cli/opened_frame.h"
#include "app/cli/progress.h"
#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "app/superres/superres_file.h"

namespace vergence {
namespace {

struct SuperresCommand {
  ClipArguments clip;
  std::string output;
  std::string format = "png";
  int bits = 8;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    clip.add_to(command, true);
    command.add_option("-o,--output", output, "A .png or .pfm file; with --reference all, a folder")
        ->type_name("FILE")
        ->required();
    command.add_option("--bits", bits, "Of a PNG; by default 8")
        ->type_name("8|16")
        ->check(CLI::IsMember({8, 16}).description(""));
    command.add_option("--format", format, "Of the files in a folder; by default png")
        ->type_name("png|pfm")
        ->check(CLI::IsMember({"png", "pfm"}).description(""));
    add_device_options(command, device_options);
  }

  void resolve_one(SuperResolver& resolver, const SuperresRequest& request) const {
    check_superres_format(output);
    check_outputs({output}, files_read_for(request));
    const SharedSuperres result = resolver.resolve(request);
    write_file(output, encode_superres(output, *result, bits));
    print_notices(result->notices);
    if (json) {
      print_json({{"device", result->device},
                  {"width", result->image.cols},
                  {"height", result->image.rows},
                  {"reference", request.reference},
                  {"frames_used", result->frames_used},
                  {"energies", result->energies},
                  {"motion_ms", result->motion_ms},
                  {"solve_ms", result->solve_ms},
                  {"total_ms", result->motion_ms + result->solve_ms}});
      return;
    }
    const size_t used = result->frames_used.size();
    std::cout << "Rebuilt frame " << request.reference << " at " << size_text(result->image.size())
              << " from " << used << (used == 1 ? " frame" : " frames") << " in "
              << fixed_text(result->motion_ms + result->solve_ms, 0) << " ms on the " << result->device
              << ".\n";
  }

  void resolve_all(SuperResolver& resolver, SuperresRequest request, const Device& device) const {
    std::vector<Path> targets;
    for (size_t index = 0; index < request.source->size(); ++index)
      targets.push_back(Path(output) / (request.source->describe(index).name + "." + format));
    std::error_code error;
    std::filesystem::create_directories(output, error);
    if (error) fail_to_write(output, error);
    check_outputs(targets, files_read_for(request));

    Progress progress;
    for (request.reference = 0; request.reference < targets.size(); ++request.reference) {
      const Path& target = targets[request.reference];
      const SharedSuperres result = resolver.resolve(request);
      write_file(target, encode_superres(target, *result, bits));
      for (const std::string& notice : result->notices)
        progress.say("Frame " + std::to_string(request.reference) + ": " + notice);
      progress.show(request.reference + 1, targets.size());
    }
    if (json) {
      print_json(
          {{"device", device.name()}, {"done", targets.size()}, {"total_ms", 1000 * progress.seconds()}});
    } else {
      std::cout << "Wrote " << targets.size() << " frames to " << in_quotes(output) << ".\n";
    }
  }

  void run() const {
    const SuperresRequest request = clip.request_for(clip.open());
    Device device(device_options);
    SuperResolver resolver(device);
    if (clip.reference == "all") {
      resolve_all(resolver, request, device);
    } else {
      resolve_one(resolver, request);
    }
    print_notice(device.notice());
  }
};

}  // namespace

void add_superres_command(CLI::App& program) {
  add_command<SuperresCommand>(program, "superres", "Rebuild a sharper frame from those around it",
                               "superres clip.avi --scale 4 --reference 20 -o sharp.png");
}

}  // namespace vergence
