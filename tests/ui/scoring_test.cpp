#include <QCheckBox>
#include <QDialog>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>

#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/model/score_text.h"

namespace vergence::test {

class ScoringTest : public QObject {
  Q_OBJECT

  /// Truth that the present result misses by `error` everywhere.
  static Path truth_off_by(WindowDriver& user, float error) {
    return user.folder.write("truth.pfm",
                             encode_disparity("a.pfm", fill_holes(user.result().disparity) - error));
  }

 private slots:
  void dropped_truth_shows_in_the_view_the_dock_and_the_status_bar() {
    WindowDriver user;
    user.press(QKeySequence("3"));
    VERIFY_CONTAINS(user.pane(1).layer()->placeholder, "no ground truth");
    user.drop({truth_off_by(user, 1.25F)});
    QCOMPARE(user.pane(1).layer()->placeholder, "");
    QCOMPARE(user.pane(1).layer()->levels.front().pixel(120, 70), qRgb(171, 217, 233));
    QCOMPARE(user.label("all/bad_1"), "100.00 %");
    QCOMPARE(user.label("all/mean_error"), "1.25 px");
    user.click("all_scores");
    QCOMPARE(user.label("all/d1"), "0.00 %");
    QVERIFY(!user.control<QLabel>("non_occluded/d1").isVisible());
    WindowDriver::hover(user.pane(1), user.pane(1).image_transform().map(QPointF(120.5, 70.5)));
    VERIFY_CONTAINS(user.label("readout"), "error +1.25 px");

    const Path mask = user.folder.write_image("mask.png", cv::Mat1b(150, 260, 255));
    user.trigger_with_file("Open Mask…", mask);
    QVERIFY(user.control<QLabel>("non_occluded/d1").isVisible());
    QVERIFY(user.control<QDockWidget>("Scores").height() < 130);
    user.workbench.export_shown({&exports::kErrorPicture, mask});
    user.settle();
    VERIFY_CONTAINS(user.banner(), "one of the inputs");

    user.trigger("Swap Left and Right");
    QVERIFY(!user.workbench.shown()->evaluation);
    QVERIFY(!user.control<QLabel>("all/d1").isVisible());
  }

  void one_drag_is_one_setting() {
    WindowDriver user;
    user.drop({truth_off_by(user, 0)});
    QCOMPARE(user.label("verdict"), "");
    {
      SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
      for (int step = 0; step < 3; ++step) {
        drag.move_by(20);
        user.settle();
      }
    }
    user.settle();
    const QString amount = user.label("all/d1").section(' ', 0, 0);
    QCOMPARE(user.label("all/d1/change"), "▲" + amount);
    VERIFY_CONTAINS(user.label("verdict"), amount + " worse");
    user.press(QKeySequence("F5"));
    VERIFY_CONTAINS(user.label("verdict"), amount + " worse");
    user.press(QKeySequence("Ctrl+Z"));
    QCOMPARE(user.label("all/d1/change"), "▼" + amount);
    VERIFY_CONTAINS(user.label("verdict"), amount + " better");
  }

  void more_density_is_better() {
    QCOMPARE(ScoreChange(kMetrics.back(), {.density = 90}, {.density = 91.5}).verdict_text(), "1.50 better");
    QCOMPARE(ScoreChange(kMetrics.front(), {.d1 = 5.001}, {.d1 = 5.002}).verdict_text(), "unchanged");
  }

  void holes_can_count_as_bad() {
    WindowDriver user;
    QTest::keyClick(&user.control_of<QCheckBox>("fill.occlusions"), Qt::Key_Space);
    user.settle();
    user.drop({truth_off_by(user, 0)});
    user.click("all_scores");
    QCOMPARE(user.label("all/d1"), "0.00 %");
    QTest::keyClick(&user.control<QCheckBox>("holes_are_bad"), Qt::Key_Space);
    user.settle();
    const Scores& scores = user.workbench.shown()->evaluation->scores.headline();
    QVERIFY(scores.d1 > 1);
    QCOMPARE(scores.d1, 100 - scores.density);
    QCOMPARE(user.label("all/d1"), QString::asprintf("%.2f %%", scores.d1));
  }

  void an_eight_bit_png_asks_for_its_scale() {
    WindowDriver user;
    user.answer_scale_dialog("4");
    user.trigger_with_file("Open Ground Truth…", user.folder.write_image("t.png", cv::Mat1b(150, 260, 90)));
    QTRY_VERIFY(user.workbench.shown()->evaluation);
    QCOMPARE(user.workbench.truth()->disparity(0, 0), 22.5F);
  }

  void truth_that_cannot_be_used_stops_nothing() {
    WindowDriver user;
    user.drop({truth_off_by(user, 0)});
    const Path small = user.folder.write("disp0.pfm", encode_disparity("a.pfm", cv::Mat1f(2, 2, 1)));
    user.drop({small});
    VERIFY_CONTAINS(user.banner(), "it is 2×2 and the result is 260×150");
    VERIFY_CONTAINS(user.label("truth_source"), "/truth.pfm");

    user.drop({small, user.folder / "truth.pfm"});
    VERIFY_CONTAINS(user.banner(), "one ground truth");

    const Path left = user.folder.write("im0.png", read_file(user.left));
    user.drop({left, user.folder.write("im1.png", read_file(user.right))});
    QCOMPARE(user.result().pair->files.front(), left);
    VERIFY_CONTAINS(user.banner(), "disp0.pfm' as ground truth");
    QVERIFY(!user.workbench.shown()->evaluation);
  }

  void the_sample_comes_with_its_truth() {
    WindowDriver user;
    user.trigger("Motorcycle");
    QCOMPARE(user.label("truth_source"), "against motorcycle/disp0GT.pfm");
    QVERIFY(user.workbench.shown()->evaluation->scores.headline().d1 < 15);
    user.trigger("Close Ground Truth");
    QVERIFY(!user.control<QLabel>("all/d1").isVisible());
  }

  void the_program_takes_truth_or_says_why_not() {
    const Scratch in;
    const Path left = in.write_image("l.png", sample_crop().left);
    const Path right = in.write_image("r.png", sample_crop().right);
    const Path truth = in.write_image("t.png", cv::Mat1b(150, 260, 90));
    const auto run = [&](const Path& shot, const std::string& option) {
      return run_program("vergence",
                         {left, right, "--truth", truth, option, "--view", "error", "--screenshot", shot});
    };
    VERIFY_CONTAINS(run(in / "shot.png", "--threads=1").error, "Give --truth-scale");
    VERIFY_CONTAINS(run(truth, "--truth-scale=4").error, "one of the inputs");
    QCOMPARE(run(in / "shot.png", "--truth-scale=4").status, 0);
  }
};

VERGENCE_SUITE(ScoringTest, "scoring");

}  // namespace vergence::test

#include "scoring_test.moc"
