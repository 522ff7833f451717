#include "app/input/camera_setup.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/camera/depth_file.h"
#include "app/check/matches.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

/// Made-up rigs with a baseline of 0.2 m look at a textured wall that is 2 m away.
class CameraSetupTest : public QObject {
  Q_OBJECT

  static inline const cv::Size kSize{320, 240};

  static RawRig rig_with(const std::vector<double>& terms, bool is_fisheye = false,
                         const cv::Vec3d& turn = {0.02, -0.03, 0.02}) {
    RawRig rig{{{200, 0, 158, 0, 200, 121, 0, 0, 1}, terms, is_fisheye},
               {{200, 0, 164, 0, 200, 121, 0, 0, 1}, terms, is_fisheye},
               {},
               {-0.2, 0, 0}};
    cv::Rodrigues(turn, rig.rotation);
    return rig;
  }

  static cv::Mat view_of_wall(const Lens& lens, const cv::Matx33d& rotation, const cv::Vec3d& translation) {
    cv::Mat1b wall(200, 200);
    cv::RNG(1).fill(wall, cv::RNG::UNIFORM, 0, 256);
    cv::Mat2d places(kSize);
    places.forEach([](cv::Vec2d& place, const int* at) { place = cv::Vec2d(at[1], at[0]); });
    cv::Mat2d rays;
    if (lens.is_fisheye) {
      cv::fisheye::undistortPoints(places.reshape(2, 1), rays, lens.matrix, lens.distortion);
    } else {
      cv::undistortPoints(places.reshape(2, 1), rays, lens.matrix, lens.distortion);
    }
    const cv::Vec3d origin = -(rotation.t() * translation);
    std::transform(rays.begin(), rays.end(), places.begin(), [&](const cv::Vec2d& ray) {
      const cv::Vec3d direction = rotation.t() * cv::Vec3d(ray[0], ray[1], 1);
      const cv::Vec3d point = origin + direction * ((2 - origin[2]) / direction[2]);
      return cv::Vec2d(100 + 16 * point[0], 100 + 16 * point[1]);
    });
    cv::Mat view;
    cv::remap(wall, view, cv::Mat2f(places), cv::noArray(), cv::INTER_CUBIC);
    return view;
  }

  static StereoPair seen_by(const RawRig& rig) {
    return *make_stereo_pair(view_of_wall(rig.left, cv::Matx33d::eye(), {}),
                             view_of_wall(rig.right, rig.rotation, rig.translation));
  }

  InputOptions options_for(const RawRig& rig, const std::optional<cv::Matx44d>& q = {}) const {
    cv::FileStorage file(folder_ / "rig.yml", cv::FileStorage::WRITE);
    file << "K1" << rig.left.matrix << "D1" << rig.left.distortion << "K2" << rig.right.matrix << "D2"
         << rig.right.distortion << "R" << rig.rotation << "T" << rig.translation;
    if (q) file << "Q" << *q;
    return {.camera = {.calibration = {folder_ / "rig.yml"}}};
  }

  static double wall_depth(const StereoPair& pair, const CameraSetup& setup) {
    const PointMatches matches = match_features(setup.warp ? warped(pair, *setup.warp) : pair);
    const double disparity =
        match_quantile(matches, 0.5, setup.is_vertical ? &PointMatch::row_offset : &PointMatch::disparity);
    return setup.geometry.value().depth_of(static_cast<float>(disparity));
  }

  static QString notices_in(const CameraSetup& setup) {
    QString text;
    for (const std::string& notice : setup.notices) text += notice.c_str();
    return text;
  }

  static QString refusal_of_metres(StereoPair pair, const CameraSetup& setup) {
    setup.describe(pair);
    return error_of([&] { require_geometry(pair, "z.pfm"); });
  }

  Scratch folder_;

 private slots:
  void a_rig_that_drifted_is_still_rectified() {
    // Its raw rows line up best, but if they were taken as rectified, the wall would be 2.9 m away.
    const StereoPair pair = seen_by(rig_with({0, 0, 0, 0, 0}, false, {}));
    const CameraSetup setup =
        set_up_camera(pair, {}, options_for(rig_with({0, 0, 0, 0, 0}, false, {0.0045, 0, 0})));
    QVERIFY(setup.warp.has_value());
    QCOMPARE_LT(std::abs(wall_depth(pair, setup) - 2), 0.02);
    VERIFY_CONTAINS(notices_in(setup), "looks stale");
  }

