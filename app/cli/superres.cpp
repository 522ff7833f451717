#include "app/cli/clip_arguments.h"
#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "app/core/image_size.h"
#include "app/jobs/clip_loop.h"
#include "app/params/parameter_json.h"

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
    command
        .add_option("-o,--output", output,
                    "A .png or .pfm file; with --reference all, an .mp4 or .avi, or a folder")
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

  void print_frame(const ClipOutcome& outcome) const {
    if (!outcome.result) throw Error(outcome.failure);
    const SharedSuperres& result = outcome.result;
    print_notices(result->notices);
    if (json) {
      Json chosen = Json::object();
      for (const Parameter& parameter : parameter_table()) {
        if (result->request.parameters.is_automatic(parameter))
          chosen[parameter.key] = json_of(parameter.domain, result->chosen.value(parameter));
      }
      print_json({{"device", result->device},
                  {"width", result->image.cols},
                  {"height", result->image.rows},
                  {"reference", outcome.index},
                  {"frames_used", result->frames_used},
                  {"chosen", chosen},
                  {"energies", result->energies},
                  {"motion_ms", result->motion_ms},
                  {"solve_ms", result->solve_ms},
                  {"total_ms", result->motion_ms + result->solve_ms}});
      return;
    }
    if (const std::string chosen = chosen_text(*result); !chosen.empty()) print_notice({"chosen", chosen});
    const size_t used = result->frames_used.size();
    std::cout << fmt::format("Rebuilt frame {} at {} from {} {} in {:.0f} ms on the {}.\n", outcome.index,
                             size_text(result->image.size()), used, used == 1 ? "frame" : "frames",
                             result->motion_ms + result->solve_ms, result->device);
  }

  void run() const {
    const SuperresRequest request = clip.request_for(clip.open());
    Device device(device_options);
    print_notices(notices_of(device));
    SuperResolver resolver(device);
    const auto resolve = [&](const SuperresRequest& frame) { return resolver.resolve(frame); };
    ClipExport job{.target = output,
                   .bits = bits,
                   .extension = "." + format,
                   .settings_file = clip.parameter_options.load().file};
    if (clip.reference != "all")
      return export_clip(job, request, resolve, [this](const ClipOutcome& outcome) { print_frame(outcome); });

    const size_t frames = request.source->size();
    size_t done = 0;
    Progress progress;
    job.range = {0, frames - 1};
    export_clip(job, request, resolve, [&](const ClipOutcome& outcome) {
      if (outcome.result) ++done;
      progress.clear();
      Findings notices = {{"frame_skipped", outcome.failure, Severity::Error}};
      if (outcome.result) notices = outcome.result->notices;
      for (Finding& notice : notices) {
        notice.message = fmt::format("Frame {}: {}", outcome.index, notice.message);
        print_notice(notice);
      }
      progress.show(outcome.index + 1, frames);
    });
    progress.clear();
    if (json) {
      print_json({{"device", device.name()},
                  {"done", done},
                  {"failed", frames - done},
                  {"total_ms", 1000 * progress.seconds()}});
    } else {
      std::cout << fmt::format("Wrote {} of {} frames to {}.\n", done, frames, in_quotes(output));
    }
    if (done < frames) throw CLI::RuntimeError(1);
  }
};

}  // namespace

void add_superres_command(CLI::App& program) {
  add_command<SuperresCommand>(program, "superres", "Rebuild a sharper frame from those around it",
                               "superres clip.avi --scale 4 --reference 20 -o sharp.png");
}

}  // namespace vergence
