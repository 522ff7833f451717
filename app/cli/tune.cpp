#include <csignal>

#include "app/cli/opened_frame.h"
#include "app/cli/progress.h"
#include "app/core/numbers.h"
#include "app/params/parameter_file.h"
#include "app/tune/tuner.h"

namespace vergence {
namespace {

std::atomic<bool> tuning_is_stopped = false;

/// The first signal keeps the best so far; a second ends the program.
void stop_tuning(int signal) {
  tuning_is_stopped = true;
  std::signal(signal, SIG_DFL);
}

std::vector<std::string> score_keys() {
  std::vector<std::string> keys = {std::string(kProxyScore)};
  for (const Metric& metric : kMetrics) keys.emplace_back(metric.key);
  return keys;
}

struct TuneCommand {
  InputArguments input_arguments;
  std::string output;
  TuneRequest settings;
  size_t most_scenes = 12;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  const CLI::App* options = nullptr;
  bool json = false;

  void add_to(CLI::App& command) {
    options = &command;
    input_arguments.add_to(command, true);
    add_truth_options(command, "--truth", input_arguments.options.truth);
    command.add_option("-o,--output", output, "The best parameters, for --preset")
        ->type_name("FILE")
        ->required();
    command.add_option("--seconds", settings.seconds, "How long to search; by default 60")
        ->type_name("N")
        ->check(CLI::Range(0.001, 1e7).description(""));
    command
        .add_option("--trials", settings.most_trials, "Stop after this many, which makes a run repeatable")
        ->type_name("N")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    command.add_option("--seed", settings.seed, "Of the search; by default 0")->type_name("N");
    command.add_option("--keys", settings.keys, "The parameters to search; by default the usual ones")
        ->type_name("KEY,…")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--score", settings.score,
                    alternatives_text(score_keys()) + "; by default what suits the truth")
        ->type_name("NAME")
        ->check(CLI::IsMember(score_keys()).description(""));
    command.add_option("--scenes", most_scenes, "The most frames to use, evenly spread; by default 12")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000).description(""));
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  TuneRequest make_request(const Input& input) const {
    TuneRequest request = settings;
    request.start = parameter_options.resolve();
    if (options->count("--frame") > 0) {
      const Frame frame = input.frame(input_arguments.frame);
      request.scenes = {{frame, input.default_range(frame).range}};
    } else {
      request.scenes = read_trial_scenes(input, most_scenes, std::nullopt, print_notice);
    }
    for (TrialScene& scene : request.scenes) {
      if (parameter_options.wants_automatic_range()) scene.range = input.automatic_range(scene.frame).range;
      scene.range = parameter_options.resolve(scene.range).range();
    }
    if (request.keys.empty()) request.keys = usual_tuning_keys(request.start);
    if (request.score.empty()) request.score = usual_score(request.scenes);
    return request;
  }

  static std::vector<Path> files_of(const TuneRequest& request) {
    std::vector<Path> files;
    for (const TrialScene& scene : request.scenes)
      std::ranges::copy(input_files(*scene.frame.pair, scene.frame.truth), std::back_inserter(files));
    return files;
  }

  static TuneState search(Device& device, const TuneRequest& request) {
    Progress progress;
    size_t improvements = 1;
    const auto report = [&](const TuneState& state) {
      if (std::exchange(improvements, state.history.size()) != state.history.size())
        progress.say("Trial " + std::to_string(state.trials) + ": " + request.score + " " +
                     fixed_text(state.after, 2));
      const double share =
          std::max(state.seconds / request.seconds, static_cast<double>(state.trials) / request.most_trials);
      progress.show(static_cast<size_t>(100 * std::min(share, 1.0)), 100);
    };
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_tuning);
    return tune(device, request, report, tuning_is_stopped);
  }

  void print_result(const TuneRequest& request, const TuneState& state) const {
    Json changed = Json::object();
    for (const Parameter& parameter : parameter_table()) {
      if (!state.best.agrees_on(parameter, request.start))
        changed[parameter.key] = json_of(parameter.domain, state.best.value(parameter));
    }
    if (json) {
      const Json held_out = state.held_out_after ? Json{{"scenes", state.held_out},
                                                        {"before", state.held_out_before.value()},
                                                        {"after", *state.held_out_after}}
                                                 : Json();
      print_json({{"score", request.score},
                  {"before", state.before},
                  {"after", state.after},
                  {"scenes", state.tuned_on},
                  {"held_out", held_out},
                  {"changed", changed},
                  {"trials", state.trials},
                  {"seconds", state.seconds}});
      return;
    }
    const auto print_scores = [&](double before, double after, size_t scenes, const std::string& which) {
      std::cout << request.score << " " << fixed_text(before, 2) << " → " << fixed_text(after, 2)
                << " on the " << scenes << (scenes == 1 ? " scene " : " scenes ") << which << '\n';
    };
    print_scores(state.before, state.after, state.tuned_on.size(), "tuned on");
    if (state.held_out_after)
      print_scores(state.held_out_before.value(), *state.held_out_after, state.held_out.size(), "held out");
    for (const auto& [key, value] : changed.items())
      std::cout << "  " << key << " " << request.start.text(parameter_named(key)) << " → "
                << state.best.text(parameter_named(key)) << '\n';
  }

  void run() const {
    const SharedInput input = open_input(input_arguments, parameter_options);
    const TuneRequest request = make_request(*input);
    check_outputs({output}, files_of(request));
    Device device(device_options);
    print_notice(device.notice());
    if (request.score == kProxyScore)
      print_notice(
          "Tuning without ground truth, on a proxy of left-right agreement, photometric error and "
          "smoothness; look at the result.");
    const TuneState state = search(device, request);

    // The range belongs to a scene, so the file has one only if the user gave it.
    Json file = Json::parse(encode_parameters(state.best, input->options().corrections));
    if (!parameter_options.gives_range()) {
      file.erase(keys::kRangeMin.name);
      file.erase(keys::kRangeCount.name);
    }
    write_file(output, file.dump(2) + "\n");
    print_result(request, state);
  }
};

}  // namespace

void add_tune_command(CLI::App& program) {
  add_command<TuneCommand>(program, "tune", "Search for better parameters",
                           "tune scenes/ --seconds 60 -o tuned.json");
}

}  // namespace vergence
