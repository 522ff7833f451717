#include "app/evaluate/plane.h"

#include "app/pipeline/margin.h"
#include "gpu/refine/maps.h"
#include "tests/support/posters.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace vergence::test {

class PlaneTest : public QObject {
  Q_OBJECT

  static inline const Geometry kCamera{400, kRigBaseline, 0, 239.5, 179.5};

  static ImagePair wall_at(const cv::Affine3d& pose) {
    const Lens lens{{400, 0, kCamera.cx, 0, 400, kCamera.cy, 0, 0, 1}, {0, 0, 0, 0}};
    return PosterCamera({lens, lens, cv::Matx33d::eye(), {-kRigBaseline, 0, 0}})
        .photograph(blotchy_wall(), pose);
  }

  static SharedPair with_camera(const ImagePair& views) {
    StereoPair pair = *views.pair();
    pair.geometry = kCamera;
    return std::make_shared<const StereoPair>(pair);
  }

  static MatchResult result_with(const cv::Mat1f& disparity) {
    MatchResult result;
    result.pair = with_camera(shifted_noise(disparity.size(), 1));
    result.disparity = disparity;
    result.outliers = cv::Mat1b(disparity.size(), kConsistent);
    return result;
  }

 private slots:
  void a_plane_is_measured_as_by_hand() {
    // f·B is 32, so 16 px is 2 m. A slope of 0.04 px per pixel is 16 px per focal length, which is 45°.
    cv::Mat1f disparity(kRigImage);
    for (int x = 0; x < disparity.cols; ++x) disparity.col(x) = 16 + 0.04 * (x - kCamera.cx);
    for (int y = 0; y < disparity.rows; ++y) disparity.row(y) += y % 2 == 0 ? 0.1 : -0.1;
    disparity.rowRange(130, 140) = INFINITY;
    const PlaneReport plane = measure_plane(result_with(disparity), {190, 130, 100, 100});
    QCOMPARE(plane.density, 90.0);
    QVERIFY(std::abs(plane.rms_px - 0.1) < 1e-3);
    QVERIFY(std::abs(plane.metres.value().distance_m - 2) < 1e-3);
    QVERIFY(std::abs(plane.metres.value().tilt_deg - 45) < 0.1);
    QVERIFY(std::abs(plane.metres.value().perpendicular_m - std::sqrt(2)) < 2e-3);
    // At 2 m, 0.1 px is 12.5 mm of depth, of which cos 45° lies along the normal.
    QVERIFY(std::abs(plane.metres.value().rms_m - 0.0088) < 2e-4);
  }

  void wrong_pixels_raise_the_rms_but_do_not_move_the_plane() {
    cv::Mat1f disparity(kRigImage, 16);
    disparity.colRange(0, 25) = 20;
    const PlaneReport plane = measure_plane(result_with(disparity), {0, 0, 100, 100});
    QCOMPARE(plane.disparity_px, 16.0);
    QCOMPARE(plane.rms_px, 2.0);
    VERIFY_CONTAINS(error_of([&] { measure_plane(result_with(disparity), {400, 0, 100, 100}); }), "480×360");
    disparity = INFINITY;
    VERIFY_CONTAINS(error_of([&] {
                      measure_plane(result_with(disparity), {0, 0, 100, 100});
                    }),
                    "too few valid");
  }

  void the_margin_covers_the_error_in_metres_data() {
    QTest::addColumn<QString>("preset");
    for (const char* preset : {"default", "accurate", "neural"}) QTest::newRow(preset) << preset;
  }

  void the_margin_covers_the_error_in_metres() {
    QFETCH(const QString, preset);
    Device device;
    Pipeline pipeline(device);
    int covered = 0;
    int tried = 0;
    for (const cv::Affine3d& pose : {cv::Affine3d(cv::Vec3d(0.1, 0.5, 0), {0, 0, 1.5}),
                                     cv::Affine3d(cv::Vec3d(-0.15, 0.05, 0), {0, 0, 2.6})}) {
      const SharedResult result =
          pipeline.match(with_camera(wall_at(pose)), preset_with_range(preset.toStdString(), {0, 48}),
                         {.margin = preset == "neural"});
      const cv::Vec3d normal = pose.rotation() * cv::Vec3d(0, 0, 1);
      for (int y = 20; y < 340; y += 17) {
        for (int x = 60; x < 460; x += 13) {
          const std::optional<double> margin = depth_margin(*result, {x, y});
          if (!margin) continue;
          const double truth = normal.dot(pose.translation()) / normal.dot(kCamera.point_at(x, y, 1));
          covered += std::abs(kCamera.depth_of(result->disparity(y, x)) - truth) <= *margin ? 1 : 0;
          ++tried;
        }
      }
    }
    qInfo("%d of %d", covered, tried);
    QVERIFY(tried > 1000);
    QVERIFY(covered > 0.95 * tried);
  }

  void the_command_reports_metres_only_with_a_camera() {
    const Scratch folder;
    const ImagePair views = wall_at({cv::Vec3d(0, 20 * CV_PI / 180, 0), {0, 0, 1.5}});
    std::vector<std::string> words = {"plane",
                                      folder.write_image("l.png", views.left),
                                      folder.write_image("r.png", views.right),
                                      "--region",
                                      "140,100,200,160",
                                      "--json"};
    const QJsonObject bare = run_program("vergence-cli", words).json();
    QCOMPARE(bare.keys(), (QStringList{"density", "disparity_px", "measured", "notices", "rms_px"}));
    words.insert(words.end(), {"--focal", "400", "--baseline", "0.08"});
    const QJsonObject metric = run_program("vergence-cli", words).json();
    QVERIFY(std::abs(metric["distance_m"].toDouble() - 1.5) < 0.005);
    QVERIFY(std::abs(metric["tilt_deg"].toDouble() - 20) < 0.5);
    QVERIFY(metric["rms_m"].toDouble() > 0 && metric["rms_m"].toDouble() < 0.015);
  }
};

VERGENCE_SUITE(PlaneTest, "plane");

}  // namespace vergence::test

#include "plane_test.moc"
