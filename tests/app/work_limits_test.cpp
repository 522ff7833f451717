#include "app/pipeline/work_limits.h"

#include "app/input/input.h"
#include "app/pipeline/margin.h"
#include "app/pipeline/strips.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

class WorkLimitsTest : public DeviceTest {
  Q_OBJECT

  static constexpr int kWall = 8;
  static constexpr int kBox = 40;
  const cv::Rect box_{160, 40, 80, 80};
  const cv::Rect wall_{30, 0, 80, 160};

  /// A box at 1 m, in front of a wall at 5 m.
  SharedPair scene() const {
    const ImagePair views = shifted_noise({320, 160}, kWall);
    const cv::Mat box = shifted_noise(box_.size(), 0).left;
    box.copyTo(views.left(box_));
    box.copyTo(views.right(box_ - cv::Point(kBox, 0)));
    StereoPair pair = *views.pair();
    pair.geometry = Geometry{400, 0.1};
    return std::make_shared<const StereoPair>(pair);
  }

  static Parameters with(std::initializer_list<std::string> settings) {
    return Preset{"", "", settings}.parameters({0, 64});
  }

  static double share(const cv::Mat& mask) { return cv::mean(mask)[0] / UINT8_MAX; }
  static double right_share(const SharedResult& result, cv::Rect area, int disparity) {
    return share(cv::abs(result->disparity(area) - disparity) <= 1);
  }

