#include <QTest>

#include "app/pipeline/pipeline.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

class PixelProbeTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void the_minimum_is_the_disparity_before_refinement() {
    const SharedPair pair = sample_crop().pair();
    cv::RNG random(1);
    std::vector<cv::Point> pixels = {{0, 0}, cv::Point(pair->size()) - cv::Point(1, 1)};
    while (pixels.size() < 40)
      pixels.emplace_back(random.uniform(0, pair->size().width), random.uniform(0, pair->size().height));
    for (const char* preset : {"default", "accurate", "bp", "mccnn-census", "learned", "neural"}) {
      const Parameters parameters = preset_with_range(preset, {-3, 67});
      Pipeline pipeline(device());
      const SharedResult plain = pipeline.match(pair, parameters);
      const size_t last_of_matcher =
          std::ranges::find(plain->map_stages, "check") - plain->map_stages.begin() - 1;
      const SharedResult probed = pipeline.match(pair, parameters, {.probes = pixels});
      QVERIFY(same_pixels(probed->disparity, plain->disparity));
      QCOMPARE(probed->map_stages, plain->map_stages);
      for (size_t stage = 0; stage < plain->map_stages.size(); ++stage) {
        const cv::Mat1f map =
            pipeline.match(pair, parameters, {.map_after = plain->map_stages[stage]})->stage_map;
        for (const PixelProbe& probe : probed->probes)
          QCOMPARE(probe.values.at(stage).disparity, map(probe.pixel));
      }
      for (const PixelProbe& probe : probed->probes) {
        QCOMPARE(probe.values.at(last_of_matcher).disparity, static_cast<float>(probe.winner));
        QCOMPARE(probe.values.back().disparity, plain->disparity(probe.pixel));
        QCOMPARE(probe.outlier_class, plain->outliers(probe.pixel));
        QCOMPARE(probe.costs.size(), probe.has_candidates ? 6U : 67U);
      }
    }
  }

  void a_true_match_costs_nothing() {
    const SharedPair pair = shifted_noise({80, 30}, 7).pair();
    const SharedResult result = Pipeline(device()).match(pair, preset_with_range("default", {2, 16}),
                                                         {.probes = {{-1, 5}, {40, 15}}});
    QCOMPARE(result->probes.size(), 1U);
    QCOMPARE(result->probes[0].winner, 7);
    QCOMPARE(result->probes[0].costs.at(5).raw, 0.0F);
    QCOMPARE(result->map_stages, (std::vector<std::string>{"cost", "optimise", "check", "subpixel", "fill",
                                                           "median", "plain regions"}));
  }

  void the_region_ends_at_an_edge_and_at_the_border() {
    cv::Mat1b image(20, 30, 200);
    image.colRange(12, 30) = 10;
    Parameters parameters = preset_with_range("default", {0, 4});
    parameters.set(keys::kAggregatePassesBefore, 1);
    parameters.set(keys::kAggregateMaxArm, 5);
    const PixelProbe probe = Pipeline(device())
                                 .match(make_stereo_pair(image, image), parameters, {.probes = {{9, 2}}})
                                 ->probes.at(0);
    QCOMPARE(probe.region_box, cv::Rect(4, 0, 8, 8));
    QCOMPARE(cv::countNonZero(probe.region), 64);
    QVERIFY(probe.is_region_used);
  }
};

VERGENCE_SUITE(PixelProbeTest, "probe");

}  // namespace vergence::test

#include "probe_test.moc"
