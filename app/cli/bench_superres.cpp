#include "app/cli/clip_arguments.h"
#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "app/jobs/superres_benchmark.h"

namespace vergence {
namespace {

struct BenchSuperresCommand {
  ClipArguments clip;
  std::vector<int> size = {640, 480};
  int runs = 5;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    clip.add_to(command, false);
    add_benchmark_options(command, size, runs);
    add_device_options(command, device_options);
  }

  void run() const {
    const Parameters given = clip.parameters();
    const int frames =
        given.is_automatic(keys::kSuperresRadius) ? 9 : 2 * given.integer(keys::kSuperresRadius) + 1;
    const SuperresRequest request =
        clip.request_for(clip.inputs.empty() ? make_benchmark_clip({size[0], size[1]}, frames) : clip.open());
    Device device(device_options);
    const SuperresBenchmark result = benchmark_superres(device, request, runs);
    const double iteration_ms = result.solver_ms / std::max(1, result.iterations);
    print_notices(notices_of(device));
    if (json) {
      print_json({{"device", device.name()},
                  {"threads", device.threads()},
                  {"width", result.frame_size.width},
                  {"height", result.frame_size.height},
                  {"frames", result.frames},
                  {"iterations", result.iterations},
                  {"total_ms", result.solver_ms},
                  {"iteration_ms", iteration_ms},
                  {"motion_ms", result.motion_ms},
                  {"with_transfers_ms", result.with_transfers_ms},
                  {"stages", {{"solve", result.solver_ms}}},
                  {"peak_mib", result.peak_mib}});
      return;
    }
    std::cout << fmt::format("{}, {} frames of {}, ×{}, {:.0f} MiB at most\n", device.name(), result.frames,
                             size_text(result.frame_size), request.parameters.integer(keys::kSuperresScale),
                             result.peak_mib);
    print_time("  one iteration", iteration_ms);
    print_time("total", result.solver_ms);
    print_time("with motion and transfers", result.with_transfers_ms);
  }
};

}  // namespace

void add_bench_superres_command(CLI::App& bench) {
  add_command<BenchSuperresCommand>(bench, "superres", "Time the iterations of super-resolution",
                                    "bench superres --size 640x480 --scale 4 --method btv");
}

}  // namespace vergence