  QString error_with(const SharedPair& pair, std::initializer_list<std::string> settings) {
    try {
      Pipeline(device()).match(pair, with(settings));
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

 private slots:
  void a_smaller_size_gives_results_in_the_inputs_pixels() {
    for (const char* shrink : {"work.shrink=2", "work.shrink=4"}) {
      const SharedResult result = Pipeline(device()).match(
          scene(), with({shrink}), {.confidence = true, .probes = {{201, 81}}, .map_after = "fill"});
      QCOMPARE(result->confidence.size(), cv::Size(320, 160));
      QCOMPARE_GT(right_share(result, wall_, kWall), 0.97);
      QCOMPARE_GT(right_share(result, box_, kBox), 0.8);
      QCOMPARE(result->probes.at(0).pixel, cv::Point(201, 81));
      QCOMPARE(result->probes.at(0).winner, kBox);
      QCOMPARE_LT(std::abs(result->stage_map(81, 201) - kBox), 1.0F);
    }
  }

  void a_crop_is_matched_up_to_its_left_edge_and_the_rest_is_invalid() {
    const cv::Rect crop(170, 50, 60, 40);
    Parameters parameters = with({});
    set_crop(parameters, crop);
    const SharedResult result =
        Pipeline(device()).match(scene(), parameters, {.probes = {{5, 5}, {180, 60}}});
    QCOMPARE(right_share(result, crop, kBox), 1.0);
    QCOMPARE(cv::countNonZero(result->disparity < FLT_MAX), crop.area());
    QCOMPARE(result->probes.size(), 1U);
    QCOMPARE(work_limits(*scene(), parameters).matched, cv::Rect(91, 34, 155, 72));

    const auto vertical = std::make_shared<const StereoPair>(transposed(*scene()));
    set_crop(parameters, {crop.y, crop.x, crop.height, crop.width});
    QVERIFY(same_pixels(Pipeline(device()).match(vertical, parameters)->disparity.t(), result->disparity));
  }

  void a_mask_leaves_out_its_white_pixels_at_any_size() {
    const Scratch folder;
    cv::Mat1b half_size = cv::Mat1b::zeros(80, 160);
    half_size.rowRange(60, 80) = UINT8_MAX;
    half_size(10, 20) = UINT8_MAX;
    const Parameters parameters = with({"work.ignore=" + folder.write_image("mask.png", half_size).string()});
    const SharedResult result = Pipeline(device()).match(scene(), parameters, {.probes = {{41, 21}}});
    QCOMPARE(cv::countNonZero(result->disparity > FLT_MAX), 40 * 320 + 4);
    QVERIFY(result->probes.at(0).is_left_out);
    QCOMPARE(work_limits(*scene(), parameters).matched.height, 136);
    VERIFY_CONTAINS(
        error_with(scene(), {"work.ignore=" + folder.write_image("tall.png", half_size.t()).string()}),
        "tall.png': the mask is 80×160");
  }

  void limits_in_metres_set_the_range_and_what_is_outside_is_invalid() {
    const SharedResult not_near = Pipeline(device()).match(scene(), with({"depth.near=2"}));
    QCOMPARE(not_near->range, (DisparityRange{0, 24}));
    QCOMPARE_GT(right_share(not_near, wall_, kWall), 0.99);
    QCOMPARE_GT(share(not_near->disparity(box_) > FLT_MAX), 0.85);

    const SharedResult not_far = Pipeline(device()).match(scene(), with({"depth.far=2"}));
    QCOMPARE(share(not_far->disparity(wall_) > FLT_MAX), 1.0);
    QCOMPARE_GT(right_share(not_far, box_, kBox), 0.95);
  }

  void a_cached_result_equals_a_fresh_one() {
    const SharedPair pair = scene();
    Pipeline pipeline(device());
    Parameters parameters = with({});
    for (const char* change :
         {"work.crop_x=150", "work.crop_y=9", "work.crop_width=99", "work.crop_height=99", "work.shrink=2",
          "depth.far=4", "depth.near=1.01", "depth.near=0.9"}) {
      const SharedResult before = pipeline.match(pair, parameters);
      parameters.assign(change);
      const SharedResult after = pipeline.match(pair, parameters);
      QVERIFY2(!same_pixels(after->disparity, before->disparity), change);
      QVERIFY2(same_pixels(after->disparity, Pipeline(device()).match(pair, parameters)->disparity), change);
    }
  }

  void limits_that_do_not_fit_are_refused() {
    VERIFY_CONTAINS(error_with(scene(), {"work.crop_x=300", "work.crop_width=21"}),
                    "inside the picture, which is 320×160");
    VERIFY_CONTAINS(error_with(scene(), {"depth.near=3", "depth.far=2"}), "greater than");
    VERIFY_CONTAINS(error_with(shifted_noise({40, 20}, 1).pair(), {"depth.far=2"}), "no calibration");
  }

  void strips_and_the_cpu_give_the_same_bytes() {
    const Parameters parameters = with({"work.shrink=2", "work.crop_y=31", "depth.near=2"});
    Device cpu({.choice = DeviceChoice::Cpu});
    const SharedResult expected = Pipeline(cpu).match(scene(), parameters, {.margin = true});
    StageCache cache(device(), 0);
    const MatchResult strips = match_in_strips({cache, device(), parameters}, *scene(), {.margin = true});
    QVERIFY(same_pixels(strips.disparity, expected->disparity));
    QVERIFY(same_pixels(strips.margin, expected->margin));
  }

  void margins_cover_19_errors_in_20_on_the_sample() {
    const Frame frame = Input(open_source({kSampleFolder}), {}).frame(0);
    for (const char* preset : {"default", "neural-fast"}) {
      const SharedResult result =
          Pipeline(device()).match(frame.pair, preset_with_range(preset, {0, 70}), {.margin = true});
      const cv::Mat1b stated = (result->margin < FLT_MAX) & (frame.truth->disparity < FLT_MAX);
      const double covered =
          cv::mean(cv::abs(result->disparity - frame.truth->disparity) <= result->margin, stated)[0] /
          UINT8_MAX;
      QVERIFY2(covered > 0.92 && covered < 0.99, qPrintable(QString::number(covered)));
      QCOMPARE_GT(share(result->margin < 1), 0.5);
    }
  }

  void the_readout_has_the_exported_margin_and_the_calibrations_error() {
    MatchResult result = *Pipeline(device()).match(scene(), with({}), {.margin = true});
    const cv::Point pixel(200, 80);
    const float exported = result.margin(pixel);
    result.margin.release();
    QCOMPARE(margin_at(result, pixel), exported);

    // A margin of 3 px and 1.96 times the calibration's error, 4 px, make 5 px: from 1 m to 8/7 m.
    StereoPair pair = *result.pair;
    pair.geometry = Geometry{.focal_px = 400, .baseline_m = 0.1, .rms_px = 4 / 1.96};
    result.pair = std::make_shared<const StereoPair>(pair);
    result.margin = cv::Mat1f(pair.size(), 3);
    result.disparity = cv::Mat1f(pair.size(), kBox);
    QCOMPARE_LT(std::abs(depth_margin(result, pixel).value_or(0) - 1.0 / 7), 1e-5);
    result.margin = cv::Mat1f(pair.size(), 50);
    QVERIFY(!depth_margin(result, pixel));
  }
};

VERGENCE_SUITE(WorkLimitsTest, "work_limits");

}  // namespace vergence::test

#include "work_limits_test.moc"
