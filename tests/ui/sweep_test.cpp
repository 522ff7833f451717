#include <QContextMenuEvent>
#include <QDockWidget>
#include <QMenu>

#include "tests/support/suite.h"
#include "tests/ui/tool_driver.h"
#include "ui/features/tune/sweep_plot.h"

namespace vergence::test {

class SweepTest : public QObject {
  Q_OBJECT

  static SweepPlot& plot(ToolDriver& user) { return user.control<SweepPlot>("sweep_plot"); }
  static const Sweep& sweep(ToolDriver& user) { return *plot(user).sweep(); }

  static void pick_from_row(ToolDriver& user, const QString& key, const QString& entry) {
    auto& label = user.control_of<QLabel>(key);
    QContextMenuEvent event(QContextMenuEvent::Mouse, {2, 2}, label.mapToGlobal(QPoint(2, 2)));
    QApplication::sendEvent(&label, &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu != nullptr);
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find(actions, entry, &QAction::text);
    QVERIFY(action != actions.end());
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    user.finish("sweep");
    user.activate();
  }

  static void click_point(ToolDriver& user, size_t point) {
    QTest::mouseClick(&plot(user), Qt::LeftButton, {}, plot(user).chart().position_of(point).toPoint());
    user.settle();
  }

 private slots:
  void a_click_on_the_curve_gives_the_score_that_it_promised() {
    ToolDriver user;
    user.drop({user.street(1)});
    QVERIFY(!user.control<QDockWidget>("Tuning").isVisible());

    pick_from_row(user, "sgm.p2", "Sweep P2");

    QCOMPARE(sweep(user).points.size(), 21U);
    const ScoreKind& bad_1 = score_kind("bad_1");
    QCOMPARE(sweep(user).score_at(7, bad_1), user.scores().bad_1);
    VERIFY_CONTAINS(user.note("sweep_legend"), "Now: P2 140: " + bad_1.text(user.scores().bad_1));
    for (size_t point = 0; point < 21; ++point) {
      QVERIFY(sweep(user).score_at(point, bad_1) >= sweep(user).score_at(*sweep(user).best(bad_1), bad_1));
      QVERIFY(sweep(user).score_at(point, score_kind(kTimeScore)) > 0);
    }

    click_point(user, 1);
    QCOMPARE(user.parameters().integer(keys::kSgmP2), 20);
    QCOMPARE(user.scores().bad_1, sweep(user).score_at(1, bad_1));
    QCOMPARE(user.undo_steps(), 1);
    QCOMPARE(user.note("sweep_warning"), "");
    user.choose("sweep_score", "RMS");
    VERIFY_CONTAINS(user.note("sweep_legend"), "Now: P2 20: " + score_kind("rms").text(user.scores().rms));

    user.type_value("sgm.p1", "5");
    QCOMPARE(user.note("sweep_warning"), "Out of date: P1 has changed.");
    user.press(QKeySequence("Ctrl+Z"));
    QCOMPARE(user.note("sweep_warning"), "");
  }

  void a_heat_map_takes_edited_ranges_choices_and_the_keyboard() {
    ToolDriver user;
    user.drop({user.street(2)});
    user.press(QKeySequence("Ctrl+Shift+T"));
    user.choose("sweep_second", "Filters: Smoothing");
    user.type("sweep_first_from", "10");
    user.type("sweep_first_to", "30");
    user.type("sweep_first_count", "3");
    user.run("sweep");
    QCOMPARE(sweep(user).points.size(), 9U);
    QVERIFY(!plot(user).grab().isNull());
    click_point(user, 5);
    QCOMPARE(user.parameters().integer(keys::kSgmP2), 30);
    QCOMPARE(user.parameters().text(keys::kFilterSmoothing), "threshold");
    QCOMPARE(user.undo_steps(), 1);

    for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Left, Qt::Key_Up, Qt::Key_Up, Qt::Key_Return})
      QTest::keyClick(&plot(user), key);
    user.settle();
    QCOMPARE(user.parameters().integer(keys::kSgmP2), 20);
    QCOMPARE(user.parameters().text(keys::kFilterSmoothing), "bilateral");
    QCOMPARE(user.scores().d1, sweep(user).score_at(7, score_kind("d1")));
    user.press(Qt::Key_Period);
    QCOMPARE(user.note("sweep_warning"), "Out of date: the frame has changed.");
  }

  void without_truth_it_plots_the_proxy() {
    ToolDriver user;
    user.press(QKeySequence("Ctrl+Shift+T"));
    user.choose("sweep_first", "Filters: Subpixel");
    user.run("sweep");
    VERIFY_CONTAINS(user.note("sweep_proxy"), "proxy");
    QCOMPARE(sweep(user).score_at(1, score_kind(kProxyScore)), proxy_score(user.result()));
    pick_from_row(user, "filter.median", "Sweep Subpixel and Median");
    QCOMPARE(sweep(user).axes.back().parameter->key, "filter.median");
  }

  void a_point_that_fails_leaves_the_others() {
    ToolDriver user({.memory_limit = 40 << 20});
    user.press(QKeySequence("Ctrl+Shift+T"));
    user.choose("sweep_first", "Range: Disparities");
    user.type("sweep_first_from", "64");
    user.type("sweep_first_to", "2000");
    user.type("sweep_first_count", "2");
    user.run("sweep");
    VERIFY_CONTAINS(user.note("sweep_warning"), "1 of the points failed.");
    VERIFY_CONTAINS(user.note("sweep_warning"), "too little memory");
    QCOMPARE(sweep(user).score_at(1, score_kind(kProxyScore)), proxy_score(user.result()));
  }

  void stop_and_another_input_end_it() {
    ToolDriver user;
    user.press(QKeySequence("Ctrl+Shift+T"));
    user.press_button("sweep");
    user.press_button("sweep");
    user.settle();
    QCOMPARE(user.note("sweep_warning"), "Stopped after 0 of 21 points.");
    user.choose("sweep_second", "Penalties: P1");
    user.press_button("sweep");
    user.drop({user.street(1)});
    QVERIFY(!user.job("sweep").is_running());
    QVERIFY(plot(user).sweep() == nullptr);
  }
};

VERGENCE_SUITE(SweepTest, "sweep");

}  // namespace vergence::test

#include "sweep_test.moc"
