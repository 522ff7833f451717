#include "app/jobs/benchmark.h"

#include <fmt/format.h>
#include <chrono>
#include <deque>
#include <map>
#include <opencv2/imgproc.hpp>

#include "app/core/failure.h"
#include "app/core/image_size.h"
#include "app/external/opencv_matcher.h"
#include "app/jobs/rig_matcher.h"
#include "app/params/presets.h"
#include "app/pipeline/matchers/matchers.h"
#include "app/stages/transfer.h"
#include "app/synthetic/street.h"

namespace vergence {
namespace {

const std::array<std::string, 6> kSequenceStages = {"match",          stages::kMotion,  stages::kTemporal,
                                                    stages::kFlicker, stages::kStixels, stages::kObjects};

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

int warm_up_runs(int runs) {
  return 1 + runs / 5;
}

double median_wall_ms(int runs, const std::function<void()>& work) {
  std::vector<double> times;
  for (int run = -warm_up_runs(runs); run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    if (run >= 0) times.push_back(elapsed.count());
  }
  return median_of(times);
}

/// The lanes finish their frames in bursts, so each time is that of a whole number of bursts.
double time_stream(Device& device, RigMatcher& matcher, int runs,
                   const std::function<RigMatcher::Request()>& next) {
  const int frames_at_a_time = device.is_cuda() ? 24 : 1;
  FramesInFlight in_flight(device.options());
  std::deque<RigMatcher::Submitted> waiting;
  const auto take_frames = [&] {
    for (int frame = 0; frame < frames_at_a_time; ++frame) {
      while (waiting.size() < kFramesInFlight) waiting.push_back(matcher.submit(next(), &in_flight));
      matcher.receive(std::move(waiting.front()));
      waiting.pop_front();
    }
  };
  return median_wall_ms(runs, take_frames) / frames_at_a_time;
}

MatchBenchmark benchmark_stages(Device& device, const SharedPair& pair, const Parameters& parameters,
                                int runs, Extras extras, const OpenFrame* raw = nullptr) {
  Pipeline pipeline(device, SIZE_MAX);
  const bool needs_strips = pipeline.match(pair, parameters)->strips > 1;
  const auto time_once = [&] {
    if (needs_strips && !extras.stixels) {
      const SharedResult result = pipeline.match(pair, parameters);
      Pipeline::Timing timing{result->total_ms, result->stages};
      std::erase_if(timing.stages,
                    [](const StageTime& stage) { return stage.name.starts_with(stages::kUpload); });
      return timing;
    }
    return extras.stixels ? pipeline.time_stixels(*pair, parameters)
                          : pipeline.time_without_cache(*pair, parameters);
  };
  for (int run = 0; run < warm_up_runs(runs); ++run) time_once();
  std::vector<Pipeline::Timing> timings(runs);
  for (Pipeline::Timing& timing : timings) timing = time_once();

  const auto median_over_runs = [&](const auto& time_of) {
    std::vector<double> times(timings.size());
    std::ranges::transform(timings, times.begin(), time_of);
    return median_of(times);
  };
  MatchBenchmark result;
  result.total_ms = median_over_runs([](const Pipeline::Timing& timing) { return timing.total_ms; });
  result.stages = timings.front().stages;
  for (size_t i = 0; i < result.stages.size(); ++i) {
    result.stages[i].milliseconds =
        median_over_runs([&](const Pipeline::Timing& timing) { return timing.stages[i].milliseconds; });
  }
  // The views start as a camera or a decoder leaves them, in ordinary memory, and as a program brings them.
  const SharedPair stored = raw != nullptr ? raw->input->source()->read(raw->index) : pair;
  const std::array views = {stored->left.as_stored(), stored->right.as_stored()};
  InputOptions options{.corrections = {.check = false, .vertical = pair->is_vertical, .bayer = Bayer::Off}};
  if (pair->geometry) options.camera = {{}, 1, pair->geometry->focal_px, pair->geometry->baseline_m};
  if (raw != nullptr) {
    options = {raw->input->options().camera, raw->input->options().corrections};
    if (options.camera.calibration.empty())
      options.camera.calibration = raw->input->source()->describe(raw->index).calibration;
    extras.depth = true;
  }
  pipeline.clear_cache();
  SequencePipeline stream(device);
  RigMatcher matcher(device, stream);
  const auto next = [&] {
    return RigMatcher::Request{
        uploaded_pair(device, views), {parameters, RangePolicy::Fixed}, options, extras};
  };
  result.with_transfers_ms = median_wall_ms(runs, [&] { matcher.match(next()); });
  result.peak_mib = static_cast<double>(device.memory().peak_bytes()) / (1 << 20);
  result.stream_ms = needs_strips ? result.with_transfers_ms : time_stream(device, matcher, runs, next);
  return result;
}

}  // namespace

MatchBenchmark benchmark_match(Device& device, const SharedPair& pair, const Parameters& parameters, int runs,
                               const OpenFrame* raw) {
  return benchmark_stages(device, pair, parameters, runs, {}, raw);
}

MatchBenchmark benchmark_stixels(Device& device, const SharedPair& pair, const Parameters& parameters,
                                 int runs) {
  return benchmark_stages(device, pair, parameters, runs, {.stixels = true});
}

std::vector<StageTime> benchmark_sequence(Device& device, const std::vector<SharedPair>& pairs,
                                          const Parameters& parameters, int runs) {
  SequencePipeline pipeline(device);
  std::map<std::string, std::vector<double>> times;
  const auto settling = static_cast<int>(earlier_frames_needed(parameters, {.obstacles = true}));
  const auto turn = static_cast<int>(pairs.size()) - 1;
  for (int run = 0; run < settling + runs; ++run) {
    // The frames go back and forth, so that there is no cut.
    const SharedPair& pair = pairs[turn - std::abs(run % (2 * turn) - turn)];
    const SharedResult result = pipeline.match_next(
        {pair}, {parameters, RangePolicy::Fixed, {.stixels = true, .flicker = true, .obstacles = true}});
    if (run < settling) continue;
    std::map<std::string, double> sums;
    for (const StageTime& stage : result->stages) {
      if (stage.name.starts_with(stages::kUpload)) continue;
      const bool is_own = std::ranges::count(kSequenceStages, stage.name) > 0;
      sums[stage.name == stages::kGround ? stages::kStixels
           : is_own                      ? stage.name
                                         : kSequenceStages[0]] += stage.milliseconds;
    }
    for (const std::string& name : kSequenceStages) times[name].push_back(sums[name]);
  }
  std::vector<StageTime> medians;
  medians.reserve(kSequenceStages.size());
  for (const std::string& name : kSequenceStages) medians.push_back({name, median_of(times[name])});
  return medians;
}

std::optional<double> benchmark_opencv_sgbm(const StereoPair& pair, DisparityRange range, int threads,
                                            int runs) {
  const StereoPair rows = along_rows(pair);
  std::optional<OpenCvMatcher> matcher;
  if (fault_of(
          [&] { matcher.emplace(rows.left, rows.right, preset_named("opencv-sgbm").parameters(range)); }))
    return std::nullopt;
  cv::setNumThreads(threads);
  return median_wall_ms(runs, [&] { matcher.value().compute(); });
}

void check_benchmark_size(cv::Size size) {
  const std::string problem = size_problem(size.width, size.height);
  if (!problem.empty()) throw Error(fmt::format("Cannot make up an input of this size: {}.", problem));
}

SharedPair make_benchmark_street(cv::Size size, int frame) {
  check_benchmark_size(size);
  const StreetFrame street = render_street(size, street_boxes(frame), frame);
  StereoPair pair = *make_stereo_pair(street.left, street.right);
  pair.geometry = street_geometry(size);
  return std::make_shared<const StereoPair>(pair);
}

SharedPair make_benchmark_pair(cv::Size size, DisparityRange range) {
  check_benchmark_size(size);
  cv::RNG random(1);
  cv::Mat1b right(size);
  random.fill(right, cv::RNG::UNIFORM, 0, 256);
  cv::GaussianBlur(right, right, {3, 3}, 0);

  constexpr int kTiles = 6;
  cv::Mat1i disparities(kTiles, kTiles);
  random.fill(disparities, cv::RNG::UNIFORM, range.min, range.min + divide_up(range.count, 2));
  cv::Mat1b left(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int match = x - disparities(y * kTiles / size.height, x * kTiles / size.width);
      left(y, x) =
          cv::saturate_cast<uint8_t>(right(y, clamp_index(match, size.width)) + random.uniform(-4, 5));
    }
  }
  return make_stereo_pair(left, right);
}

}  // namespace vergence
