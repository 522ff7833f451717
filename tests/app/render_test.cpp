#include "app/render/anaglyph.h"
#include "app/render/pictures.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class RenderTest : public QObject {
  Q_OBJECT

 private slots:
  void jet_runs_from_blue_to_red_with_black_holes() {
    const cv::Mat3b picture = colorize(cv::Mat1f({1, 4}, {-5, 10, 20, INFINITY}), ColorMap::Jet, {10, 20});
    QVERIFY(same_pixels(picture, cv::Mat3b({1, 4}, {cv::Vec3b(128, 0, 0), cv::Vec3b(128, 0, 0),
                                                    cv::Vec3b(0, 0, 128), cv::Vec3b()})));
  }

  void the_automatic_range_ignores_strays() {
    cv::Mat1f values(100, 100, 10.5F);
    values.rowRange(0, 50) = 30.5F;
    values(3, 3) = 900;
    values(4, 4) = INFINITY;
    QCOMPARE(automatic_range(values), (ValueRange{10, 31}));
    QCOMPARE(automatic_range(cv::Mat1f(1, 1, 4)), (ValueRange{4, 5}));
    QCOMPARE(automatic_range(cv::Mat1f(1, 1, INFINITY)), (ValueRange{0, 1}));
  }

  void the_anaglyph_has_the_left_view_in_red() {
    const SharedPair pair = make_stereo_pair(cv::Mat3b(1, 1, cv::Vec3b::all(200)), cv::Mat1b(1, 1, 50));
    QCOMPARE(render_anaglyph(*pair)(0, 0), cv::Vec3b(50, 50, 200));
  }

  void borders_without_an_image_are_not_outliers() {
    StereoPair pair = *make_stereo_pair(cv::Mat1b(1, 3, 100), cv::Mat1b(1, 3, 100));
    pair.left.valid = cv::Mat1b({1, 3}, {0, 255, 255});
    MatchResult result;
    result.pair = std::make_shared<const StereoPair>(pair);
    result.outliers = cv::Mat1b({1, 3}, {128, 128, 255});
    QCOMPARE(class_share(result.outliers, 128, pair.left.valid), 50.0);
    QCOMPARE(render_outliers(result)(0, 0), cv::Vec3b());
  }

  void blends_and_outliers_by_hand() {
    MatchResult result;
    result.pair = make_stereo_pair(cv::Mat1b(1, 4, 100), cv::Mat1b(1, 4, 100));
    result.disparity = cv::Mat1f(1, 4, 0.0F);
    result.outliers = cv::Mat1b({1, 4}, {255, 128, 0, 0});
    QCOMPARE(render_disparity(result, {ColorMap::Jet, ValueRange{0, 1}, 0.5F})(0, 0), cv::Vec3b(114, 50, 50));
    QCOMPARE(class_share(result.outliers, 0), 50.0);
    QCOMPARE(render_outliers(result)(0, 0), cv::Vec3b::all(82));
    QCOMPARE(render_outliers(result)(0, 1), outlier_class(128).color);
  }
};

VERGENCE_SUITE(RenderTest, "render");

}  // namespace vergence::test

#include "render_test.moc"
