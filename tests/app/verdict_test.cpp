#include "app/probe/verdict.h"

#include <QTest>

#include "tests/support/suite.h"

namespace vergence::test {

class VerdictTest : public QObject {
  Q_OBJECT

  /// A consistent pixel whose truth is 10, with a raw cost that is low only at `valleys`.
  static ProbeReading pixel(const std::vector<int>& valleys, int winner, float filled, float last) {
    ProbeReading reading{{}, {}, 200, last, 10};
    reading.parameters.set_range({0, 32});
    reading.probe.pixel = {100, 5};
    reading.probe.winner = winner;
    for (int d = 0; d < 32; ++d)
      reading.probe.costs.push_back(
          {d, std::ranges::count(valleys, d) > 0 ? 2.0F : 20.0F, d == winner ? 0.0F : 9.0F});
    const auto chosen = static_cast<float>(winner);
    reading.probe.values = {{"cost", valleys.empty() ? 0 : static_cast<float>(valleys.front())},
                            {"optimise", chosen},
                            {"check", chosen},
                            {"fill", filled},
                            {"median", last}};
    return reading;
  }

  static ProbeReading as_outlier(ProbeReading reading, PixelClass kind) {
    reading.probe.outlier_class = kind;
    reading.probe.values.at(2).disparity = INFINITY;
    return reading;
  }

  static void expect(const ProbeReading& reading, Cause cause, const std::string& first_advice,
                     const QString& words) {
    const Verdict verdict = judge(reading);
    VERIFY_CONTAINS(QString::fromStdString(verdict.why), words);
    QCOMPARE(verdict.cause, cause);
    QCOMPARE(verdict.advice.empty() ? "" : verdict.advice.front().key.name, first_advice);
  }

 private slots:
  void a_right_pixel_credits_what_made_it_so() {
    expect(pixel({10}, 10, 10, 10), Cause::Clear, "", "clear minimum");
    expect(pixel({10, 20}, 10, 10, 10), Cause::Ambiguous, "", "neighbours chose");
    expect(pixel({20}, 10, 10, 10), Cause::Overruled, "", "match at 20");
    expect(pixel({20}, 20, 20, 10), Cause::Repaired, "", "median filter");
    expect(as_outlier(pixel({20}, 20, 10, 10), kMismatched), Cause::Repaired, "", "filling");
    expect(as_outlier(pixel({10}, 10, 25, 10), kMismatched), Cause::Repaired, "",
           "right with 10, but filling from its neighbours moved it to 25.00, and the median filter put");
    QCOMPARE(outcome_text(pixel({10}, 10, 10, 11)), "Correct");
  }

  void a_wrong_pixel_blames_the_step_that_lost_the_truth() {
    expect(pixel({10}, 20, 20, 20), Cause::Overruled, "sgm.p2", "pulled it to 20");
    expect(pixel({10}, 12, 12, 12), Cause::Overruled, "sgm.p1", "pulled it to 12");
    expect(pixel({10, 20}, 20, 20, 20), Cause::Ambiguous, "sgm.p2", "20 won");
    expect(pixel({}, 20, 20, 20), Cause::Ambiguous, "sgm.p2", "No disparity matches better");
    expect(pixel({20}, 20, 20, 20), Cause::Misled, "aggregate.passes_before", "alike at 20");
    expect(pixel({10}, 10, 10, 20), Cause::Filtered, "filter.median", "moved it to 20.00");
    expect(as_outlier(pixel({10}, 10, 4, 4), kMismatched), Cause::Rejected, "check.tolerance", "guess");
    expect(as_outlier(pixel({10}, 10, INFINITY, INFINITY), kMismatched), Cause::Rejected, "check.tolerance",
           "left invalid");
    QCOMPARE(outcome_text(pixel({10}, 10, 10, 7.5)), "Wrong by 2.50 px");
  }

  void a_blown_out_area_is_named() {
    ProbeReading reading = pixel({}, 20, 20, 20);
    reading.is_blown_out = true;
    expect(reading, Cause::BlownOut, "", "shorter exposure");
  }

  void what_cannot_be_matched_is_not_blamed_on_the_matcher() {
    ProbeReading reading = pixel({20}, 20, 20, 20);
    reading.is_hidden = true;
    expect(reading, Cause::Occluded, "check.tolerance", "no check caught");
    reading = as_outlier(reading, kOccluded);
    reading.parameters.set(keys::kFillOcclusions, 0);
    expect(reading, Cause::Occluded, "fill.occlusions", "hides it");
    reading.probe.pixel.x = 9;
    expect(reading, Cause::OutOfSight, "fill.occlusions", "beyond the edge");
    reading.truth = 40;
    expect(reading, Cause::OutOfRange, "range.count", "0 to 31");
    reading.truth = -3;
    expect(reading, Cause::OutOfRange, "range.min", "0 to 31");
    reading.has_image = false;
    expect(reading, Cause::NoImage, "", "no image");
  }

  void a_filter_that_spoils_a_good_fill_is_blamed_before_the_occlusion() {
    ProbeReading reading = as_outlier(pixel({20}, 20, 10, 25), kOccluded);
    reading.is_hidden = true;
    expect(reading, Cause::Filtered, "filter.median", "moved it to 25.00");
    reading.probe.pixel.x = 9;
    expect(reading, Cause::Filtered, "filter.median", "moved it to 25.00");
  }

  void belief_propagation_gets_its_own_advice() {
    ProbeReading reading = pixel({10}, 20, 20, 20);
    reading.parameters.set_text(keys::kMatcher, "bp");
    expect(reading, Cause::Overruled, "bp.jump_cap", "overruled");
    reading.probe.costs = {{19, 5, 5}, {20, 1, 1}};
    expect(reading, Cause::NoCandidate, "bp.candidates", "not among");
  }

  void without_a_truth_the_curves_and_the_class_speak() {
    const auto unknown = [](ProbeReading reading) {
      reading.truth = INFINITY;
      return reading;
    };
    expect(unknown(pixel({20}, 20, 20, 20)), Cause::Clear, "", "agree");
    expect(unknown(pixel({31}, 31, 31, 31)), Cause::OutOfRange, "range.count", "last disparity");
    expect(unknown(pixel({5, 20}, 20, 20, 20)), Cause::Ambiguous, "sgm.p2", "look alike");
    expect(unknown(pixel({5}, 20, 20, 20)), Cause::Overruled, "sgm.p2", "match at 5");
    expect(unknown(pixel({20}, 20, 20, 9)), Cause::Filtered, "filter.median", "median");
    expect(unknown(as_outlier(pixel({20}, 20, 9, 9), kOccluded)), Cause::Occluded, "fill.vote_rounds",
           "guess");
  }
};

VERGENCE_SUITE(VerdictTest, "verdict");

}  // namespace vergence::test

#include "verdict_test.moc"
