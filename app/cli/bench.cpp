#include <iomanip>

#include "app/cli/opened_frame.h"
#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "app/jobs/benchmark.h"
#include "app/synthetic/street.h"
#include "gpu/runtime/error.h"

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

  SharedPair made_up_pair(DisparityRange range) const {
    const std::string problem = size_problem(size[0], size[1]);
    if (!problem.empty()) throw Error("Cannot make a pair of this size: " + problem + ".");
    const cv::Size wanted(size[0], size[1]);
    if (!OfStixels) return make_benchmark_pair(wanted, range);
    const StreetFrame street = render_street(wanted, street_boxes(0));
    StereoPair pair = *make_stereo_pair(street.left, street.right);
    pair.geometry = street_geometry(wanted);
    return std::make_shared<const StereoPair>(pair);
  }

  void run() const {
    // Times are compared between pairs, so the range follows the scene only when asked to.
    Parameters parameters = parameter_options.resolve();
    SharedPair pair;
    if (input_arguments.paths.empty()) {
      pair = made_up_pair(parameters.range());
    } else {
      const OpenedFrame opened = open_frame(input_arguments, parameter_options);
      pair = opened.frame.pair;
      if (parameter_options.wants_automatic_range()) parameters = opened.parameters;
    }
    Device device(device_options);
    const MatchBenchmark result =
        (OfStixels ? benchmark_stixels : benchmark_match)(device, pair, parameters, runs);
    const std::optional<double> opencv_ms =
        OfStixels ? std::nullopt : benchmark_opencv_sgbm(*pair, parameters.range(), device.threads(), runs);

    print_notice(device.notice());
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
                  {"stages", stages},
                  {"peak_mib", result.peak_mib},
                  {"opencv_sgbm_ms", opencv_ms ? Json(*opencv_ms) : Json()}});
      return;
    }
    std::cout << device.name() << ", " << size_text(pair->size()) << ", " << parameters.range().count
              << " disparities, " << fixed_text(result.peak_mib, 0) << " MiB at most\n";
    for (const StageTime& stage : result.stages) print_time("  " + stage.name, stage.milliseconds);
    print_time("total", result.total_ms);
    print_time(OfStixels ? "with matching and transfers" : "with both transfers", result.with_transfers_ms);
    if (opencv_ms) print_time("OpenCV SGBM, " + std::to_string(device.threads()) + " threads", *opencv_ms);
  }
};

}  // namespace

void add_benchmark_options(CLI::App& command, std::vector<int>& size, int& runs) {
  command
      .add_option("--size", size,
                  "Make up an input of this size; by default " + std::to_string(size[0]) + "x" +
                      std::to_string(size[1]))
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
  std::cout << std::left << std::setw(28) << name << std::right << std::setw(10)
            << fixed_text(milliseconds, 3) << " ms\n";
}

void add_bench_command(CLI::App& program) {
  CLI::App* bench = program.add_subcommand("bench", "Time the stages");
  bench->require_subcommand(1);
  add_command<BenchCommand<false>>(*bench, "match", "Time stereo matching, beside OpenCV's SGBM",
                                   "bench match --size 1920x1080 --disparities 256");
  add_command<BenchCommand<true>>(*bench, "stixels", "Time the ground fit and the stixels",
                                  "bench stixels --set stixels.ground=given");
  add_bench_superres_command(*bench);
  bench->footer("Example:\n  vergence-cli bench match --size 1920x1080 --disparities 256");
}

}  // namespace vergence
