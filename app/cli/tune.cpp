#include <csignal>
#include "app/source/truth_lookup.h"

#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/core/numbers.h"
#include "app/jobs/safeguards.h"
#include "app/jobs/tune.h"
#include "app/params/parameter_file.h"

namespace vergence {
namespace {

std::atomic<bool> tuning_is_stopped = false;

/// The first signal keeps the best so far; a second ends the program.
void stop_tuning(int signal) {
  tuning_is_stopped = true;
  std::signal(signal, SIG_DFL);
}

std::vector<std::string> score_keys() {
  std::vector<std::string> keys = {std::string(kProxyScore), std::string(kFlickerScore)};
  for (const Metric& metric : kMetrics) keys.emplace_back(metric.key);
  return keys;
}

struct TuneCommand {
  InputArguments input_arguments;
  std::string output;
  TuneRequest search_options;
  size_t most_scenes = 12;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  const CLI::App* options = nullptr;
  bool json = false;

  void add_to(CLI::App& command) {
    options = &command;
    input_arguments.add_to(command, true);
    add_truth_options(command, "--truth", input_arguments.given.options.truth);
    command.add_option("-o,--output", output, "The best parameters, for --preset")
        ->type_name("FILE")
        ->required();
    command.add_option("--seconds", search_options.seconds, "How long to search; by default 60")
        ->type_name("N")
        ->check(CLI::Range(0.001, 1e7).description(""));
    command
        .add_option("--trials", search_options.most_trials,
                    "Stop after this many, which makes a run repeatable")
        ->type_name("N")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    command.add_option("--seed", search_options.seed, "Of the search; by default 0")->type_name("N");
    command.add_option("--keys", search_options.keys, "The parameters to search; by default the usual ones")
        ->type_name("KEY,…")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--score", search_options.score,
                    alternatives_text(score_keys()) + "; by default what suits the truth")
        ->type_name("NAME")
        ->check(CLI::IsMember(score_keys()).description(""));
    command.add_option("--scenes", most_scenes, "The most frames to use, evenly spread; by default 12")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000).description(""));
    parameter_options.add_to(command);
    add_device_options(command, device_options);
  }

  TuneRequest make_request(const SharedInput& input, const Settings& settings) const {
    TuneRequest request = search_options;
    request.start = settings.parameters;
    const std::vector<size_t> frames = options->count("--frame") > 0
                                           ? std::vector{input_arguments.given.frame}
                                           : spread_frames(*input, most_scenes);
    request.scenes = read_trial_scenes(input, frames, settings, print_notice);
    if (request.keys.empty()) request.keys = usual_tuning_keys(request.start);
    if (request.score.empty()) request.score = usual_score(request.scenes);
    return request;
  }

  static TuneState search(Device& device, const TuneRequest& request) {
    Progress progress;
    size_t improvements = 1;
    const auto report = [&](const TuneState& state) {
      if (std::exchange(improvements, state.history.size()) != state.history.size())
        progress.say(fmt::format("Trial {}: {} {:.2f}", state.trials, request.score, state.after));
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
      std::cout << fmt::format("{} {:.2f} → {:.2f} on the {} {} {}\n", request.score, before, after, scenes,
                               scenes == 1 ? "scene" : "scenes", which);
    };
    print_scores(state.before, state.after, state.tuned_on.size(), "tuned on");
    if (state.held_out_after)
      print_scores(state.held_out_before.value(), *state.held_out_after, state.held_out.size(), "held out");
    for (const auto& [key, value] : changed.items())
      std::cout << fmt::format("  {} {} → {}\n", key, request.start.text(parameter_named(key)),
                               state.best.text(parameter_named(key)));
  }

  void run() const {
    const Settings settings = parameter_options.load();
    const SharedInput input = open_input(input_arguments.request(settings));
    check_outputs({output}, files_in_use(*input, settings));
    print_notices(input->source()->notices);
    const TuneRequest request = make_request(input, settings);
    Device device(device_options);
    print_notices(notices_of(device));
    if (request.score == kProxyScore)
      print_notice({"no_truth",
                    "Tuning without ground truth, on a proxy of left-right agreement, photometric error and "
                    "smoothness; look at the result."});
    const TuneState state = search(device, request);

    // The range belongs to a scene, so the file has one only if the user gave it.
    write_file(output, encode_parameters(state.best, input->options().corrections,
                                         settings.range_policy == RangePolicy::Fixed));
    print_result(request, state);
  }
};

}  // namespace

void add_tune_command(CLI::App& program) {
  add_command<TuneCommand>(program, "tune", "Search for better parameters",
                           "tune scenes/ --seconds 60 -o tuned.json");
}

}  // namespace vergence
