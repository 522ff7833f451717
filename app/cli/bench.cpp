#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/core/image_size.h"
#include "app/jobs/benchmark.h"

namespace vergence {
namespace {

template <bool OfStixels>
struct BenchCommand {
  InputArguments input_arguments;
  std::vector<int> size = {1242, 375};
  int runs = 21;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, false);
    add_benchmark_options(command, size, runs);
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  void run() const {
    // Times are compared between pairs, so the range follows the scene only when asked to.
    const Settings settings = parameter_options.load();
    const RangePolicy policy =
        settings.range_policy == RangePolicy::Automatic ? RangePolicy::Automatic : RangePolicy::Fixed;
    Parameters parameters = settings.parameters;
    SharedPair pair;
    std::optional<OpenFrame> raw;
    if (input_arguments.given.paths.empty()) {
      pair = OfStixels ? make_benchmark_street({size[0], size[1]})
                       : make_benchmark_pair({size[0], size[1]}, parameters.range());
    } else {
      OpenRequest request = input_arguments.request(settings);
      request.options.corrections.check = false;
      const OpenFrame frame = open_frame(request, policy);
      pair = frame.pair;
      if (frame.rig->is_resampled) raw = frame;
      parameters = frame.with_own_range(parameters);
    }
    Device device(device_options);
    const MatchBenchmark result =
        OfStixels ? benchmark_stixels(device, pair, parameters, runs)
                  : benchmark_match(device, pair, parameters, runs, raw ? &*raw : nullptr);
    const std::optional<double> opencv_ms =
        OfStixels ? std::nullopt : benchmark_opencv_sgbm(*pair, parameters.range(), device.threads(), runs);

    print_notices(notices_of(device));
    if (json) {
      Json stages = Json::object();
      for (const StageTime& stage : result.stages) stages[stage.name] = stage.milliseconds;
      print_json({{"device", device.name()},
                  {"threads", device.threads()},
                  {"width", pair->size().width},
                  {"height", pair->size().height},
                  {"disparity_range", json_of(parameters.range())},
                  {"total_ms", result.total_ms},
                  {"with_transfers_ms", result.with_transfers_ms},
                  {"stream_ms", result.stream_ms},
                  {"stages", stages},
                  {"peak_mib", result.peak_mib},
                  {"opencv_sgbm_ms", opencv_ms ? Json(*opencv_ms) : Json()}});
      return;
    }
    std::cout << fmt::format("{}, {}, {} disparities, {:.0f} MiB at most\n", device.name(),
                             size_text(pair->size()), parameters.range().count, result.peak_mib);
    for (const StageTime& stage : result.stages) print_time("  " + stage.name, stage.milliseconds);
    print_time("total", result.total_ms);
    print_time(OfStixels ? "with matching and transfers" : "with both transfers", result.with_transfers_ms);
    print_time("each frame of a stream", result.stream_ms);
    if (opencv_ms) print_time(fmt::format("OpenCV SGBM, {} threads", device.threads()), *opencv_ms);
  }
};

struct BenchSequenceCommand : BenchCommand<true> {
  void run() const {
    constexpr size_t kMostFrames = 16;
    const Settings settings = parameter_options.load();
    std::vector<SharedPair> pairs;
    if (input_arguments.given.paths.empty()) {
      for (const int frame : {0, 1, 2}) pairs.push_back(make_benchmark_street({size[0], size[1]}, frame));
    } else {
      const SharedInput input = open_input(input_arguments.request(settings));
      check_frame_index(*input->source(), 1);
      while (pairs.size() < std::min(input->size(), kMostFrames))
        pairs.push_back(input->frame(pairs.size()).pair);
    }
    Device device(device_options);
    const std::vector<StageTime> times = benchmark_sequence(device, pairs, settings.parameters, runs);
    print_notices(notices_of(device));
    Json stages = Json::object();
    for (const StageTime& stage : times) {
      stages[stage.name] = stage.milliseconds;
      if (!json) print_time(stage.name, stage.milliseconds);
    }
    if (json) print_json({{"device", device.name()}, {"stages", stages}});
  }
};

}  // namespace

void add_benchmark_options(CLI::App& command, std::vector<int>& size, int& runs) {
  command
      .add_option("--size", size,
                  fmt::format("Make up an input of this size; by default {}x{}", size[0], size[1]))
      ->type_name("WxH")
      ->delimiter('x')
      ->expected(2)
      ->allow_extra_args(false)
      ->excludes("input");
  command
      .add_option("--runs", runs, "How many runs to take the median of; by default " + std::to_string(runs))
      ->type_name("N")
      ->check(CLI::Range(1, 100'000).description(""));
}

void print_time(const std::string& name, double milliseconds) {
  std::cout << fmt::format("{:<28}{:>10.3f} ms\n", name, milliseconds);
}

void add_bench_command(CLI::App& program) {
  CLI::App* bench = program.add_subcommand("bench", "Time the stages");
  bench->require_subcommand(1);
  add_command<BenchCommand<false>>(*bench, "match", "Time stereo matching, beside OpenCV's SGBM",
                                   "bench match --size 1920x1080 --disparities 256");
  add_command<BenchCommand<true>>(*bench, "stixels", "Time the ground fit and the stixels",
                                  "bench stixels --set stixels.ground=given");
  add_command<BenchSequenceCommand>(*bench, "sequence",
                                    "Time the camera's motion, the temporal filter and the objects",
                                    "bench sequence --set temporal.frames=4");
  add_bench_superres_command(*bench);
  bench->footer("Example:\n  vergence-cli bench match --size 1920x1080 --disparities 256");
}

}  // namespace vergence
