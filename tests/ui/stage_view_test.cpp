#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/probe/stage_panel.h"

namespace vergence::test {

class StageViewTest : public QObject {
  Q_OBJECT

  static QTreeWidgetItem& row(WindowDriver& user, const QString& stage) {
    return *user.control<QTreeWidget>("stages").findItems(stage, Qt::MatchExactly).at(0);
  }

  static void choose(WindowDriver& user, const QString& stage) {
    auto& list = user.control<QTreeWidget>("stages");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(&row(user, stage)).center());
    user.settle();
  }

 private slots:
  void brackets_step_through_the_maps() {
    WindowDriver user;
    const QImage last = user.pane(1).layer()->levels.front();
    user.press(QKeySequence("["));
    QCOMPARE(user.pane(1).layer()->title, "Disparity after median");
    user.press(QKeySequence("["));
    QCOMPARE(user.pane(1).layer()->title, "Disparity after fill");
    QVERIFY(user.control<QWidget>("stage_badge").isVisible());
    const cv::Mat1f filled = user.workbench.shown()->pictured->disparity;
    for (int i = 0; i < 6; ++i) user.press(QKeySequence("["));
    QCOMPARE(user.pane(1).layer()->title, "Disparity after cost");
    user.press(QKeySequence("]"));
    QCOMPARE(user.pane(1).layer()->title, "Disparity after optimise");
    QVERIFY(user.pane(1).layer()->levels.front() != last);
    user.click("final_map");
    QCOMPARE(user.pane(1).layer()->levels.front(), last);
    QVERIFY(!user.control<QWidget>("stage_badge").isVisible());
    user.type_value("filter.median", "1");
    QVERIFY(same_pixels(user.result().disparity, filled));
  }

  void scores_and_exports_stay_those_of_the_final_map() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.click("all_scores");
    const QString score = user.label("non_occluded/d1");
    user.export_file("Disparity", user.folder / "final.pfm");
    user.press(QKeySequence("3"));
    user.trigger("Stage Times");
    choose(user, "cost");
    QCOMPARE(user.pane(1).layer()->title, "Error after cost");
    QCOMPARE(user.label("non_occluded/d1"), score);
    const QString badge = user.control_of<QLabel>("stage_badge").text();
    QVERIFY(badge.contains("D1") && !badge.contains(score));
    user.export_file("Disparity", user.folder / "staged.pfm");
    QCOMPARE(read_file(user.folder / "staged.pfm"), read_file(user.folder / "final.pfm"));
  }

  void the_dock_tells_what_came_from_the_cache() {
    WindowDriver user;
    user.trigger("Stages");
    user.type_value("filter.median", "3");
    VERIFY_CONTAINS(row(user, "optimise").text(StagePanel::kTime), "cached, ");
    QVERIFY(!row(user, "median").text(StagePanel::kTime).contains("cached"));
    VERIFY_CONTAINS(user.label("stage_total"), "2 of ");
    QVERIFY(row(user, "plain regions").isSelected());
    choose(user, "prepare");
    QCOMPARE(user.pane(1).layer()->title, "Disparity");

    user.press(QKeySequence("P"));  // Which splits the optimiser in two.
    user.trigger("Stage Times");
    choose(user, "optimise");
    QTest::keyClick(&user.control<QTreeWidget>("stages"), Qt::Key_Down);
    user.settle();
    QCOMPARE(user.pane(1).layer()->title, "Disparity after check");
  }

  void a_stage_ends_with_its_view_or_its_parameter() {
    WindowDriver user;
    user.press(QKeySequence("2"));
    user.press(QKeySequence("["));
    QCOMPARE(user.pane(1).layer()->title, "Disparity after median");
    user.press(QKeySequence("2"));
    QVERIFY(!user.control<QWidget>("stage_badge").isVisible());
    user.type_value("aggregate.passes_before", "1");
    user.trigger("Stages");
    choose(user, "aggregate");
    QCOMPARE(user.pane(1).layer()->title, "Disparity after aggregate");
    user.type_value("aggregate.passes_before", "0");
    QCOMPARE(user.pane(1).layer()->title, "Disparity");
    QVERIFY(user.workbench.is_up_to_date() && user.workbench.view_settings().stage.empty());
  }
};

VERGENCE_SUITE(StageViewTest, "stage_view");

}  // namespace vergence::test

#include "stage_view_test.moc"
