#include <opencv2/imgcodecs.hpp>

#include "tests/app/input_check_scenes.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class InputCheckTest : public QObject {
  Q_OBJECT

  const cv::Mat left_ = cv::imread(kSampleFolder / "im0.png");
  const cv::Mat right_ = cv::imread(kSampleFolder / "im1.png");

  CheckedPair with_right(const cv::Mat& right, std::optional<DisparityRange> range = {{0, 64}}) const {
    return check_pair(*make_stereo_pair(left_, right), range);
  }

 private slots:
  void a_sound_pair_has_no_findings_and_the_same_report_each_time() {
    const CheckedPair report = with_right(right_);
    QCOMPARE(finding_ids(report), "");
    QVERIFY(std::abs(report.vertical_offset_px.value()) < 0.3);
    QCOMPARE(with_right(right_).vertical_offset_px, report.vertical_offset_px);
    QCOMPARE(estimate_range(*make_stereo_pair(left_, right_)).range, report.estimate.range);
  }

  void swapped_views_are_one_finding_unless_the_order_is_known() {
    const SharedPair pair = make_stereo_pair(right_, left_);
    const CheckedPair report = check_pair(*pair, {{0, 64}});
    QCOMPARE(finding_ids(report), "swapped");
    QCOMPARE(report.findings[0].remedies.at(0).setting, "swap");
    QCOMPARE(finding_ids(check_pair(*pair, {}, true)), "");
    QCOMPARE(finding_ids(check_pair(*shifted_noise({200, 120}, -6).pair())), "swapped");
  }

  void converging_cameras_are_not_swapped() {
    const CheckedPair report =
        check_pair(*make_stereo_pair(left_.colRange(90, 741), right_.colRange(0, 651)));
    QCOMPARE(finding_ids(report), "");
    QVERIFY(report.estimate.range.max() < 0);
  }

  void swapped_converging_cameras_are_found_despite_positive_disparities() {
    const SharedPair pair = make_stereo_pair(right_.colRange(0, 651), left_.colRange(90, 741));
    QCOMPARE(finding_ids(check_pair(*pair)), "swapped");
  }

  void the_order_is_told_even_where_the_top_is_nearer() {
    ImagePair views;
    cv::flip(left_, views.left, 0);
    cv::flip(right_, views.right, 0);
    QCOMPARE(finding_ids(check_pair(*views.pair())), "");
    QCOMPARE(finding_ids(check_pair(swapped(*views.pair()))), "swapped");
  }

  void an_offset_is_measured_as_the_shift_that_corrects_it() {
    for (const double down : {-2.0, 1.5, 30.0}) {
      const CheckedPair report = with_right(moved_view(right_, {0, down}), {});
      QCOMPARE(finding_ids(report), "vertical_offset");
      QCOMPARE(report.findings[0].remedies.at(0).setting, "shift");
      VERIFY_CONTAINS(report.findings[0].message.c_str(), down > 0 ? "moves up" : "moves down");
      QVERIFY(std::abs(report.vertical_offset_px.value() + down) < 0.3);
    }
    QVERIFY(std::abs(row_misalignment(*make_stereo_pair(left_, moved_view(right_, {0, 5}))).value() - 5) <
            0.3);
  }

  void a_large_pair_is_measured_in_its_own_pixels() {
    cv::Mat large;
    cv::resize(left_, large, {}, 5, 5, cv::INTER_CUBIC);
    const CheckedPair report = check_pair(*make_stereo_pair(large, moved_view(large, {-300, 2})));
    QCOMPARE(finding_ids(report), "vertical_offset");
    QVERIFY(std::abs(report.vertical_offset_px.value() + 2) < 0.1);
    const DisparityRange range = report.estimate.range;
    QVERIFY(range.min < 300 && range.max() > 300 && range.count < 64);
  }

  void a_rotated_view_is_not_rectified_until_features_correct_it() {
    const DisparityRange range = with_right(right_).estimate.range;
    for (const double degrees : {-1.0, 2.0, 8.0}) {
      const SharedPair pair = make_stereo_pair(left_, moved_view(right_, {0, 6}, degrees));
      const CheckedPair report = check_pair(*pair, {{0, 16}});
      QCOMPARE(finding_ids(report), "not_rectified");
      QCOMPARE(report.findings[0].remedies.at(0).setting, "rectify");

      const SharedPair corrected = rectified_by_features(*pair);
      QVERIFY(row_misalignment(*corrected).value() < 0.3);
      const DisparityRange after = estimate_range(*corrected).range;
      QVERIFY(std::abs(after.min - range.min) <= 4 && std::abs(after.max() - range.max()) <= 4);
    }
  }

  void rectifying_leaves_a_sound_pair_nearly_alone() {
    for (const cv::Matx33d& homography :
         rectify_from_features(match_features(*make_stereo_pair(left_, right_)), left_.size())) {
      const std::vector<cv::Point2f> corners = {{0, 0}, {740, 0}, {0, 499}, {740, 499}};
      std::vector<cv::Point2f> moved;
      cv::perspectiveTransform(corners, moved, homography);
      QVERIFY(cv::norm(corners, moved, cv::NORM_INF) < 3);
    }
  }

  void a_copy_is_identical_even_if_saved_again() {
    QCOMPARE(finding_ids(with_right(left_, {{10, 20}})), "identical");
    std::vector<uchar> jpeg;
    cv::imencode(".jpg", left_, jpeg, {cv::IMWRITE_JPEG_QUALITY, 70});
    QCOMPARE(finding_ids(with_right(cv::imdecode(jpeg, cv::IMREAD_GRAYSCALE))), "identical");
    QCOMPARE(finding_ids(with_right(moved_view(left_, {-1, 0}))), "");
  }

  void unrelated_pictures_get_no_fix() {
    const CheckedPair report = with_right(shifted_noise(left_.size(), 0).left);
    QCOMPARE(finding_ids(report), "not_rectified");
    QCOMPARE(report.findings[0].remedies.at(0).setting, "no-check");
  }

  void a_range_can_be_too_small_at_either_end() {
    for (const DisparityRange range : {DisparityRange{0, 48}, DisparityRange{20, 100}}) {
      const CheckedPair report = with_right(right_, range);
      QCOMPARE(finding_ids(report), "range_too_small");
      QCOMPARE(report.findings[0].remedies.at(0).setting, "disparities");
      QCOMPARE(finding_ids(with_right(right_, report.estimate.range)), "");
    }
  }

  void exposure_is_one_finding_however_dark() {
    QCOMPARE(finding_ids(with_right(right_ * 0.92)), "");
    VERIFY_CONTAINS(with_right(right_ * 0.6).findings.at(0).message.c_str(), "right one is 4");
    for (const double gain : {1.6, 0.05, 0.0}) QCOMPARE(finding_ids(with_right(right_ * gain)), "exposure");
  }

  void plain_views_lack_texture_even_with_sensor_noise() {
    ImagePair views{cv::Mat1b(480, 640), cv::Mat1b(480, 640)};
    cv::RNG random(3);
    random.fill(views.left, cv::RNG::NORMAL, 128, 2);
    random.fill(views.right, cv::RNG::NORMAL, 128, 2);
    const CheckedPair report = check_pair(*views.pair(), {{0, 64}});
    QCOMPARE(finding_ids(report), "low_texture");
    QVERIFY(!report.vertical_offset_px && !row_misalignment(*views.pair()));
    VERIFY_CONTAINS(error_of([&] { rectified_by_features(*views.pair()); }), "too few features");
    VERIFY_CONTAINS(with_right(cv::Mat1b(left_.size(), 105)).findings.at(0).message.c_str(),
                    "right view is plain");
  }

  void invalid_borders_are_not_part_of_the_scene() {
    StereoPair pair = *make_stereo_pair(left_, right_);
    for (HostPicture* view : {&pair.left, &pair.right}) {
      view->valid = cv::Mat1b(pair.size(), 255);
      view->valid.rowRange(0, 300) = 0;
    }
    // What is marked invalid would be dark, off the rows and far away.
    const cv::Mat wrong = moved_view(right_, {100, 3}) * 0.4;
    const HostPicture spoiled = make_stereo_pair(left_, wrong)->right;
    for (int channel = 0; channel < 3; ++channel) {
      spoiled.plane(channel).copyTo(pair.right.plane(channel), ~pair.right.valid);
    }
    const CheckedPair report = check_pair(pair, {{0, 64}});
    QCOMPARE(finding_ids(report), "");
    QVERIFY(report.estimate.range.min >= 0);

    pair.left.valid = 0;
    QVERIFY(!check_pair(pair).estimate.notices.empty());
  }

  void any_size_gets_a_report() {
    for (const cv::Size size :
         {cv::Size(1, 1), {2, 2}, {9, 9}, {17, 16}, {5000, 1}, {1, 5000}, {9000, 20}, {20, 9000}}) {
      const SharedPair pair = shifted_noise(size, 1).pair();
      const CheckedPair report = check_pair(*pair, {{0, 16}});
      for (const Finding& finding : report.findings) QVERIFY(finding.remedies.empty());
      QVERIFY(report.estimate.range.count >= 1 && report.estimate.range.count <= size.width);
    }
  }
};

VERGENCE_SUITE(InputCheckTest, "input_check");

}  // namespace vergence::test

#include "input_check_test.moc"
