#include "app/compare/difference.h"
#include "app/compare/snapshot.h"
#include "app/compare/verdicts.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CompareTest : public QObject {
  Q_OBJECT

 private slots:
  void a_difference_is_now_minus_before() {
    const cv::Mat1f before = cv::Mat1f({1, 5}, {10, 10, 10, INFINITY, INFINITY});
    const cv::Mat1f now = cv::Mat1f({1, 5}, {10, 13, 9, 4, INFINITY});
    const Difference difference = difference_between(before, now);
    QCOMPARE(difference.values(1), 3.0F);
    QCOMPARE(difference.values(2), -1.0F);
    QCOMPARE(difference.limit, 3.0F);
    QCOMPARE(difference.moved, 20.0);
    QCOMPARE(difference.lone, 20.0);
    const cv::Mat3b picture = render_difference(difference);
    const cv::Mat3b colors = difference_colors();
    QVERIFY(picture(0) == colors(127) && picture(1) == colors(254) && picture(2) == colors(127 - 42));
    QVERIFY(picture(3) == cv::Vec3b::all(255) && picture(4) == cv::Vec3b::all(0));
  }

  void verdicts_leave_out_what_the_score_leaves_out() {
    const auto truth = std::make_shared<GroundTruth>(GroundTruth{
        cv::Mat1f({1, 7}, {10, 10, 10, 10, 10, INFINITY, 10}), cv::Mat1b({1, 7}, {0, 0, 0, 0, 0, 0, 1})});
    const auto scored = [&](const cv::Mat1f& map) { return *evaluate(map, truth, Holes::CountAsBad); };
    const Verdicts verdicts = judge_change(scored(cv::Mat1f({1, 7}, {11, 12, 12, INFINITY, 10, 0, 0})),
                                           scored(cv::Mat1f({1, 7}, {9, 8, 10, 10, 11.5, 10, 10})), {1});
    QVERIFY(same_pixels(verdicts.classes, cv::Mat1b({1, 7}, {0, 1, 2, 2, 3, 4, 4})));
    QVERIFY((verdicts.shares == std::array<double, 4>{20, 20, 40, 20}));
  }

  void worse_less_better_is_the_change_of_each_score() {
    cv::RNG random(8);
    const auto noise = [&](float low, float high) {
      cv::Mat1f values(40, 50);
      random.fill(values, cv::RNG::UNIFORM, low, high);
      return values;
    };
    const auto truth = std::make_shared<GroundTruth>(GroundTruth{noise(0, 120), noise(0, 1) > 0.8});
    for (const Holes holes : {Holes::Fill, Holes::CountAsBad}) {
      cv::Mat1f holed = truth->disparity + noise(-6, 6);
      holed.setTo(INFINITY, noise(0, 1) > 0.9);
      const SharedEvaluation before = evaluate(holed, truth, holes);
      const SharedEvaluation now = evaluate(truth->disparity + noise(-5, 5), truth, holes);
      for (size_t rule = 0; rule < kWrongRules.size(); ++rule) {
        const auto shares = judge_change(*before, *now, kWrongRules[rule]).shares;
        QCOMPARE(shares[1] + shares[2], before->scores.headline().*kMetrics[rule].value);
        QCOMPARE(shares[1] + shares[3], now->scores.headline().*kMetrics[rule].value);
      }
    }
  }

  void only_parameters_in_use_differ() {
    Parameters other;
    for (const char* setting : {"sgm.p2=77", "bp.levels=2", "superres.radius=9"}) other.assign(setting);
    QVERIFY(matching_differences({}, other) == std::vector{&parameter_named("sgm.p2")});
    Parameters learned;
    learned.assign("cost.type=learned");
    other = learned;
    other.assign("cost.weights=mine.safetensors");
    QVERIFY(matching_differences(learned, other) == std::vector{&parameter_named("cost.weights")});
  }

  void a_fingerprint_follows_the_pixels() {
    ImagePair images = shifted_noise({40, 30}, 3);
    const Fingerprint first = fingerprint_of(*images.pair());
    QVERIFY(fingerprint_of(*images.pair()) == first);
    images.right.at<uint8_t>(29, 39) ^= 1;
    QCOMPARE(fingerprint_of(*images.pair()).left, first.left);
    QVERIFY(fingerprint_of(*images.pair()).right != first.right);
    // Projects store it. FNV-1a of the one byte 0 is a published value.
    const cv::Mat1b black(1, 1, uint8_t{0});
    QCOMPARE(fingerprint_of(*make_stereo_pair(black, black)).left, uint64_t{0xAF63BD4C8601B7DF});
  }
};

VERGENCE_SUITE(CompareTest, "compare");

}  // namespace vergence::test

#include "compare_test.moc"
