#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QTreeWidget>

#include "app/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "ui/model/pixel_text.h"
#include "ui/model/score_text.h"

namespace vergence::test {

class ComparingTest : public QObject {
  Q_OBJECT

  static QStringList row_of(CompareDriver& user, const QString& label) {
    const auto rows = user.control<QTreeWidget>("compare_table").findItems(label, Qt::MatchExactly);
    return rows.isEmpty() ? QStringList() : QStringList{rows[0]->text(1), rows[0]->text(2)};
  }

 private slots:
  void the_wipe_has_the_snapshot_left_and_the_result_right() {
    CompareDriver user;
    user.press(Qt::Key_0);
    VERIFY_CONTAINS(user.compare_pane.layer()->placeholder, "Press S");
    const cv::Mat1f pinned = user.result().disparity.clone();
    const QString p2 = QString::number(user.parameters().integer(keys::kSgmP2));
    user.press(Qt::Key_S);
    user.type_value("sgm.p2", "900");
    QVERIFY(same_pixels(user.snapshots().at(0)->disparity, pinned));
    QCOMPARE(row_of(user, "P2"), (QStringList{p2, "900"}));
    QCOMPARE(row_of(user, "P1"), {});
    QVERIFY(user.picture().before->color_bar->range == user.picture().now->color_bar->range);

    const QImage before = user.picture().before->levels.front();
    const QImage now = user.picture().now->levels.front();
    QPoint pixel(before.width() / 2, 20);
    while (before.pixel(pixel) == now.pixel(pixel)) ++pixel.ry();
    ComparePane& pane = user.compare_pane;
    user.window.viewport().zoom_about(
        pane.image_transform().map(QPointF(pixel)) - QPointF(0, pane.header_height()), 12);
    const QPoint place = pane.image_transform().map(QPointF(pixel) + QPointF(0.5, 0.5)).toPoint();
    auto& handle = *pane.findChild<QWidget*>("compare_line");
    WindowDriver::drag(handle, {14, 50}, {214, 50});
    QCOMPARE(pane.grab().toImage().pixel(place), before.pixel(pixel));
    WindowDriver::drag(handle, {14, 50}, {-386, 50});
    QCOMPARE(pane.grab().toImage().pixel(place), now.pixel(pixel));
  }

  void shift_shows_the_snapshot_wherever_the_focus_is() {
    CompareDriver user;
    user.press(Qt::Key_S);
    user.press(Qt::Key_0);
    user.click("compare_flicker");
    user.type_value("sgm.p2", "300");
    auto& slider = user.control_of<QSlider>("sgm.p2");
    slider.setFocus();
    QCOMPARE(user.compare_pane.layer()->title, "default (edited)");
    QTest::keyPress(&slider, Qt::Key_Shift);
    QCOMPARE(user.compare_pane.layer()->title, "default");
    QTest::keyRelease(&slider, Qt::Key_Shift);
    QCOMPARE(user.compare_pane.layer()->title, "default (edited)");
  }

  void the_panes_get_their_viewport_back() {
    CompareDriver user;
    const QTransform fitted = user.window.viewport().transform();
    user.press(Qt::Key_0);
    const QRectF image =
        user.compare_pane.image_transform().mapRect(QRectF({}, user.window.viewport().image_size()));
    QVERIFY(QLineF(image.center(), QRectF(user.compare_pane.rect()).center()).length() <
            user.compare_pane.header_height());
    user.press(Qt::Key_1);
    QCOMPARE(user.window.viewport().transform(), fitted);
  }

  void sparse_truth_is_judged_by_d1_until_another_rule_is_chosen() {
    CompareDriver user;
    user.press(Qt::Key_S);
    user.press(Qt::Key_0);
    user.click("compare_better-worse");
    auto& rule = user.control<QComboBox>("compare_rule");
    cv::Mat1f truth = user.result().disparity.clone();
    user.drop({user.folder.write("dense.pfm", encode_disparity("a.pfm", truth))});
    QCOMPARE(rule.currentText(), "by bad-1");
    truth.rowRange(0, 2 * truth.rows / 3).setTo(INFINITY);
    user.drop({user.folder.write("sparse.pfm", encode_disparity("a.pfm", truth))});
    QCOMPARE(rule.currentText(), "by D1");
    QTest::keyClick(&rule, Qt::Key_Down);
    user.type_value("sgm.p2", "900");
    QCOMPARE(rule.currentText(), "by bad-0.5");
  }

  void better_and_worse_add_up_to_the_scores() {
    CompareDriver user;
    user.press(Qt::Key_S);
    user.press(Qt::Key_0);
    user.click("compare_better-worse");
    VERIFY_CONTAINS(user.compare_pane.layer()->placeholder, "need ground truth");
    // With the snapshot as the truth, it has no error, and every change is for the worse.
    user.drop({user.folder.write("truth.pfm", encode_disparity("a.pfm", user.result().disparity))});
    user.type_value("sgm.p2", "900");
    QTest::keyClick(&user.control<QComboBox>("compare_rule"), Qt::Key_Up);
    user.settle();
    const QString worse = score_text(kMetrics[1], user.workbench.shown()->evaluation->scores.headline());
    QVERIFY(worse != "0.00 %");
    QCOMPARE(user.compare_pane.layer()->legend.at(2).text, "better 0.00 %");
    QCOMPARE(user.compare_pane.layer()->legend.at(3).text, "worse " + worse);
    QCOMPARE(row_of(user, "bad-0.5"), (QStringList{"0.00 %", worse}));
  }

