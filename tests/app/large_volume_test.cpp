#include "app/pipeline/pipeline.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

/// This is a suite of its own, so that CTest lists it as skipped on a machine with too little memory.
class LargeVolumeTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void a_volume_over_two_billion_cells_works() {
    if (device().memory().capacity() < size_t{12} << 30) QSKIP("This needs 12 GiB of free memory.");
    const SharedResult result = Pipeline(device()).match(shifted_noise({2100, 1050}, 900).pair(),
                                                         preset_with_range("default", {0, 1024}));
    QCOMPARE(result->strips, 1);
    const cv::Mat1f seen = result->disparity.colRange(900, 2100);
    QVERIFY(cv::countNonZero(cv::abs(seen - 900) <= 0.5) > 0.99 * seen.total());
    QCOMPARE(std::round(result->disparity(1049, 2000)), 900.0F);
  }
};

VERGENCE_SUITE(LargeVolumeTest, "large_volume");

}  // namespace vergence::test

#include "large_volume_test.moc"
