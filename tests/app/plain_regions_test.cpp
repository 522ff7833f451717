#include <opencv2/imgproc.hpp>

#include "app/pipeline/strips.h"
#include "app/probe/verdict.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {
namespace {

const cv::Size kWallSize(400, 240);
constexpr int kWallDisparity = 8;

/// A textured wall, on which plain rectangles are painted.
struct PaintedWall {
  ImagePair views = shifted_noise(kWallSize, kWallDisparity);

  PaintedWall& paint(cv::Rect area, int disparity, int grey) {
    const cv::Rect all({}, kWallSize);
    views.left(area & all) = grey;
    views.right((area - cv::Point(disparity, 0)) & all) = grey;
    return *this;
  }

  SharedPair with_sensor_noise() const {
    cv::RNG random(1);
    const auto record = [&](const cv::Mat& view) {
      cv::Mat1f noise(view.size());
      random.fill(noise, cv::RNG::NORMAL, 0, 1);
      return cv::Mat1b(cv::Mat1f(view) + noise);
    };
    return make_stereo_pair(record(views.left), record(views.right));
  }
};

SharedPair wall_under_sky() {
  return PaintedWall().paint({-50, 0, 500, 100}, 0, 180).with_sensor_noise();
}

double share_of(const cv::Mat& mask) {
  return cv::mean(mask)[0] / UINT8_MAX;
}

}  // namespace

class PlainRegionsTest : public DeviceTest {
  Q_OBJECT

  Parameters parameters_;

  SharedResult match(const SharedPair& pair) {
    return Pipeline(device()).match(pair, parameters_, {.confidence = true});
  }

  double right_share(const SharedPair& pair, cv::Rect area, int disparity) {
    return share_of(cv::abs(match(pair)->disparity(area) - disparity) <= 1);
  }

 private slots:
  void cleanup() { parameters_ = preset_with_range("default", {0, 48}); }
  void initTestCase() { cleanup(); }

  void a_sky_is_invalid_down_to_its_outline() {
    const SharedResult result = match(wall_under_sky());
    const cv::Range sky(0, 100);
    QCOMPARE(share_of(result->disparity.rowRange(sky) > FLT_MAX), 1.0);
    QCOMPARE(share_of(result->outliers.rowRange(sky) == kNoEvidence), 1.0);
    QCOMPARE(share_of(result->confidence.rowRange(sky) == 0), 1.0);
    QVERIFY(share_of(result->disparity.rowRange(100, 240) > FLT_MAX) < 0.02);

    parameters_.set(keys::kFillLargestGuess, 50);
    QCOMPARE(share_of(match(wall_under_sky())->disparity > FLT_MAX), 0.0);
  }

  void a_white_pair_has_no_valid_pixel() {
    const cv::Mat1b white(kWallSize, 255);
    QCOMPARE(share_of(match(make_stereo_pair(white, white))->disparity > FLT_MAX), 1.0);
  }

  void what_matched_outlines_hold_is_filled() {
    const cv::Rect patch(150, 60, 100, 100);
    QVERIFY(right_share(PaintedWall().paint(patch, 8, 200).with_sensor_noise(), patch, 8) > 0.95);
    const cv::Rect pillar(150, 0, 90, 240);
    QCOMPARE_GT(right_share(PaintedWall().paint(pillar, 8, 200).with_sensor_noise(), pillar, 8), 0.8);
    const cv::Rect dark_coat(200, 80, 70, 160);
    QCOMPARE(share_of(match(PaintedWall().paint(dark_coat, 30, 5).with_sensor_noise())->disparity > FLT_MAX),
             0.0);
  }

  void faint_detail_that_both_views_show_is_evidence() {
    const ImagePair strong = shifted_noise(kWallSize, kWallDisparity);
    const SharedPair faint = make_stereo_pair(strong.left / 50, strong.right / 50);
    QVERIFY(right_share(faint, {20, 0, 380, 240}, kWallDisparity) > 0.98);
  }

  void the_network_guesses_but_is_not_confident() {
    parameters_ = preset_with_range("neural", {0, 16});
    const SharedResult result = match(wall_under_sky());
    QCOMPARE(share_of(result->disparity > FLT_MAX), 0.0);
    QCOMPARE(share_of(result->confidence.rowRange(0, 100) <= 0.25), 1.0);
  }

  void the_probe_says_why() {
    const SharedResult result =
        Pipeline(device()).match(wall_under_sky(), parameters_, {.probes = {{200, 40}}});
    ProbeReading reading;
    reading.probe = result->probes.at(0);
    reading.parameters = parameters_;
    reading.has_image = true;
    reading.disparity = result->disparity(40, 200);
    const Verdict verdict = judge(reading);
    QCOMPARE(verdict.cause, Cause::NoEvidence);
    QCOMPARE(verdict.advice.at(0).key.name, keys::kFillLargestGuess.name);
  }

  void strips_and_the_cpu_give_the_same_bytes() {
    const SharedPair pair = wall_under_sky();
    Device cpu({.choice = DeviceChoice::Cpu});
    const SharedResult expected = Pipeline(cpu).match(pair, parameters_);
    QVERIFY(same_pixels(match(pair)->outliers, expected->outliers));
    StageCache cache(device(), 0);
    QVERIFY(
        same_pixels(match_in_strips({cache, device(), parameters_}, *pair, {}).outliers, expected->outliers));
  }

  void files_of_earlier_releases_stay_fully_filled() {
    const Scratch folder;
    const auto largest_guess = [&](const std::string& text) {
      return read_parameter_file(folder.write("p.json", text)).parameters.value(keys::kFillLargestGuess);
    };
    QCOMPARE(largest_guess(R"({"version": 1, "fill.mismatches": true})"), 100.0);
    QCOMPARE(largest_guess(R"({"version": 1, "sgm.p1": 9})"), 0.4);
    QCOMPARE(largest_guess(encode_parameters({}, {}, true)), 0.4);
  }
};

VERGENCE_SUITE(PlainRegionsTest, "plain_regions");

}  // namespace vergence::test

#include "plain_regions_test.moc"
