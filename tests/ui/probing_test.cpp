#include <QDockWidget>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/probe/probe_panel.h"

namespace vergence::test {

class ProbingTest : public QObject {
  Q_OBJECT

  static QPoint place_of(ImagePane& pane, QPoint pixel) {
    return pane.image_transform().map(pixel + QPointF(0.5, 0.5)).toPoint();
  }

  static void click_pixel(WindowDriver& user, QPoint pixel, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseClick(&user.pane(1), Qt::LeftButton, modifiers, place_of(user.pane(1), pixel));
    user.settle();
  }

  static const std::vector<Marker>& markers(WindowDriver& user) {
    return user.window.panes().viewport().markers();
  }

  static double lowest_at(const LinePlot& plot) {
    return std::ranges::min(plot.curves().front().points, {}, &QPointF::y).x();
  }

  /// Noise at a disparity of 12, with that as its truth.
  static void open_noise(WindowDriver& user) {
    const ImagePair noise = shifted_noise({120, 60}, 12);
    user.drop({user.folder.write_image("a.png", noise.left), user.folder.write_image("b.png", noise.right)});
    user.drop({user.folder.write_image("truth.pfm", cv::Mat1f(60, 120, 12.0F))});
  }

 private slots:
  void a_click_probes_and_a_drag_does_not() {
    WindowDriver user;
    const cv::Mat1f before = user.result().disparity;
    WindowDriver::drag(user.pane(1), {200, 200}, {230, 200});
    user.settle();
    QVERIFY(user.control<QDockWidget>("Probe").isHidden());
    const QPoint place = place_of(user.pane(1), {120, 70});
    WindowDriver::drag(user.pane(1), place + QPoint(2, 0), place);  // The hand slips.
    user.settle();
    QVERIFY(user.control<QDockWidget>("Probe").isVisible());
    QCOMPARE(user.result().probes.at(0).pixel, cv::Point(120, 70));
    QVERIFY(same_pixels(user.result().disparity, before));
    VERIFY_CONTAINS(user.label("stage_values"),
                    QString::asprintf("median&nbsp;%.2f", before(70, 120)).remove(".00"));
  }

  void the_curves_minimum_is_the_disparity_before_refinement() {
    WindowDriver user;
    for (const QString& matcher : QStringList{"optimise", "bp"}) {
      user.workbench.model().set(parameter_named("matcher"), matcher == "bp" ? 1 : 0);
      user.workbench.edit_view_settings([&](ViewSettings& view) { view.stage = matcher.toStdString(); });
      for (const QPoint pixel : {QPoint(120, 70), {90, 20}, {150, 100}}) {
        click_pixel(user, pixel);
        const auto& plot = user.control<LinePlot>("optimised_costs");
        QCOMPARE(user.pane(1).layer()->title, "Disparity after " + matcher);
        QCOMPARE(lowest_at(plot), user.pane(1).layer()->value_at(pixel).toDouble());
        QCOMPARE(plot.marks().front().x, lowest_at(plot));
        QCOMPARE(plot.curves().front().is_dotted, matcher == "bp");
        QCOMPARE(plot.curves().front().points.size(), matcher == "bp" ? 4 : 128);
      }
    }
  }

  void the_dock_sets_the_match_against_the_truth() {
    WindowDriver user;
    open_noise(user);
    click_pixel(user, {60, 20});
    VERIFY_CONTAINS(user.label("probe_verdict"), "<b>Correct</b> · consistent");
    QCOMPARE(lowest_at(user.control<LinePlot>("raw_costs")), 12.0);
    QCOMPARE(user.control<LinePlot>("raw_costs").marks().at(1).label, "truth 12.00");
    const auto& patches = user.control<PatchView>("patches").patches();
    QCOMPARE(patches.at(1).area.center(), QPoint(48, 20));
    QCOMPARE(patches.at(0).picture, patches.at(2).picture);
    const auto& row = user.control<LinePlot>("row_profile").curves();
    QCOMPARE(row.at(0).points.at(5), QPointF(5, 12));
    QCOMPARE(row.at(1).points.at(60).y(), user.result().disparity(20, 60));

    user.press(QKeySequence("7"));
    click_pixel(user, {30, 40});  // In the right view.
    QCOMPARE(markers(user).at(0).pixel, QPoint(42, 40));
    QCOMPARE(markers(user).at(0).searched, QLine(0, 40, 42, 40));
  }

