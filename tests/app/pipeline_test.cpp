#include "app/pipeline/pipeline.h"

#include <opencv2/imgcodecs.hpp>

#include "app/io/image_file.h"
#include "app/params/presets.h"
#include "gpu/refine/maps.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {
namespace {

Parameters parameters_with(DisparityRange range, const std::vector<std::string>& assignments = {}) {
  return Preset{"", "", assignments}.parameters(range);
}

QString stages_that_ran(const SharedResult& result) {
  QStringList names;
  for (const StageTime& stage : result->stages) {
    if (!stage.cached) names << QString::fromStdString(stage.name);
  }
  return names.join(' ');
}

/// The share of pixels within half a pixel of `expected`, among those that both views see.
double share_at(const SharedResult& result, int expected) {
  const cv::Mat1f seen =
      result->disparity.colRange(std::max(0, expected), result->disparity.cols + std::min(0, expected));
  return cv::countNonZero(cv::abs(seen - expected) <= 0.5) / static_cast<double>(seen.total());
}

}  // namespace

class PipelineTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void finds_a_known_shift_in_any_range() {
    Pipeline pipeline(device());
    const std::vector<std::pair<int, DisparityRange>> cases = {
        {5, {0, 16}}, {-23, {-40, 37}}, {0, {-1, 3}}, {301, {0, 333}}, {70, {70, 1}}, {-250, {-1000, 2048}}};
    for (const auto& [disparity, range] : cases) {
      const SharedResult result =
          pipeline.match(shifted_noise({501, 23}, disparity).pair(), parameters_with(range));
      QVERIFY2(share_at(result, disparity) > 0.98, qPrintable(QString::number(disparity)));
    }
  }

  void maps_that_stay_on_the_device_are_not_waited_for() {
    const SharedPair pair = shifted_noise({40, 30}, 3).pair();
    QStringList waiting;
    for (const Preset& preset : presets()) {
      if (preset.parameters({}).has_external_matcher()) continue;
      Pipeline pipeline(device());
      device().wait();
      const size_t before = device().backend().wait_count();
      pipeline.match(pair, preset.parameters({0, 16}), {.confidence = true, .stays_on_device = true});
      if (device().backend().wait_count() != before) waiting << QString::fromStdString(preset.name);
    }
    QCOMPARE(waiting.join(' '), "");
  }

  void tiny_images_and_changes_of_size_work() {
    Pipeline pipeline(device());
    for (const Preset& preset : presets()) {
      if (preset.parameters({}).has_external_matcher()) continue;
      for (const cv::Size size : {cv::Size(1, 1), {2, 1}, {1, 2}, {40, 30}, {3, 3}, {1, 300}, {300, 1}}) {
        const SharedResult result =
            pipeline.match(shifted_noise(size, 0).pair(), preset.parameters({0, 128}));
        QCOMPARE(result->disparity.size(), size);
        const cv::Mat1f values = result->disparity.clone().setTo(0, result->outliers == kNoEvidence);
        QVERIFY(cv::checkRange(values, true, nullptr, 0, 128));
      }
    }
  }

  void the_sample_matches_its_truth() {
    const SharedPair pair = read_stereo_pair(kSampleFolder / "im0.png", kSampleFolder / "im1.png");
    const cv::Mat1f truth = cv::imread(kSampleFolder / "disp0GT.pfm", cv::IMREAD_UNCHANGED);
    const cv::Mat1f error = cv::abs(Pipeline(device()).match(pair, {})->disparity - truth);
    const cv::Mat known = truth < 1000;
    QVERIFY(cv::countNonZero(known & (error > 2)) < 0.08 * cv::countNonZero(known));
  }

  void agrees_with_the_cpu() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    const SharedPair pair = sample_crop().pair();
    std::vector<Parameters> settings = {parameters_with({-7, 83}, {"sgm.paths=8", "sgm.p2=500"})};
    for (const Preset& preset : presets()) settings.push_back(preset.parameters({0, 64}));
    for (const Parameters& parameters : settings) {
      if (uses_a_network(parameters)) continue;
      const SharedResult expected = Pipeline(cpu).match(pair, parameters);
      const SharedResult result = Pipeline(device()).match(pair, parameters);
      QVERIFY(same_pixels(result->outliers, expected->outliers));
      QVERIFY(same_pixels(result->disparity, expected->disparity));
    }
  }

  void black_borders_are_invalid_and_never_matched() {
    StereoPair pair = *shifted_noise({100, 40}, 5).pair();
    pair.left.valid = cv::Mat1b(pair.size(), 255);
    pair.right.valid = pair.left.valid.clone();
    pair.left.valid.rowRange(0, 10) = 0;
    pair.right.valid.colRange(50, 60) = 0;
    const SharedResult result =
        Pipeline(device()).match(std::make_shared<StereoPair>(pair), parameters_with({0, 16}));
    QCOMPARE(cv::countNonZero(result->disparity > 16), 10 * 100);
    QCOMPARE(result->disparity(9, 30), kInvalidDisparity);
    QCOMPARE(cv::countNonZero(result->outliers.row(20).colRange(54, 66) == kOccluded), 10);
  }

  void bp_needs_no_more_memory_for_a_larger_range() {
    const auto peak_bytes = [&](int count) {
      Device fresh({device().is_cuda() ? DeviceChoice::Cuda : DeviceChoice::Cpu});
      Pipeline(fresh).match(shifted_noise({128, 64}, 5).pair(), preset_with_range("bp", {0, count}));
      const size_t scan_bytes = 2 * sizeof(int) * (128 / 16) * (64 / 16) * count;
      return fresh.memory().peak_bytes() - scan_bytes;
    };
    QVERIFY(10 * peak_bytes(1024) <= 11 * peak_bytes(128));
  }

  void only_later_stages_run_again() {
    Pipeline pipeline(device());
    const SharedPair pair = sample_crop().pair();
    Parameters parameters;
    QCOMPARE(stages_that_ran(pipeline.match(pair, parameters)),
             "upload prepare cost optimise check subpixel fill median plain regions");
    QCOMPARE(stages_that_ran(pipeline.match(pair, parameters)), "");
    parameters.set(keys::kFilterMedian, 3);
    QCOMPARE(stages_that_ran(pipeline.match(pair, parameters)), "median plain regions");
    parameters.set(keys::kSgmP2, 60);
    const SharedResult result = pipeline.match(pair, parameters);
    QCOMPARE(stages_that_ran(result), "optimise check subpixel fill median plain regions");
    QVERIFY(same_pixels(result->disparity, Pipeline(device()).match(pair, parameters)->disparity));
  }

  void moving_a_slider_allocates_nothing() {
    Pipeline pipeline(device());
    const SharedPair pair = sample_crop().pair();
    for (const int p2 : {20, 21})
      pipeline.match(pair, parameters_with({0, 64}, {"sgm.p2=" + std::to_string(p2)}));
    const size_t allocations = device().memory().allocation_count();
    for (int p2 = 22; p2 < 40; ++p2)
      pipeline.match(pair, parameters_with({0, 64}, {"sgm.p2=" + std::to_string(p2)}));
    QCOMPARE(device().memory().allocation_count(), allocations);
  }

  void the_cache_keeps_to_its_budget() {
    constexpr size_t kBudget = 2 << 20;
    Pipeline pipeline(device(), kBudget);
    const SharedPair pair = sample_crop().pair();
    pipeline.match(pair, {});
    QVERIFY(device().memory().held_bytes() <= kBudget);
    QCOMPARE(stages_that_ran(pipeline.match(pair, parameters_with({0, 128}, {"filter.median=3"}))),
             "median plain regions");
    VERIFY_CONTAINS(stages_that_ran(pipeline.match(pair, parameters_with({0, 128}, {"sgm.p2=9"}))),
                    "cost optimise");
  }

  void goes_on_after_a_cancellation_or_too_little_memory() {
    Device small(
        {.choice = device().is_cuda() ? DeviceChoice::Cuda : DeviceChoice::Cpu, .memory_limit = 8 << 20});
    Pipeline pipeline(small);
    const SharedPair pair = shifted_noise({200, 100}, 5).pair();
    VERIFY_CONTAINS(error_of([&] { pipeline.match(pair, parameters_with({0, 1024})); }), "too little memory");
    small.set_cancel_check([] { return true; });
    QVERIFY_THROWS_EXCEPTION(Cancelled, pipeline.match(pair, parameters_with({0, 16})));
    small.set_cancel_check({});
    QVERIFY(share_at(pipeline.match(pair, parameters_with({0, 16})), 5) > 0.98);
  }
};

VERGENCE_SUITE(PipelineTest, "pipeline");

}  // namespace vergence::test

#include "pipeline_test.moc"
