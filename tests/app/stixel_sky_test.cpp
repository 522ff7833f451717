#include <opencv2/imgproc.hpp>

#include "app/pipeline/pipeline.h"
#include "app/synthetic/street.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

/// A plain box stands 10 m ahead on the rendered road, between grainy ones that lend the matcher wrong
/// guesses.
class StixelSkyTest : public DeviceTest {
  Q_OBJECT

  static inline const cv::Size kSize{640, 240};
  /// With f = 400 and the horizon on row 108, the box fills columns 260 to 379 and ends on row 168.
  static constexpr int kBase = 168;

  SharedStixels stixels_with(const cv::Scalar& sky, const cv::Scalar& paint, int box_top) {
    static const StreetFrame street =
        render_street(kSize, {{-9, 14, 2, 9, 1, {0.3F, 0.5F, 0.3F}}, {6, 14, 2, 9, 1, {0.3F, 0.4F, 0.6F}}});
    static const StreetFrame from_the_right =
        render_street(kSize, {{-9.5F, 14, 2, 9, 1, {}}, {5.5F, 14, 2, 9, 1, {}}});
    const auto repaint = [&](const cv::Mat3b& view, const cv::Mat1b& mask, int disparity) {
      cv::Mat3b painted = view.clone();
      painted.setTo(sky, mask == 0);
      painted(cv::Range(box_top, kBase), cv::Range(260 - disparity, 380 - disparity)).setTo(paint);
      return painted;
    };
    StereoPair pair = *make_stereo_pair(repaint(street.left, street.mask, 0),
                                        repaint(street.right, from_the_right.mask, 20));
    pair.geometry = street_geometry(kSize);
    return Pipeline(device()).match(std::make_shared<const StereoPair>(pair), {}, {.stixels = true})->stixels;
  }

  static Stixel stixel_at(const StixelWorld& world, int x, int y) {
    const auto found = std::ranges::find_if(world.stixels, [&](const Stixel& stixel) {
      return cv::Rect(stixel.x, stixel.top, stixel.width, stixel.bottom + 1 - stixel.top)
          .contains(cv::Point{x, y});
    });
    return found == world.stixels.end() ? Stixel{} : *found;
  }

  static bool is_the_box(const Stixel& stixel) {
    return stixel.kind == StixelClass::Object && std::abs(stixel.distance_m - 10) < 1 &&
           std::abs(stixel.bottom - kBase) <= 5;
  }

 private slots:
  void a_sky_of_any_colour_is_sky() {
    for (const cv::Scalar& sky : {cv::Scalar::all(255), cv::Scalar::all(120), cv::Scalar(200, 130, 70)}) {
      const SharedStixels world = stixels_with(sky, cv::Scalar::all(200), 70);
      for (int x = 160; x < 470; x += 5) QCOMPARE(stixel_at(*world, x, 40).kind, StixelClass::Sky);
      for (int x = 275; x < 370; x += 5) QVERIFY(is_the_box(stixel_at(*world, x, 80)));
    }
  }

  void a_white_van_before_a_white_sky_stays_an_obstacle() {
    const SharedStixels world = stixels_with(cv::Scalar::all(255), cv::Scalar::all(255), 70);
    QCOMPARE(stixel_at(*world, 200, 40).kind, StixelClass::Sky);
    for (int x = 275; x < 370; x += 5) QVERIFY(is_the_box(stixel_at(*world, x, 140)));
  }

  void a_plain_wall_up_to_the_top_stays_an_obstacle() {
    const SharedStixels world = stixels_with(cv::Scalar::all(255), cv::Scalar::all(200), 0);
    for (int x = 275; x < 370; x += 5) QVERIFY(is_the_box(stixel_at(*world, x, 40)));
  }
};

VERGENCE_SUITE(StixelSkyTest, "stixel_sky");

}  // namespace vergence::test

#include "stixel_sky_test.moc"
