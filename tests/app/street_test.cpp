#include "app/synthetic/street.h"

#include "app/pipeline/pipeline.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class StreetTest : public QObject {
  Q_OBJECT

 private slots:
  void truth_by_hand() {
    // The focal length is 200, the principal point (159.5, 54) and the baseline 0.5 m.
    const StreetFrame frame = render_street({320, 120}, {{-1, 10, 2, 2, 1, {1, 1, 1}}});
    QCOMPARE(frame.disparity(60, 160), 10.0F);
    QCOMPARE(frame.disparity(114, 250), 20.0F);
    QCOMPARE(frame.disparity(10, 160), INFINITY);
    QCOMPARE(frame.mask(10, 160), 0);
    // The box starts at column 139.5, and hides 10 − 3 columns of the road at disparity 3 from the right
    // camera.
    QCOMPARE(cv::countNonZero(frame.mask.row(63).colRange(100, 200) == 128), 7);
  }

  void the_pictures_agree_with_the_truth() {
    const StreetFrame frame = render_street({384, 144}, street_boxes(7), 7);
    Device cpu({DeviceChoice::Cpu});
    const cv::Mat1f found = Pipeline(cpu).match(make_stereo_pair(frame.left, frame.right), {})->disparity;
    const cv::Mat seen = frame.mask == 255;
    QVERIFY(cv::countNonZero(seen & (cv::abs(found - frame.disparity) > 1)) < 0.05 * cv::countNonZero(seen));
  }
};

VERGENCE_SUITE(StreetTest, "street");

}  // namespace vergence::test

#include "street_test.moc"
