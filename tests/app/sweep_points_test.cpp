#include "app/tune/sweep.h"

#include <QTest>

#include "tests/support/suite.h"

namespace vergence::test {

class SweepPointsTest : public QObject {
  Q_OBJECT

  static std::vector<double> values(const char* key, double from, double to, int count, double present) {
    return sweep_axis(parameter_named(key), from, to, count, present).values;
  }

 private slots:
  void an_axis_has_valid_values_and_the_present_one() {
    using Values = std::vector<double>;
    QCOMPARE(values("sgm.p2", 0, 400, 5, 140), (Values{0, 100, 140, 200, 300, 400}));
    QCOMPARE(values("sgm.p2", 0, 400, 5, 110), (Values{0, 110, 200, 300, 400}));
    QCOMPARE(values("sgm.p2", 20, 0, 3, 140), (Values{0, 10, 20}));
    QCOMPARE(values("sgm.p2", 7, 7, 21, 140), (Values{7}));
    QCOMPARE(values("cost.census_width", 3, 9, 21, 9), (Values{3, 5, 7, 9}));
    QCOMPARE(values("sgm.edge_relax", 1, 1.6, 3, 3), (Values{1, 1.3, 1.6}));
    QCOMPARE(values("filter.smoothing", 1, 1, 2, 0), (Values{0, 1, 2}));
  }

  void points_come_coarse_first_and_spare_the_early_stage() {
    using Order = std::vector<size_t>;
    const SweepAxis median{&parameter_named("filter.median"), {1, 3, 5}};
    const SweepAxis cap{&parameter_named("cost.cap"), {10, 20}};
    QCOMPARE(Sweep({}, {{cap.parameter, {1, 2, 3, 4, 5}}}).order(), (Order{0, 4, 2, 1, 3}));
    QCOMPARE(Sweep({}, {median, cap}).order(), (Order{0, 2, 3, 5, 1, 4}));
    QCOMPARE(Sweep({}, {cap, median}).order(), (Order{0, 4, 1, 5, 2, 3}));
  }
};

VERGENCE_SUITE(SweepPointsTest, "sweep_points");

}  // namespace vergence::test

#include "sweep_points_test.moc"
