#include <QLabel>

#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"

namespace vergence::test {

class PreviewingTest : public QObject {
  Q_OBJECT

  static constexpr PreviewRule kAlwaysUntilRelease{.above_ms = 0, .rest_ms = 2 * kPatience};

  static bool waits_for_preview(WindowDriver& user) {
    return QTest::qWaitFor(
        [&] { return user.workbench.shows_preview() && user.result().parameters == user.parameters(); },
        kPatience);
  }

 private slots:
  void a_drag_shows_a_marked_preview_and_its_release_the_full_result() {
    CompareDriver user;
    user.workbench.set_preview_rule(kAlwaysUntilRelease);
    const auto& badge = user.control<QLabel>("preview_badge");
    {
      SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
      drag.move_by(20);
      QVERIFY(waits_for_preview(user));
      QVERIFY(badge.isVisible());
      VERIFY_CONTAINS(user.label("timing"), "preview");
      QVERIFY(!user.workbench.is_up_to_date() && !user.workbench.is_idle());
      QVERIFY(user.workbench.shown()->export_obstacle(exports::kDisparity).contains("preview"));
      QVERIFY(!user.control<QAction>("Pin Snapshot").isEnabled());
      user.workbench.export_shown({&exports::kDisparity, user.folder / "preview.pfm"});
    }
    user.settle();
    QVERIFY(!badge.isVisible() && user.workbench.is_up_to_date());
    QVERIFY(!std::filesystem::exists(user.folder / "preview.pfm"));
    QVERIFY(user.export_obstacle("Disparity").isEmpty());
    Device cpu({DeviceChoice::Cpu});
    QVERIFY(same_pixels(user.result().disparity,
                        Pipeline(cpu).match(user.result().pair, user.parameters())->disparity));
  }

  void the_network_shows_a_coarse_map_first() {
    WindowDriver user;
    user.drop({kSampleFolder});
    QList<int> reductions;
    connect(&user.workbench, &Workbench::shown_changed, this, [&] { reductions << user.result().reduction; });
    user.assign({"refine.passes=1"});
    user.settle();
    QCOMPARE(reductions.front(), 3);
    QCOMPARE(reductions.back(), 1);
    reductions.clear();
    user.assign({"refine.min_confidence=0.5"});
    user.settle();
    QCOMPARE(reductions, {1});
  }

  void a_slider_that_rests_gets_the_full_result() {
    WindowDriver user;
    user.workbench.set_preview_rule({.above_ms = 0, .rest_ms = 1});
    SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
    drag.move_by(20);
    user.settle();
    QVERIFY(user.result().reduction == 1 && user.result().parameters != Parameters());
  }

  void scores_are_compared_only_between_full_results() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.workbench.set_preview_rule(kAlwaysUntilRelease);
    const double before = user.workbench.shown()->evaluation->scores.headline().rms;
    {
      SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
      for (int move = 0; move < 2; ++move) {
        drag.move_by(20);
        QVERIFY(waits_for_preview(user));
        QVERIFY(!user.workbench.shown()->previous_scores);
      }
    }
    user.settle();
    QCOMPARE(user.workbench.shown()->previous_scores.value_or(ScoreSheet()).headline().rms, before);
  }

  void cancelling_returns_to_the_last_full_result() {
    WindowDriver user;
    user.workbench.set_preview_rule(kAlwaysUntilRelease);
    SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
    drag.move_by(20);
    QVERIFY(waits_for_preview(user));
    user.press(QKeySequence("Esc"));
    QVERIFY(user.result().reduction == 1 && user.result().parameters == Parameters());
    VERIFY_CONTAINS(user.label("timing"), "earlier result");
  }

  void a_move_cancels_the_full_run_that_is_under_way() {
    WindowDriver user({DeviceChoice::Cpu, 1});
    user.assign({"matcher=bp", "bp.iterations=0", "bp.candidates=8", "range.count=16"});
    const Parameters quick = user.parameters();
    user.trigger("Motorcycle");
    user.workbench.set_preview_rule(kAlwaysUntilRelease);
    user.workbench.model().set(parameter_named("bp.iterations"), 64);  // Seconds of work.
    // A run that is still waiting would be replaced, and nothing would have to be cancelled.
    const Worker& device = user.workbench.device().worker();
    QTRY_VERIFY_WITH_TIMEOUT(!device.has_waiting_jobs(), kPatience);
    QVERIFY(device.is_busy());
    SliderDrag drag(user.control_of<QSlider>("bp.iterations"));
    drag.move_by(-1000);
    QVERIFY(waits_for_preview(user));
    user.press(Qt::Key_Escape);
    QVERIFY2(user.result().reduction == 1 && user.result().parameters == quick,
             "The slow run gave no result.");
  }

  void the_stixel_view_has_no_preview() {
    WindowDriver user;
    user.workbench.set_preview_rule(kAlwaysUntilRelease);
    user.press(QKeySequence("6"));
    SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
    drag.move_by(20);
    user.settle();
    QVERIFY(user.result().stixels && user.result().parameters != Parameters());
  }
};

VERGENCE_SUITE(PreviewingTest, "previewing");

}  // namespace vergence::test

#include "previewing_test.moc"
