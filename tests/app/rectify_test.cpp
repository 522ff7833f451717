#include "app/camera/rectify.h"

#include <opencv2/calib3d.hpp>

#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class RectifyTest : public QObject {
  Q_OBJECT

  /// What the lens sees of a small, soft light at `point`.
  static cv::Mat1f light_seen(const Lens& lens, const cv::Vec3d& point) {
    std::vector<cv::Point2d> place;
    const std::vector<cv::Point3d> points = {point};
    if (lens.is_fisheye) {
      cv::fisheye::projectPoints(points, place, cv::Vec3d(), cv::Vec3d(), lens.matrix, lens.distortion);
    } else {
      cv::projectPoints(points, cv::Vec3d(), cv::Vec3d(), lens.matrix, lens.distortion, place);
    }
    cv::Mat1f image(240, 320);
    for (int y = 0; y < image.rows; ++y) {
      for (int x = 0; x < image.cols; ++x) {
        const cv::Point2d away = cv::Point2d(x, y) - place.front();
        image(y, x) = static_cast<float>(std::exp(-away.dot(away) / 4));
      }
    }
    return image;
  }

  static cv::Point2d centre_of_light(const HostPicture& picture) {
    cv::Point2d sum;
    for (auto level = picture.planes.begin(); level != picture.planes.end(); ++level)
      sum += cv::Point2d(level.pos()) * *level;
    return sum / cv::sum(picture.planes)[0];
  }

  static StereoPair rectified_by(const RawRig& rig, const cv::Mat& left, const cv::Mat& right) {
    const RemapTables tables = rectifying_tables(rig, left.size());
    return resampled(*make_stereo_pair(left, right), tables.left, tables.right);
  }

  static RawRig skewed_rig(const std::vector<double>& terms, bool is_fisheye) {
    RawRig rig{{{250, 0, 158, 0, 252, 123, 0, 0, 1}, terms, is_fisheye},
               {{255, 0, 165, 0, 254, 115, 0, 0, 1}, terms, is_fisheye},
               {},
               {-0.2, 0.01, -0.015}};
    cv::Rodrigues(cv::Vec3d(0.02, -0.04, 0.03), rig.rotation);
    return rig;
  }

 private slots:
  void a_point_lands_on_one_row_at_its_true_distance() {
    for (const RawRig& rig :
         {skewed_rig({-0.25, 0.08, 0.002, -0.001}, false), skewed_rig({0.05, -0.01, 0, 0}, true)}) {
      for (const cv::Vec3d& point :
           {cv::Vec3d(0, 0, 2), cv::Vec3d(0.7, -0.5, 1.8), cv::Vec3d(-0.4, 0.4, 1.5)}) {
        const StereoPair pair = rectified_by(rig, light_seen(rig.left, point),
                                             light_seen(rig.right, rig.rotation * point + rig.translation));
        const cv::Point2d left = centre_of_light(pair.left);
        const cv::Point2d right = centre_of_light(pair.right);
        QCOMPARE_LT(std::abs(left.y - right.y), 0.1);
        const Geometry geometry = rectified_geometry(rig);
        const cv::Vec3d ray((left.x - geometry.cx) / geometry.focal_px,
                            (left.y - geometry.cy) / geometry.focal_px, 1);
        const double distance = cv::norm(ray) * geometry.depth_of(static_cast<float>(left.x - right.x));
        QCOMPARE_LT(std::abs(distance / cv::norm(point) - 1), 0.005);
      }
    }
  }

  void what_lies_beyond_the_lens_is_invalid_and_black() {
    const cv::Mat1b white(240, 320, 255);
    // The first reaches outside the image, and the second folds back into it.
    for (const double k1 : {0.4, -1.2}) {
      const StereoPair pair = rectified_by(skewed_rig({k1, 0, 0, 0}, false), white, white);
      QCOMPARE(pair.left.valid(0, 0), 0);
      QCOMPARE(pair.left.valid(120, 160), 255);
      QVERIFY(same_pixels(pair.left.planes == UINT16_MAX, pair.left.valid));
    }
  }

  void what_lies_beyond_a_pole_is_invalid() {
    // The model (1 - 3.9 r²) / (1 - 4 r²) is tame on both sides of its pole at r = 0.5, which is 100 px out.
    const Lens lens{{200, 0, 160, 0, 200, 120, 0, 0, 1}, {-3.9, 0, 0, 0, 0, -4, 0, 0}};
    const cv::Mat1b white(240, 320, 255);
    const StereoPair pair = rectified_by({lens, lens, cv::Matx33d::eye(), {-0.1, 0, 0}}, white, white);
    QCOMPARE(cv::countNonZero(pair.left.valid.row(120).colRange(160, 250)), 90);
    QCOMPARE(cv::countNonZero(pair.left.valid.row(120).colRange(261, 320)), 0);
  }

  void shifts_and_homographies_move_pixels_and_masks() {
    const StereoPair pair = *shifted_noise({40, 30}, 3, CV_8UC3).pair();
    const StereoPair shifted = resampled(pair, {}, shifted_table({}, pair.size(), {0, 2}));
    QVERIFY(shifted.id != pair.id && shifted.left.valid.empty());

    QVERIFY(same_pixels(shifted.right.plane(2).rowRange(2, 30), pair.right.plane(2).rowRange(0, 28)));
    QCOMPARE(cv::countNonZero(shifted.right.valid), 40 * 28);

    const cv::Mat2f to_the_right = homography_table({1, 0, 5, 0, 1, 0, 0, 0, 1}, pair.size());
    const StereoPair moved = resampled(shifted, to_the_right, to_the_right);
    QCOMPARE(moved.left.planes(7, 15), pair.left.planes(7, 10));
    QCOMPARE(cv::countNonZero(moved.right.valid), 35 * 28);
    const StereoPair at_once = resampled(pair, {}, shifted_table(to_the_right, pair.size(), {0, 2}));
    QVERIFY(same_pixels(at_once.right.planes, moved.right.planes) &&
            same_pixels(at_once.right.valid, moved.right.valid));
  }
};

VERGENCE_SUITE(RectifyTest, "rectify");

}  // namespace vergence::test

#include "rectify_test.moc"
