#include <opencv2/imgcodecs.hpp>

#include "app/io/ground_truth.h"
#include "app/rig/range.h"
#include "gpu/runtime/limits.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class InputCheckRangeTest : public QObject {
  Q_OBJECT

  const cv::Mat left_ = cv::imread(kSampleFolder / "im0.png");
  const cv::Mat right_ = cv::imread(kSampleFolder / "im1.png");
  const cv::Mat1f truth_ = read_truth({kSampleFolder / "disp0GT.pfm"}, left_.size())->disparity;

  QString fault_with(const cv::Mat& right, double added = 0) const {
    const RangeEstimate estimate = estimate_range(*make_stereo_pair(left_, right));
    return estimate.is_measured ? range_fault(estimate.range, truth_ + added) : "a guess";
  }

 private slots:
  void it_fits_the_scene_wherever_its_disparities_lie() {
    for (const double added : {0, -12, -30, -200, 250}) {
      QCOMPARE(fault_with(moved_view(right_, {-added, 0}), added), "");
    }
  }

  void it_fits_a_flat_scene() {
    for (const int disparity : {-2, 0, 5, 90}) {
      const DisparityRange range = estimate_range(*shifted_noise({320, 200}, disparity).pair()).range;
      QCOMPARE(range_fault(range, cv::Mat1f(1, 1, disparity)), "");
    }
  }

  void it_takes_in_a_pole_or_a_small_block_far_in_front() {
    for (const cv::Size size : {cv::Size(10, 300), cv::Size(30, 30)}) {
      const cv::Mat left = left_.clone();
      const cv::Mat right = right_.clone();
      left_(cv::Rect({200, 100}, size)).copyTo(left(cv::Rect({500, 100}, size)));
      left_(cv::Rect({200, 100}, size)).copyTo(right(cv::Rect({390, 100}, size)));
      const SharedPair pair = make_stereo_pair(left, right);
      const RangeEstimate estimate = estimate_range_if_exceeded(*pair, {0, 80}).value_or(RangeEstimate{});
      QVERIFY(estimate.range.max() > 110 && estimate.range.max() < 140);
      VERIFY_CONTAINS(QString::fromStdString(
                          find_range_too_small(estimate, pair->size(), {0, 80}).value_or(Finding{}).message),
                      "0 to 79 misses a near object");
      QVERIFY(!find_range_too_small(estimate, pair->size(), {0, 113}));
    }
    QVERIFY(!estimate_range_if_exceeded(*make_stereo_pair(left_, right_), {0, 80}));
  }

  void it_does_not_need_rows_that_line_up() { QCOMPARE(fault_with(moved_view(right_, {0, 25})), ""); }

  void stray_matches_are_ignored() {
    const cv::Mat right = right_.clone();
    for (const int y : {60, 200, 340}) {
      left_(cv::Rect(400, y, 24, 24)).copyTo(right(cv::Rect(100, y, 24, 24)));
      left_(cv::Rect(200, y + 40, 24, 24)).copyTo(right(cv::Rect(500, y + 40, 24, 24)));
    }
    QCOMPARE(fault_with(right), "");
  }

  void a_small_near_object_is_not_a_stray() {
    const ImagePair views = shifted_noise({320, 200}, 4);
    const cv::Mat object = left_(cv::Rect(400, 200, 36, 36));
    cv::extractChannel(object, views.left(cv::Rect(200, 80, 36, 36)), 1);
    cv::extractChannel(object, views.right(cv::Rect(130, 80, 36, 36)), 1);
    QCOMPARE(range_fault(estimate_range(*views.pair()).range, cv::Mat1f({1, 2}, {4, 70})), "");
  }

  void too_few_matches_give_a_guess_and_say_so() {
    const RangeEstimate estimate =
        estimate_range(*make_stereo_pair(cv::Mat1b(480, 640, 90), cv::Mat1b(480, 640, 90)));
    QCOMPARE(estimate.range, (DisparityRange{0, 160}));
    VERIFY_CONTAINS(estimate.notices.at(0).message.c_str(), "too few matches");
  }

  void it_stays_within_what_can_be_searched() {
    Correspondences matches;
    for (int disparity = 0; disparity < 5000; disparity += 10) {
      matches.push_back({cv::Point(disparity, 0), {}});
    }
    const DisparityRange range = range_around(matches, {20000, 4000}).range;
    QCOMPARE(range.count, kMaxDisparityCount);
    QVERIFY(range.min < 2500 && range.max() > 2500);
  }
};

VERGENCE_SUITE(InputCheckRangeTest, "input_check_range");

}  // namespace vergence::test

#include "input_check_range_test.moc"
