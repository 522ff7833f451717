#include "app/render/error_picture.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class EvaluationTest : public QObject {
  Q_OBJECT

  static constexpr float kNone = INFINITY;

  static SharedTruth truth_of(const cv::Mat1f& disparity, const cv::Mat1b& occluded = {}) {
    return std::make_shared<const GroundTruth>(GroundTruth{disparity, occluded});
  }

 private slots:
  void holes_can_be_ignored() {
    const SharedTruth truth = truth_of(cv::Mat1f(1, 4, 10));
    const Scores scores =
        evaluate(cv::Mat1f({1, 4}, {10, 12, kNone, kNone}), truth, Holes::Ignore)->scores.headline();
    QCOMPARE((std::array{scores.bad_1, scores.density, scores.mean_error}), (std::array{50.0, 50.0, 1.0}));
  }

  void scores_by_hand() {
    // The errors are 0.5, 1, 3, 4 (under 5 %), 6 (occluded), and one pixel without truth.
    const SharedTruth truth =
        truth_of(cv::Mat1f({1, 6}, {10, 10, 10, 100, 10, kNone}), cv::Mat1b({1, 6}, {0, 0, 0, 0, 1, 0}));
    const ScoreSheet sheet = evaluate(cv::Mat1f({1, 6}, {10.5F, 9, 13, 104, 4, 77}), truth)->scores;
    const Scores all = sheet.all.value();
    QCOMPARE((std::array{all.d1, all.bad_half, all.bad_1, all.bad_2, all.bad_4}),
             (std::array{20.0, 80.0, 60.0, 60.0, 20.0}));
    QCOMPARE(all.bad_3, 40.0);
    QCOMPARE(all.mean_error, 2.9);
    QCOMPARE(all.rms, std::sqrt(62.25 / 5));
    QCOMPARE(all.density, 100.0);
    QCOMPARE(sheet.headline().pixels, 4);
    QCOMPARE(sheet.headline().d1, 0.0);
    QCOMPARE(sheet.headline().bad_1, 50.0);
  }

  void holes_take_the_background_and_then_reach_the_borders() {
    cv::Mat1f map(5, 5, kNone);
    map(1, 1) = 7;
    map(1, 3) = 2;
    map(3, 4) = -1;
    const cv::Mat1f filled = fill_holes(map);
    for (const int y : {0, 1}) QVERIFY(same_pixels(filled.row(y), cv::Mat1f({1, 5}, {7, 7, 2, 2, 2})));
    QVERIFY(same_pixels(filled.row(2), map.row(2)));
    QVERIFY(same_pixels(filled.rowRange(3, 5), cv::Mat1f(2, 5, -1)));
  }

  void holes_are_filled_or_counted_as_bad() {
    const cv::Mat1f map = cv::Mat1f({1, 4}, {6, kNone, 5, 5});
    const SharedTruth truth = truth_of(cv::Mat1f(1, 4, 5));
    const ScoreSheet filled = evaluate(map, truth)->scores;
    const Scores strict = evaluate(map, truth, Holes::CountAsBad)->scores.headline();
    QVERIFY(!filled.non_occluded);
    QCOMPARE(filled.headline().d1, 0.0);
    QCOMPARE(filled.headline().density, 75.0);
    QCOMPARE(strict.d1, 25.0);
    QCOMPARE(strict.mean_error, 1.0 / 3);

    const Scores empty = evaluate(cv::Mat1f(1, 4, kNone), truth)->scores.headline();
    QCOMPARE(empty.bad_4, 100.0);
    QVERIFY(std::isnan(empty.rms));
  }

  void the_error_picture_has_kittis_colours() {
    const SharedTruth truth =
        truth_of(cv::Mat1f({1, 6}, {10, 10, 120, 10, 10, kNone}), cv::Mat1b({1, 6}, {0, 0, 0, 0, 1, 0}));
    const cv::Mat3b picture =
        render_error(*evaluate(cv::Mat1f({1, 6}, {10, 13, 125, kNone, 10, 1}), truth, Holes::CountAsBad));
    const std::vector<cv::Vec3b> expected = {{149, 54, 49}, {144, 224, 254}, {248, 243, 224},
                                             {38, 0, 165},  {74, 27, 24},    {0, 0, 0}};
    QVERIFY(same_pixels(picture, cv::Mat(expected).reshape(3, 1)));
  }
};

VERGENCE_SUITE(EvaluationTest, "evaluation");

}  // namespace vergence::test

#include "evaluation_test.moc"
