#include "app/params/presets.h"

#include <fmt/format.h>

#include "app/core/numbers.h"
#include "gpu/runtime/error.h"

namespace vergence {

Parameters Preset::parameters(DisparityRange range) const {
  Parameters result;
  result.set_range(range);
  for (const std::string& assignment : assignments) result.assign(assignment);
  return result;
}

void suit_to_cost(Parameters& parameters) {
  // Each cost but the census has a preset of its name.
  const auto found = std::ranges::find(presets(), parameters.text(keys::kCostType), &Preset::name);
  const Parameters suited = found != presets().end() ? found->parameters(parameters.range()) : Parameters();
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.key.starts_with("cost.") && !parameter.is_file()) parameters.copy(parameter, suited);
  }
  for (const Key& penalty : {keys::kSgmP1, keys::kSgmP2}) parameters.copy(penalty, suited);
}

const std::vector<Preset>& presets() {
  const auto neural_with = [](std::vector<std::string> assignments) {
    assignments.insert(
        assignments.end(),
        {"cost.type=learned", "cost.census_share=0.2", "cost.census_width=7", "cost.census_height=3",
         "sgm.p1=18", "sgm.p2=150", "sgm.edge_relax=4", "sgm.edge_threshold=16", "sgm.ground_bias=2",
         "check.speckle_size=0", "filter.median=3", "refine.passes=3"});
    return assignments;
  };
  static const std::vector<Preset> all = {
      {"default", "Census and semi-global matching: fast, and good on most scenes.", {}},
      {"accurate",
       "The most accurate setting of the classical methods, in several times the time.",
       {"cost.census_width=7", "cost.census_height=3", "aggregate.passes_before=1", "aggregate.max_arm=1",
        "sgm.edge_relax=4", "sgm.edge_threshold=16", "sgm.ground_bias=1.5", "check.right_view=match",
        "check.speckle_size=20", "fill.vote_rounds=1", "fill.vote_arm=31", "refine.discontinuity=true",
        "filter.guided_median=9"}},
      {"bp",
       "Belief propagation on the census cost, whose memory does not grow with the range.",
       {"matcher=bp", "bp.data=census", "bp.data_cap=20", "bp.jump_cap=100", "bp.edge_relax=6",
        "bp.edge_threshold=10", "bp.levels=5", "bp.candidates=6", "check.speckle_size=20",
        "filter.guided_median=9"}},
      {"learned",
       "Semi-global matching on the cost of a small network. It takes seconds on a CPU.",
       {"cost.type=learned", "cost.census_share=0.2", "cost.census_width=7", "cost.census_height=3",
        "sgm.p1=18", "sgm.p2=150", "sgm.edge_relax=4", "sgm.edge_threshold=16", "sgm.ground_bias=2",
        "check.right_view=match", "check.speckle_size=0", "refine.discontinuity=true",
        "filter.guided_median=9", "filter.median=3"}},
      {"neural", "The most accurate: a learned cost, and then the refining network from coarse to fine.",
       neural_with({})},
      {"neural-fast",
       "The same at half size, enlarged with the picture's help. It is quick enough for a CPU.",
       neural_with({"work.shrink=2", "refine.detail=true"})},
      {"opencv-sgbm", "OpenCV's StereoSGBM, with its holes left as they are.", {"matcher=opencv-sgbm"}},
      {"opencv-bm",
       "OpenCV's StereoBM, with its own defaults.",
       {"matcher=opencv-bm", "opencv.block_size=21", "opencv.pre_filter_cap=31", "opencv.uniqueness_ratio=15",
        "opencv.disp12_max_diff=-1"}},
      {"ad",
       "Absolute differences, with penalties that suit them. They need equal exposures.",
       {"cost.type=ad", "cost.ad_window=1", "cost.ad_limit=45", "cost.cap=63", "sgm.p1=45", "sgm.p2=192"}},
      {"ad-census",
       "The census with a little of the absolute differences.",
       {"cost.type=ad-census", "cost.ad_lambda=80", "cost.cap=63"}},
      {"mccnn-census",
       "The census method of Žbontar and LeCun (2016), as they ran it on KITTI.",
       {"cost.census_width=9", "cost.census_height=9", "cost.cap=63", "aggregate.passes_before=4",
        "aggregate.passes_after=8", "aggregate.max_arm=1", "sgm.p1=3", "sgm.p2=100", "sgm.edge_relax=3",
        "sgm.edge_deviations=1", "sgm.edge_test=both", "sgm.both_relax=3.5", "sgm.ground_bias=1.25",
        "check.speckle_size=0", "filter.median=5", "filter.smoothing=threshold", "filter.sigma=7.74",
        "filter.limit=6"}},
      {"still-scene",
       "Super-resolution of noisy footage in which only the camera moves, and only a little.",
       {"superres.radius=15", "superres.motion=translation", "superres.tolerance=32",
        "superres.psf_sigma=0.45", "superres.lambda=0.3"}},
  };
  return all;
}

namespace {

size_t count_differences(const Preset& preset, const Parameters& parameters) {
  const Parameters preset_values = preset.parameters(parameters.range());
  size_t count = 0;
  for (const Parameter& row : parameter_table()) {
    if (!row.is_for_matching() || !parameters.applies(row) || parameters.agrees_on(row, preset_values))
      continue;
    // Another matcher or cost is another method, however many values are alike.
    count += row.key == keys::kMatcher.name || row.key == keys::kCostType.name ? 100 : 1;
  }
  return count;
}

}  // namespace

const Preset& nearest_preset(const Parameters& parameters) {
  std::vector<size_t> counts;
  for (const Preset& preset : presets()) counts.push_back(count_differences(preset, parameters));
  return presets()[std::ranges::min_element(counts) - counts.begin()];
}

bool is_edited_preset(const Parameters& parameters) {
  return !parameters.is(choices::kMatcherNetwork) &&
         count_differences(nearest_preset(parameters), parameters) > 0;
}

std::string method_name(const Parameters& parameters) {
  if (parameters.is(choices::kMatcherNetwork)) return Path(parameters.text(keys::kNetworkFile)).filename();
  return nearest_preset(parameters).name + (is_edited_preset(parameters) ? " (edited)" : "");
}

const Preset& preset_named(std::string_view name) {
  return *std::ranges::find(presets(), name, &Preset::name);
}

LoadedPreset load_preset(const std::string& name_or_file) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    if (preset.name == name_or_file) return {preset.parameters(Parameters().range())};
    names.push_back(preset.name);
  }
  std::error_code error;
  if (!std::filesystem::exists(name_or_file, error))
    throw Error(fmt::format("{} is neither a file nor a preset ({}).", in_quotes(name_or_file),
                            alternatives_text(names)));
  return read_parameter_file(name_or_file);
}

}  // namespace vergence