  void the_advice_leads_to_the_slider_that_mends_the_pixel() {
    WindowDriver user;
    open_noise(user);
    user.type_value("range.count", "8");
    click_pixel(user, {60, 20});
    auto& verdict = user.control<QLabel>("probe_verdict");
    VERIFY_CONTAINS(verdict.text(), "outside the disparities searched, 0 to 7");
    verdict.setFocus();
    QTest::keyClick(&verdict, Qt::Key_Tab);
    QTest::keyClick(&verdict, Qt::Key_Return);
    QVERIFY(user.control<QWidget>("range.count").isAncestorOf(user.window.focusWidget()));
    QTest::keyClick(user.window.focusWidget(), Qt::Key_End);
    user.settle();
    VERIFY_CONTAINS(verdict.text(), "<b>Correct</b>");
  }

  void pins_stay_and_follow_the_sliders() {
    WindowDriver user;
    const QImage unmarked = user.pane(0).grab().toImage();
    click_pixel(user, {120, 70});
    user.press(QKeySequence("Shift+P"));
    click_pixel(user, {90, 20}, Qt::ControlModifier);
    click_pixel(user, {30, 30});
    click_pixel(user, {150, 100});
    QCOMPARE(markers(user).size(), 3U);
    QVERIFY(markers(user)[0].color != markers(user)[1].color);
    QCOMPARE(markers(user)[1].label, "2");

    auto& list = user.control<QTreeWidget>("probes");
    const QString before = list.topLevelItem(0)->text(2);
    user.type_value("range.count", "8");
    QVERIFY(list.topLevelItem(0)->text(2) != before);
    QCOMPARE(list.topLevelItem(0)->text(2), QString::number(user.result().disparity(70, 120), 'f', 2));

    click_pixel(user, {121, 70});
    QVERIFY(markers(user)[0].is_current);
    QTest::keyClick(&list, Qt::Key_Down);
    QVERIFY(markers(user)[1].is_current);
    user.click("remove_probe");
    QCOMPARE(user.result().probes.size(), 2U);

    user.type_value("range.count", "128");
    user.trigger("Probe");
    WindowDriver::hover(user.pane(1), {-1, -1});
    QCOMPARE(user.pane(0).grab().toImage(), unmarked);
    user.trigger("Probe");
    QCOMPARE(markers(user).size(), 2U);
    open_noise(user);
    QVERIFY(markers(user).empty() && user.result().probes.empty());
    QVERIFY(user.control<QLabel>("probe_hint").isVisible());
  }

  void pins_run_out() {
    WindowDriver user;
    for (int i = 0; i < 8; ++i) click_pixel(user, {20 + 15 * i, 50}, Qt::ControlModifier);
    QCOMPARE(markers(user).size(), 7U);
    QVERIFY(!user.control<QToolButton>("pin_probe").isEnabled());
  }

  void the_keyboard_probes_and_moves_the_probe() {
    WindowDriver user;
    const cv::Size size = user.result().disparity.size();
    user.press(QKeySequence("P"));
    QTest::keyClick(&user.control<QSpinBox>("probe_x"), Qt::Key_Up);
    user.settle();
    QCOMPARE(user.result().probes.at(0).pixel, cv::Point(size.width / 2 + 1, size.height / 2));
    user.press(QKeySequence("8"));
    QVERIFY(user.control<QDockWidget>("Probe").isHidden());
    user.press(QKeySequence("1"));
    QVERIFY(user.control<QLabel>("probe_verdict").isVisible() && user.control<QLabel>("verdict").isEnabled());
  }

  void a_click_finds_a_sparse_truth() {
    cv::Mat1f truth(9, 9, INFINITY);
    truth(4, 6) = truth(1, 4) = 5;
    QCOMPARE(nearest_with_truth(truth, {4, 4}, 3), QPoint(6, 4));
    QCOMPARE(nearest_with_truth(truth, {4, 4}, 1), QPoint(4, 4));
    QCOMPARE(nearest_with_truth(truth, {0, 8}, 3), QPoint(0, 8));
  }
};

VERGENCE_SUITE(ProbingTest, "probing");

}  // namespace vergence::test

#include "probing_test.moc"