  void rectified_views_have_metres_only_with_their_own_camera() {
    const RawRig rig = rig_with({-0.2, 0.05, 0, 0, 0});
    const Lens rectified{{170, 0, 160, 0, 170, 120, 0, 0, 1}, {}};
    const StereoPair pair = seen_by({rectified, rectified, cv::Matx33d::eye(), rig.translation});
    const CameraSetup unknown = set_up_camera(pair, {}, options_for(rig));
    QVERIFY(!unknown.warp);
    VERIFY_CONTAINS(refusal_of_metres(pair, unknown), "add P1 and P2");

    const CameraSetup stated = set_up_camera(
        pair, {}, options_for(rig, cv::Matx44d(1, 0, 0, -160, 0, 1, 0, -120, 0, 0, 0, 170, 0, 0, 5, 0)));
    QVERIFY(!stated.warp);
    QCOMPARE_LT(std::abs(wall_depth(pair, stated) - 2), 0.02);
  }

  void the_rows_settle_four_terms() {
    for (const RawRig& rig :
         {rig_with({0.02, -0.01, 0.002, 0.001}, true), rig_with({-0.2, 0.05, 0.002, 0.001})}) {
      const StereoPair pair = seen_by(rig);
      const CameraSetup setup = set_up_camera(pair, {}, options_for(rig));
      QCOMPARE(QString::fromStdString(setup.rectification).contains("fisheye"), rig.left.is_fisheye);
      QCOMPARE_LT(std::abs(wall_depth(pair, setup) - 2), 0.02);
      QVERIFY(!notices_in(setup).contains("distortion terms") && !notices_in(setup).contains("stale"));
    }
  }

  void a_vertical_rig_gets_its_columns_lined_up() {
    RawRig rig = rig_with({-0.2, 0.05, 0, 0, 0});
    rig.translation = {0, -0.2, 0};
    const StereoPair pair = seen_by(rig);
    const CameraSetup setup = set_up_camera(pair, {}, options_for(rig));
    QVERIFY(setup.is_vertical && !notices_in(setup).contains("stale"));
    QCOMPARE_LT(std::abs(wall_depth(pair, setup) - 2), 0.02);
  }

  void a_scene_beyond_infinity_is_said() {
    const StereoPair pair = seen_by(rig_with({0, 0, 0, 0, 0}, false, {}));
    RawRig wrong = rig_with({0, 0, 0, 0, 0}, false, {});
    wrong.right.matrix(0, 2) -= 25;
    wrong.right.matrix(1, 2) += 0.01;
    VERIFY_CONTAINS(notices_in(set_up_camera(pair, {}, options_for(wrong))),
                    "100 % of the scene beyond infinity");
  }

  void metres_wait_for_the_unit() {
    const StereoPair pair = *shifted_noise(kSize, 3).pair();
    RawRig rig = rig_with({0, 0, 0, 0, 0}, false, {});
    rig.translation = {-120, 0, 0};
    rig.right = rig.left;
    for (InputOptions options :
         {options_for(rig), InputOptions{.camera = {.focal_px = 200, .baseline = 120}}}) {
      const CameraSetup waiting = set_up_camera(pair, {}, options);
      QCOMPARE(waiting.unitless_baseline, 120.0);
      VERIFY_CONTAINS(refusal_of_metres(pair, waiting), "--baseline-unit");
      options.camera.metres_per_unit = 0.001;
      QCOMPARE(set_up_camera(pair, {}, options).geometry.value().depth_of(8), 3.0F);
    }
    QCOMPARE(
        set_up_camera(pair, {}, {.camera = {.focal_px = 200, .baseline = 10}}).geometry.value().baseline_m,
        10.0);
  }
};

VERGENCE_SUITE(CameraSetupTest, "camera_setup");

}  // namespace vergence::test

#include "camera_setup_test.moc"
