#include <set>

#include "app/params/presets.h"
#include "app/pipeline/pipeline.h"
#include "app/stixels/stixel_file.h"
#include "app/synthetic/street.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {
namespace {

/// Between them, these make every parameter apply.
std::vector<Parameters> settings_to_start_from() {
  const std::vector<std::vector<std::string>> variations = {
      {},
      {"cost.type=ad", "sgm.enabled=false", "check.enabled=false", "aggregate.passes_before=1",
       "filter.smoothing=threshold"},
      {"cost.type=ad-census", "aggregate.passes_after=1", "sgm.edge_test=both", "check.right_view=match",
       "fill.vote_rounds=2", "refine.discontinuity=true", "filter.guided_median=5",
       "filter.smoothing=bilateral"},
      {"cost.type=learned", "cost.census_share=0.2", "check.right_view=match"},
      {"refine.passes=1", "sgm.enabled=false", "check.enabled=false", "work.shrink=2"},
      {"matcher=opencv-sgbm", "opencv.speckle_window_size=60"},
      {"matcher=opencv-bm", "opencv.pre_filter_type=normalized-response"},
      {"matcher=bp", "bp.edge_relax=3"},
      {"matcher=bp", "bp.data=census", "bp.precision=float", "bp.weight=0.7", "check.enabled=false"}};
  std::vector<Parameters> settings(variations.size());
  std::ranges::transform(variations, settings.begin(), [](const auto& assignments) {
    return Preset{"", "", assignments}.parameters({0, 64});
  });
  return settings;
}

/// Every other choice, or for a number one value well away from the present one.
std::vector<double> other_values(const Domain& domain, double present) {
  if (domain.kind == Domain::Kind::Choice) {
    std::vector<double> others;
    for (int choice = 0; choice <= domain.max; ++choice) {
      if (choice != present && domain.choices[choice] != choices::kMatcherNetwork.name)
        others.push_back(choice);
    }
    return others;
  }
  const double distance = domain.step * std::ceil((domain.slider_max - domain.slider_min) / 3 / domain.step);
  return {present + distance <= domain.slider_max ? present + distance : present - distance};
}

Parameters changed(Parameters parameters, const Parameter& parameter, double value) {
  parameters.set(parameter, value);
  return parameters;
}

bool same_maps(const SharedResult& a, const SharedResult& b) {
  return same_pixels(a->disparity, b->disparity) && same_pixels(a->outliers, b->outliers);
}

}  // namespace

class ParameterEffectsTest : public DeviceTest {
  Q_OBJECT

  SharedPair pair_ = sample_crop().pair();
  /// This one is matched from scratch many times, so it is smaller.
  SharedPair corner_ =
      ImagePair{sample_crop().left({0, 0, 110, 50}).clone(), sample_crop().right({0, 0, 110, 50}).clone()}
          .pair();

 private slots:
  void each_changes_the_result_wherever_it_applies() {
    Pipeline pipeline(device());
    std::set<std::string> tried;
    for (const Parameters& start : settings_to_start_from()) {
      for (const Parameter& parameter : parameter_table()) {
        if (!start.applies(parameter) || !parameter.is_for_matching()) continue;
        tried.insert(parameter.key);
        // These take effect only with other files or scenes, and have suites of their own.
        if (parameter.is_file() || parameter.stage == Stage::Limits ||
            parameter.stage == Stage::PlainRegions || parameter.stage == Stage::Temporal)
          continue;
        for (const double value : other_values(parameter.domain, start.value(parameter))) {
          const SharedResult before = pipeline.match(pair_, start);
          const SharedResult after = pipeline.match(pair_, changed(start, parameter, value));
          QVERIFY2(!same_pixels(before->disparity, after->disparity), parameter.key.c_str());
        }
      }
    }
    for (const Parameter& parameter : parameter_table())
      QVERIFY2(!parameter.is_for_matching() || parameter.key.starts_with("network.") ||
                   tried.contains(parameter.key),
               parameter.key.c_str());
  }

  void a_cached_result_equals_a_fresh_one() {
    Pipeline pipeline(device());
    for (const Parameters& start : settings_to_start_from()) {
      for (const Parameter& parameter : parameter_table()) {
        if (!start.applies(parameter) || !parameter.is_for_matching() || parameter.is_file() ||
            parameter.stage == Stage::Limits || parameter.key == keys::kOpencvBlockSize.name ||
            (start.has_opencv_matcher() && parameter.is_for_range()))
          continue;
        const Parameters other =

            changed(start, parameter, other_values(parameter.domain, start.value(parameter)).front());
        pipeline.match(corner_, start);
        QVERIFY2(same_maps(pipeline.match(corner_, other), Pipeline(device()).match(corner_, other)),
                 parameter.key.c_str());
      }
    }
  }

  void each_stixel_parameter_changes_the_stixels() {
    const StreetFrame street = render_street({480, 180}, street_boxes(12), 12);
    StereoPair calibrated = *make_stereo_pair(street.left, street.right);
    calibrated.geometry = street_geometry(calibrated.size());
    const auto pair = std::make_shared<const StereoPair>(calibrated);
    const Parameters start =
        Preset{"",
               "",
               {"stixels.ground=given", "stixels.width=2", "stixels.height=1.7", "stixels.depth_gap=2",
                "sgm.p2=30", "fill.occlusions=false", "fill.mismatches=false"}}
            .parameters({0, 48});
    const Parameters filled =
        Preset{"", "", {"stixels.width=2", "sgm.p2=20", "stixels.data_weight=1"}}.parameters({0, 48});
    Pipeline pipeline(device());
    const auto stixels_with = [&](const Parameters& parameters) {
      return encode_stixels("s.csv", *pipeline.match(pair, parameters, {.stixels = true})->stixels);
    };
    for (const Parameter& parameter : parameter_table()) {
      if (!parameter.is_for_stixels() || parameter.stage == Stage::Obstacles) continue;
      const auto has_effect = [&](const Parameters& others) {
        const std::string before = stixels_with(others);
        return stixels_with(changed(others, parameter, parameter.domain.slider_min)) != before ||
               stixels_with(changed(others, parameter, parameter.domain.slider_max)) != before;
      };
      // Some need a map with holes, and others one with guesses.
      QVERIFY2(has_effect(start) || has_effect(filled), parameter.key.c_str());
    }
  }

  void none_changes_the_result_where_it_is_hidden() {
    for (const Parameters& start : settings_to_start_from()) {
      const SharedResult expected = Pipeline(device()).match(corner_, start);
      for (const Parameter& parameter : parameter_table()) {
        if (start.applies(parameter) || !parameter.is_for_matching() || parameter.is_file()) continue;
        const Parameters other =
            changed(start, parameter, other_values(parameter.domain, start.value(parameter)).front());
        QVERIFY2(same_maps(Pipeline(device()).match(corner_, other), expected), parameter.key.c_str());
      }
    }
  }

  void every_method_agrees_with_the_cpu() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    for (const Parameters& parameters : settings_to_start_from()) {
      if (uses_a_network(parameters)) continue;
      const SharedResult expected = Pipeline(cpu).match(pair_, parameters, {.confidence = true});
      const SharedResult result = Pipeline(device()).match(pair_, parameters, {.confidence = true});
      QVERIFY(same_maps(result, expected) && same_pixels(result->confidence, expected->confidence));
      QVERIFY2(same_maps(Pipeline(device()).match(pair_, parameters), expected),
               "Asking for confidence changes nothing.");
    }
  }
};

VERGENCE_SUITE(ParameterEffectsTest, "parameter_effects");

}  // namespace vergence::test

#include "parameter_effects_test.moc"
