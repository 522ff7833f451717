#include "app/render/stixel_picture.h"

#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class StixelPictureTest : public QObject {
  Q_OBJECT

  static constexpr uint8_t kGrey = 100;
  static constexpr ValueRange kRange{2, 32};

  /// With f·B = 32, so that the colours span 1 to 16 m. The last column is narrower, and has no object.
  static MatchResult three_columns(bool is_calibrated = true) {
    const cv::Mat1b grey(20, 12, kGrey);
    StereoPair pair = *make_stereo_pair(grey, grey);
    if (is_calibrated) pair.geometry = Geometry{.focal_px = 64, .baseline_m = 0.5};
    StixelWorld world;
    world.stixels = {
        {StixelClass::Sky, 0, 5, 0, 3, 0, NAN, NAN},       {StixelClass::Object, 0, 5, 4, 9, 2, 16, 1.5F},
        {StixelClass::Object, 0, 5, 10, 15, 32, 1, 0.1F},  {StixelClass::Ground, 0, 5, 16, 19, 40, 0.8F, NAN},
        {StixelClass::Object, 5, 5, 0, 9, 4, 8, 1.25F},    {StixelClass::Ground, 5, 5, 10, 19, 40, 0.8F, NAN},
        {StixelClass::Ground, 10, 2, 0, 19, 40, 0.8F, NAN}};
    MatchResult result;
    result.pair = std::make_shared<const StereoPair>(pair);
    result.stixels = std::make_shared<const StixelWorld>(world);
    return result;
  }

  static cv::Vec3b color_number(int index) { return color_table(kStixelColorMap)(0, index); }

 private slots:
  void objects_are_coloured_by_the_logarithm_of_their_distance() {
    const cv::Mat3b picture = render_stixels(three_columns(), {.opacity = 1}, kRange);
    QCOMPARE(picture(6, 1), color_number(0));
    QCOMPARE(picture(12, 1), color_number(255));
    QCOMPARE(picture(4, 6), color_number(64));  // 8 m is one of four halvings from 16 m.
  }

  void without_calibration_they_are_coloured_by_disparity() {
    const cv::Mat3b picture = render_stixels(three_columns(false), {.opacity = 1}, kRange);
    QCOMPARE(picture(4, 6), color_number(17));  // 255 · (4 − 2) / 30.
  }

  void a_bar_is_translucent_with_solid_ends_and_a_dark_seam() {
    const cv::Mat3b picture = render_stixels(three_columns(), {.free_space = false, .opacity = 0.5F}, kRange);
    const cv::Vec3b color = color_number(64);
    QCOMPARE(picture(0, 5), color);
    QCOMPARE(picture(9, 8), color);
    for (int channel = 0; channel < 3; ++channel) {
      QVERIFY(std::abs(2 * picture(4, 5)[channel] - color[channel] - kGrey) <= 1);
      QVERIFY(picture(4, 9)[channel] < picture(4, 8)[channel]);
    }
    QCOMPARE(picture(10, 6), cv::Vec3b::all(kGrey));
  }

  void ground_and_sky_are_drawn_only_when_asked_for() {
    const cv::Vec3b grey = cv::Vec3b::all(kGrey);
    const cv::Mat3b ground = render_stixels(three_columns(), {.ground = true}, kRange);
    QVERIFY(ground(19, 11) != grey && ground(0, 0) == grey);
    const cv::Mat3b sky = render_stixels(three_columns(), {.sky = true}, kRange);
    QVERIFY(sky(19, 11) == grey && sky(0, 0) != grey);
  }

  void the_free_space_line_joins_the_bases_of_the_lowest_objects() {
    cv::Mat3b expected(20, 12, cv::Vec3b::all(kGrey));
    for (const cv::Rect& part : {cv::Rect(0, 14, 5, 2), cv::Rect(4, 8, 1, 8), cv::Rect(5, 8, 5, 2)})
      expected(part) = cv::Vec3b::all(255);
    QCOMPARE(cv::norm(render_stixels(three_columns(), {.opacity = 0}, kRange), expected), 0.0);
  }
};

VERGENCE_SUITE(StixelPictureTest, "stixel_picture");

}  // namespace vergence::test

#include "stixel_picture_test.moc"
