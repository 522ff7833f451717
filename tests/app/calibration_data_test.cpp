#include <opencv2/features2d.hpp>

#include "app/camera/rectify.h"
#include "app/io/image_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

/// Files from real cameras and data sets, under VERGENCE_DATA.
class CalibrationDataTest : public QObject {
  Q_OBJECT

  /// The median of |y_left − y_right| over distinctive SIFT matches.
  static double row_misalignment(const StereoPair& pair) {
    std::array<std::vector<cv::KeyPoint>, 2> points;
    std::array<cv::Mat, 2> descriptors;
    cv::SIFT::create()->detectAndCompute(pair.left.to_bgr(), pair.left.valid, points[0], descriptors[0]);
    cv::SIFT::create()->detectAndCompute(pair.right.to_bgr(), pair.right.valid, points[1], descriptors[1]);
    std::vector<std::vector<cv::DMatch>> matches;
    cv::BFMatcher().knnMatch(descriptors[0], descriptors[1], matches, 2);
    std::vector<double> offsets;
    for (const std::vector<cv::DMatch>& best : matches) {
      if (best[0].distance > 0.6 * best[1].distance) continue;
      offsets.push_back(std::abs(points[0][best[0].queryIdx].pt.y - points[1][best[0].trainIdx].pt.y));
    }
    std::ranges::sort(offsets);
    return offsets.at(offsets.size() / 2);
  }

  Path data_ = qEnvironmentVariable("VERGENCE_DATA").toStdString();

 private slots:
  void initTestCase() {
    if (data_.empty()) QSKIP("VERGENCE_DATA is not set");
  }

  void calibrations_give_the_known_values_data() {
    QTest::addColumn<double>("baseline");
    QTest::addColumn<double>("focal");
    QTest::addColumn<bool>("is_raw");
    QTest::newRow("formats/euroc") << 0.110078 << 458.654 << true;
    QTest::newRow("formats/kalibr") << 0.110078 << 458.654 << true;
    QTest::newRow("formats/kitti-calib/odometry.txt") << 0.532332 << 718.856 << false;
    QTest::newRow("formats/kitti-calib/stereo2012.txt") << 0.537151 << 707.0912 << false;
    for (const char* set : {"kitti-raw", "kitti2015", "kitti-road"})
      QTest::newRow(set) << 0.532725 << 721.5377 << false;
    QTest::newRow("formats/opencv-yml/intrinsics.yml formats/opencv-yml/extrinsics.yml")
        << 100.284 << 438.1446 << true;
    QTest::newRow("formats/opencv-yml/kitti_2011_09_26.yml") << 0.537168 << 984.2439 << true;
    QTest::newRow("formats/ros-camera-info") << 0.063373 << 380.57128 << true;
    QTest::newRow("formats/zed") << 0.120 << 1401.79 << true;
    QTest::newRow("middlebury2014/Motorcycle") << 0.193001 << 999.421 << false;
    QTest::newRow("rigs/calibrations/K.txt") << 0.063 << 754.66809 << false;
    QTest::newRow("rigs/calibrations/oak-d.json") << 0.073808 << 808.27112 << true;
    QTest::newRow("rigs/calibrations/orb-slam.yaml") << 0.110078 << 435.2047 << true;
    QTest::newRow("rigs/calibrations/ost.txt") << 0.145418 << 702.9002 << true;
    QTest::newRow("rigs/calibrations/own-keys.yml") << 46.9943 << 1116.7441 << true;
    QTest::newRow("rigs/calibrations/ros-echo") << 0.049985 << 383.15729 << false;
    QTest::newRow("rigs/calibrations/ros-positive-tx") << 0.049985 << 383.15729 << false;
    QTest::newRow("rigs/calibrations/zed-x.conf") << 0.0498792 << 736.862 << true;
  }

  void calibrations_give_the_known_values() {
    QFETCH(double, baseline);
    QFETCH(double, focal);
    QFETCH(bool, is_raw);
    std::vector<Path> files;
    for (const QString& name : QString(QTest::currentDataTag()).split(' '))
      files.push_back(data_ / name.toStdString());
    const Calibration calibration = read_calibration(files);
    QVERIFY(std::abs(calibration.geometry.value().baseline_m / baseline - 1) < 1e-5);
    QVERIFY(std::abs(calibration.geometry.value().focal_px / focal - 1) < 1e-6);
    QCOMPARE(calibration.rig.has_value(), is_raw);
  }

  void the_size_picks_a_zed_mode() {
    const auto focal_at = [this](cv::Size size) {
      return read_calibration({data_ / "formats/zed"}, {size}).geometry.value().focal_px;
    };
    QCOMPARE(focal_at({1920, 1080}), 1401.79);
    QCOMPARE(focal_at({1280, 720}), 700.895);
    QCOMPARE(focal_at({672, 376}), 350.4475);
    VERIFY_CONTAINS(error_of([&] { focal_at({960, 540}); }), "1280×720 or 672×376");
  }

  void a_files_own_rectification_agrees_with_its_rig() {
    const Path formats = data_ / "formats";
    for (const std::vector<Path>& files :
         {std::vector{formats / "ros-camera-info"},
          std::vector{formats / "opencv-yml/intrinsics.yml", formats / "opencv-yml/extrinsics.yml"}}) {
      const Calibration calibration = read_calibration(files, {cv::Size(640, 480)});
      const RawRig rig = calibration.rig.value();
      QCOMPARE(rectified_geometry(rig), calibration.geometry.value());
      const cv::Vec3d point(0.3, -0.2, 2);
      const cv::Vec3d step =
          rig.right.rectification.value().rotation * (rig.rotation * point + rig.translation) -
          rig.left.rectification.value().rotation * point;
      QVERIFY(cv::norm(step + cv::Vec3d(calibration.geometry.value().baseline_m, 0, 0)) < 1e-6);
    }
  }

  void euroc_rows_line_up() {
    const std::string frame = "1403715273262142976.png";
    const Path cameras = data_ / "formats/euroc/mav0";
    const SharedPair raw = read_stereo_pair(cameras / "cam0/data" / frame, cameras / "cam1/data" / frame);
    QVERIFY(row_misalignment(*raw) > 10);
    for (const char* folder : {"formats/euroc", "formats/kalibr"}) {
      const RawRig rig = read_calibration({data_ / folder}, {raw->size()}).rig.value();
      const auto [left, right] = rectifying_tables(rig, raw->size());
      const double rows = row_misalignment(resampled(*raw, left, right));
      qInfo("%s: %.3f px", folder, rows);
      QVERIFY(rows < 0.5);
    }
  }
};

VERGENCE_SUITE(CalibrationDataTest, "calibration_data");

}  // namespace vergence::test

#include "calibration_data_test.moc"