  void the_list_chooses_renames_goes_back_and_deletes() {
    CompareDriver user;
    const Parameters first = user.parameters();
    user.press(Qt::Key_0);
    user.click("pin_snapshot");
    user.type_value("sgm.p2", "900");
    user.type_value("sgm.p1", "5");
    const Parameters second = user.parameters();
    user.click("pin_snapshot");
    auto& list = user.control<QTreeWidget>("snapshots");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                      list.visualItemRect(list.topLevelItem(0)).center());
    user.click("rename_snapshot");
    QTest::keyClicks(list.findChild<QLineEdit*>(), "<b>s0");
    QTest::keyClick(list.findChild<QLineEdit*>(), Qt::Key_Return);
    QTRY_VERIFY(user.snapshots().at(0)->name == "<b>s0");
    VERIFY_CONTAINS(list.topLevelItem(0)->toolTip(0), "&lt;b&gt;s0");

    user.click("go_back");
    QVERIFY(user.parameters() == first);
    QVERIFY(same_pixels(user.result().disparity, user.snapshots()[0]->disparity));
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(user.parameters() == second);

    list.setFocus();
    QTest::keyClick(&list, Qt::Key_Delete);
    user.settle();
    QCOMPARE(user.snapshots().size(), 1U);
    QCOMPARE(user.picture().before->title, "default (edited)");
    user.click("Put It Back");
    QCOMPARE(list.topLevelItem(0)->text(0), "<b>s0");
  }

  void another_tools_file_is_a_snapshot() {
    CompareDriver user;
    const cv::Size size = user.result().pair->size();
    user.trigger_with_file("Snapshot from File…",
                           user.folder.write("small.pfm", encode_disparity("a.pfm", cv::Mat1f(4, 6, 1))));
    VERIFY_CONTAINS(user.banner(), "small.pfm': it is 6×4 and the images are");
    QVERIFY(user.snapshots().empty());

    user.answer_scale_dialog("4");
    user.answer_file_dialog(user.folder.write_image("theirs.png", cv::Mat1b(size, 42)));
    user.trigger("Snapshot from File…");
    QTRY_COMPARE_WITH_TIMEOUT(user.snapshots().size(), 1U, kPatience);
    user.click("compare_difference");
    QCOMPARE(user.compare_pane.layer()->value_at({100, 50}),
             pixels_text(user.result().disparity(50, 100) - 10.5F));
    QVERIFY(!user.control<QWidget>("go_back").isEnabled());
  }

  void sgbm_is_a_snapshot_that_mostly_agrees() {
    CompareDriver user;
    user.workbench.model().set_range({-8, 72}, "Range");
    user.press(Qt::Key_0);
    user.click("run_sgbm");
    const cv::Mat1f theirs = user.snapshots().at(0)->disparity;
    QCOMPARE(user.picture().before->title, "OpenCV SGBM");
    QVERIFY(cv::countNonZero(cv::abs(theirs - user.result().disparity) <= 1) >
            0.7 * cv::countNonZero(theirs < 1000));
  }

  void a_snapshot_takes_its_settings_to_any_frame() {
    CompareDriver user;
    user.drop({user.street(3)});
    const cv::Mat1f first = user.result().disparity;
    user.press(Qt::Key_Period);
    user.press(Qt::Key_S);
    QCOMPARE(user.snapshots().at(0)->scores.value().d1,
             user.workbench.shown()->evaluation->scores.headline().d1);
    user.type_value("sgm.p2", "30");
    user.press(Qt::Key_0);
    user.press(Qt::Key_Comma);
    QVERIFY(same_pixels(user.picture().snapshot->disparity, first));
    QVERIFY(!same_pixels(user.result().disparity, first));

    user.start_export("Scenes by Methods", 0, 2, {}, user.folder / "three.png");
    user.settle();
    user.activate();
    user.export_file("Scenes by Methods", user.folder / "one.png");
    QCOMPARE(read_image(user.folder / "three.png").rows, 3 * read_image(user.folder / "one.png").rows);
  }

  void a_map_from_a_file_stays_with_its_frame() {
    CompareDriver user;
    user.drop({user.street(3)});
    user.press(Qt::Key_Period);
    user.trigger_with_file(
        "Snapshot from File…",
        user.folder.write("theirs.pfm", encode_disparity("a.pfm", user.result().disparity)));
    user.press(Qt::Key_0);
    user.press(Qt::Key_Period);
    VERIFY_CONTAINS(user.compare_pane.layer()->placeholder, "belongs to another picture, the frame '000001'");
    QCOMPARE(user.control<QTreeWidget>("compare_table").topLevelItemCount(), 0);
    user.click("go_to_frame");
    QVERIFY(user.picture().before && user.playhead().position() == 1);

    user.workbench.input().edit_options([](InputOptions& options) {
      options.corrections.shift = 1;
      options.corrections.shift_is_given = true;
    });
    user.settle();
    VERIFY_CONTAINS(user.picture().note, "another right view");
    user.trigger("Swap Left and Right");
    QVERIFY(!user.picture().before);
  }
};

VERGENCE_SUITE(ComparingTest, "comparing");

}  // namespace vergence::test

#include "comparing_test.moc"
