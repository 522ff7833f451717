#include "app/tune/tuner.h"

#include <chrono>
#include <deque>

#include "app/tune/search.h"

namespace vergence {
namespace {

/// One scene in this many is held out.
constexpr size_t kHeldOutEvery = 4;

/// These make the matcher much slower, switch on another stage, or trade safety for a score. They are not
/// tuned unasked.
constexpr std::array kCostlyKeys = {
    keys::kSgmPaths,     keys::kSgmEdgeDeviations,   keys::kBpLevels,         keys::kBpIterations,
    keys::kBpCandidates, keys::kCheckUniqueness,     keys::kFillVoteRounds,   keys::kFilterGuidedMedian,
    keys::kRefinePasses, keys::kRefineMinConfidence, keys::kFillLargestGuess, keys::kTemporalFrames};

bool is_tunable(const Parameter& parameter) {
  return parameter.is_for_matching() && !parameter.is_file() && !parameter.is_for_range() &&
         parameter.stage != Stage::Limits && !parameter.key.starts_with("network.");
}

/// The scores without truth go by the outliers, so a search would only learn to mislabel those.
std::vector<std::string> keys_to_search(const TuneRequest& request) {
  std::vector<std::string> keys;
  for (const std::string& key : request.keys) {
    if (!is_tunable(parameter_named(key)))
      throw Error(key + " cannot be tuned; choose among the parameters of matching.");
    if ((request.score != kProxyScore && request.score != kFlickerScore) ||
        (!key.starts_with("check.") && key != keys::kFillLargestGuess.name))
      keys.push_back(key);
  }
  if (keys.empty())
    throw Error("Choose a parameter to tune; without ground truth, one outside the outlier check.");
  return keys;
}

Parameters with_range_of(const TrialScene& scene, Parameters parameters) {
  parameters.set_range(scene.range);
  return parameters;
}

/// Scenes with a stage cache each.
class SceneSet {
 public:
  SceneSet(Device& device, std::string score) : device_(device), score_(std::move(score)) {}

  void add(const TrialScene& scene) { entries_.emplace_back(scene, device_); }
  bool empty() const { return entries_.empty(); }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const Entry& entry : entries_) all.push_back(entry.scene.frame.name);
    return all;
  }

  double mean_score(const Parameters& parameters) {
    double sum = 0;
    for (Entry& entry : entries_) {
      sum += score_named(score_,
                         *match_scene(entry.pipeline, entry.scene, with_range_of(entry.scene, parameters),
                                      score_ == kFlickerScore),
                         entry.scene.frame.truth);
    }
    return sum / static_cast<double>(entries_.size());
  }

  void clear_caches() {
    for (Entry& entry : entries_) {
      entry.pipeline.single_frames().clear_cache();
      entry.pipeline.restart();
    }
  }

 private:
  struct Entry {
    Entry(const TrialScene& trial, Device& device) : scene(trial), pipeline(device) {}

    const TrialScene& scene;
    SequencePipeline pipeline;
  };

  Device& device_;
  std::string score_;
  std::deque<Entry> entries_;
};

}  // namespace

std::vector<std::string> tunable_keys(const Parameters& parameters) {
  std::vector<std::string> keys;
  for (const Parameter& parameter : parameter_table()) {
    if (is_tunable(parameter) && parameters.applies(parameter)) keys.push_back(parameter.key);
  }
  return keys;
}

std::vector<std::string> usual_tuning_keys(const Parameters& parameters) {
  std::vector<std::string> keys = tunable_keys(parameters);
  std::erase_if(keys, [](const std::string& key) {
    const Parameter& parameter = parameter_named(key);
    const bool is_number =
        parameter.domain.kind == Domain::Kind::Integer || parameter.domain.kind == Domain::Kind::Real;
    return !is_number || parameter.stage == Stage::Layout ||
           std::ranges::count(kCostlyKeys, key, &Key::name) > 0;
  });
  return keys;
}

TuneState tune(Device& device, const TuneRequest& request,
               const std::function<void(const TuneState&)>& report, const std::atomic<bool>& stop) {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  if (request.scenes.empty()) throw Error("There is no pair to tune on.");
  const std::vector<std::string> keys = keys_to_search(request);
  SceneSet tuned_on(device, request.score);
  SceneSet held_out(device, request.score);
  size_t used = 0;
  for (const TrialScene& scene : request.scenes) {
    SequencePipeline trial(device);
    if (request.score == kFlickerScore &&
        !match_scene(trial, scene, with_range_of(scene, request.start), true)->sequence.flicker)
      continue;
    (used++ % kHeldOutEvery == 1 ? held_out : tuned_on).add(scene);
  }
  if (used == 0)
    throw Error(
        "Flicker needs frames of a sequence that follow another, and a camera that is calibrated or stands "
        "still.");

  TuneState state{request.start};
  state.tuned_on = tuned_on.names();
  state.held_out = held_out.names();
  const std::optional<double> held_out_before =
      held_out.empty() ? std::nullopt : std::optional(held_out.mean_score(request.start));
  const double deadline = request.seconds - seconds();  // The held-out scenes take as long again at the end.
  held_out.clear_caches();
  state.before = state.after = tuned_on.mean_score(request.start);
  state.history = {{seconds(), state.before}};

  const auto* const metric = std::ranges::find(kMetrics, request.score, &Metric::key);
  const double sign = metric != kMetrics.end() && metric->more_is_better ? -1 : 1;
  const auto trial = [&](const Parameters& candidate) -> std::optional<double> {
    state.seconds = seconds();
    if (report) report(state);
    if (stop || state.seconds >= deadline || state.trials >= request.most_trials) return std::nullopt;
    ++state.trials;
    try {
      return sign * tuned_on.mean_score(candidate);
    } catch (const Error&) {
      // The start worked, so the fault lies with this setting, which may need too much memory.
      return INFINITY;
    }
  };
  const auto improved = [&](const Parameters& best, double score) {
    state.best = best;
    state.after = sign * score;
    state.history.emplace_back(seconds(), state.after);
  };
  PatternSearch(keys, request.seed, trial, improved).run(request.start, sign * state.before);

  tuned_on.clear_caches();
  state.held_out_before = held_out_before;
  if (!held_out.empty()) state.held_out_after = held_out.mean_score(state.best);
  state.seconds = seconds();
  return state;
}

}  // namespace vergence
