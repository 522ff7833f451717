#include "app/jobs/record.h"

#include <csignal>

#include "app/cli/commands.h"
#include "app/cli/options.h"

namespace vergence {
namespace {

std::atomic<bool> recording_is_stopped = false;

struct RecordCommand {
  RecordJob job;
  std::string folder;
  std::string layout = "auto";
  bool json = false;

  void add_to(CLI::App& command) {
    command
        .add_option("source", job.cameras.addresses,
                    "A device or a URL with both views, or one for each camera")
        ->type_name("SOURCE")
        ->expected(1, 2)
        ->required();
    command.add_option("-o,--output", folder, "A new or empty folder")->type_name("FOLDER")->required();
    command.add_option("--frames", job.frames, "Stop after this many pairs")
        ->type_name("N")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    const auto is_time = CLI::Range(0.001, 1e9).description("");
    command.add_option("--seconds", job.seconds, "Stop this long after the first pair")
        ->type_name("N")
        ->check(is_time);
    command.add_option("--wait", job.patience, "Stop when no pair has come for this long; by default 10")
        ->type_name("SECONDS")
        ->check(is_time);

    command
        .add_option("--layout", layout,
                    "How one source holds both views: side-by-side, cross-eyed or top-bottom")
        ->type_name("LAYOUT");
    CameraMode& mode = job.cameras.mode;
    command.add_option("--size", mode.size, "The size to ask a device for")->type_name("WxH");
    command.add_option("--rate", mode.rate, "The frames a second to ask a device for")->type_name("N");
    command.add_option("--pixel-format", mode.pixel_format, "The format to ask a device for, such as MJPG")
        ->type_name("NAME");
  }

  void run() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { recording_is_stopped = true; });
    job.folder = folder;
    job.cameras.packing = live_packing(layout);
    const Recorder::Tally tally = record(
        job, [] { return recording_is_stopped.load(); }, print_notice);
    if (tally.frames > 0 && json) print_json({{"frames", tally.frames}, {"dropped", tally.dropped}});
    if (tally.frames > 0 && !json) std::cout << tally.text(folder) << '\n';
    if (!tally.failure.empty()) throw Error(tally.failure, tally.remedies);
  }
};

}  // namespace

void add_record_command(CLI::App& program) {
  add_command<RecordCommand>(program, "record", "Record pairs from a camera or a stream, without loss",
                             "record /dev/video0 --size 1280x480 --seconds 20 -o boards");
}

}  // namespace vergence
