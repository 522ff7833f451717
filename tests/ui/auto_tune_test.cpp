#include <QCheckBox>
#include <QSignalSpy>

#include "tests/support/suite.h"
#include "tests/ui/tool_driver.h"
#include "ui/features/tune/auto_tune_page.h"
#include "ui/widgets/line_plot.h"

namespace vergence::test {

class AutoTuneTest : public QObject {
  Q_OBJECT

  static const std::optional<TuneProgress>& progress(ToolDriver& user) {
    return user.control<AutoTunePage>("tune").progress();
  }

  /// With more time than it can use, so that only the test ends the search.
  static void spoil_and_open(ToolDriver& user) {
    user.type_value("sgm.p1", "0");
    user.type_value("sgm.p2", "1");
    user.press(QKeySequence("Ctrl+T"));
    user.type("tune_seconds", "9000");
  }

  static void search_until_better(ToolDriver& user) {
    user.press_button("tune");
    QTRY_VERIFY_WITH_TIMEOUT(progress(user) && progress(user)->has_improved(), kPatience);
  }

  static void tick_only(ToolDriver& user, const std::string& wanted) {
    for (const std::string& key : tunable_keys(user.parameters())) {
      auto& box = user.control<QCheckBox>(QString::fromStdString("tune/" + key));
      if (box.isChecked() != (key == wanted))
        QTest::mouseClick(&box, Qt::LeftButton, {}, {8, box.height() / 2});
    }
  }

 private slots:
  void stop_applies_the_best_as_one_undo_step() {
    ToolDriver user;
    user.drop({user.street(1)});
    spoil_and_open(user);
    const Parameters start = user.parameters();
    const double before = user.scores().bad_1;
    search_until_better(user);
    VERIFY_CONTAINS(user.note("tune_changes"), "so far");
    QCOMPARE(user.control<LinePlot>("tune_plot").curves().front().points.front().y(), before);
    QVERIFY(user.parameters() == start);

    user.run("tune");
    QCOMPARE(progress(user)->state.before, before);
    QCOMPARE(user.scores().bad_1, progress(user)->state.after);
    QVERIFY(user.scores().bad_1 < before);
    VERIFY_CONTAINS(user.note("tune_verdict"), "Applied");
    QCOMPARE(user.note("tune_proxy"), "");
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(user.parameters() == start);
  }

  void a_data_set_gives_held_out_figures_for_the_chosen_score_and_parameter() {
    ToolDriver user;
    user.drop({user.street(2)});
    spoil_and_open(user);
    Parameters expected = user.parameters();
    tick_only(user, "");
    QCOMPARE(user.note("tune_warning"), "Tick a parameter to search.");
    tick_only(user, "sgm.p2");
    user.choose("tune_score", "D1");
    search_until_better(user);
    if (user.job("tune").is_running()) user.run("tune");
    user.settle();
    expected.copy(parameter_named("sgm.p2"), user.parameters());
    QVERIFY(user.parameters() == expected);
    VERIFY_CONTAINS(user.note("tune_changes"), "P2");
    VERIFY_CONTAINS(user.note("tune_changes"), "D1, 1 held out");
    user.press(Qt::Key_Period);
    QCOMPARE(user.scores().d1, progress(user)->state.held_out_after.value());
  }

  void it_names_a_frame_that_it_cannot_read() {
    ToolDriver user;
    const Path street = user.street(3);
    user.drop({street});
    const Path broken = user.workbench.input().frame()->input->frame(2).pair->files.front();
    std::filesystem::resize_file(broken, 10);
    user.press(QKeySequence("Ctrl+T"));
    user.type("tune_seconds", "1");
    user.run("tune");
    VERIFY_CONTAINS(user.note("tune_warning"), "Left out a frame.");
    VERIFY_CONTAINS(user.note("tune_warning"), broken.filename().c_str());
  }

  void space_starts_it_after_its_key_even_on_a_sequence() {
    ToolDriver user;
    user.drop({user.street(2)});
    user.press(QKeySequence("Ctrl+T"));
    QTest::keyClick(user.window.focusWidget(), Qt::Key_Space);
    QVERIFY(user.job("tune").is_running() && !user.playhead().is_playing());
  }

  void without_truth_it_says_so_and_ends_with_its_time() {
    ToolDriver user;
    user.press(QKeySequence("Ctrl+T"));
    VERIFY_CONTAINS(user.note("tune_proxy"), "There is no ground truth.");
    const double before = proxy_score(user.result());
    user.type("tune_seconds", "1");
    user.run("tune");
    QCOMPARE(progress(user)->state.before, before);
    QCOMPARE(progress(user)->state.after, proxy_score(user.result()));
  }

  void the_sliders_stay_live_and_a_drag_keeps_its_own_undo_step() {
    ToolDriver user;
    spoil_and_open(user);
    search_until_better(user);
    int dragged = 0;
    {
      SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
      drag.move_by(30);
      user.settle();
      dragged = user.result().parameters.integer(keys::kSgmP2);
      QVERIFY(dragged > 1 && user.job("tune").is_running());
      user.job("tune").stop();
      user.finish("tune");
      QCOMPARE(user.parameters().integer(keys::kSgmP2), dragged);
    }
    QVERIFY(user.parameters() == progress(user)->state.best);
    user.press(QKeySequence("Ctrl+Z"));
    QCOMPARE(user.parameters().integer(keys::kSgmP2), dragged);
  }

  void another_input_and_closing_cancel_it() {
    ToolDriver user;
    spoil_and_open(user);
    const Parameters start = user.parameters();
    search_until_better(user);
    user.drop({user.street(1)});
    QVERIFY(!user.job("tune").is_running() && !progress(user));
    search_until_better(user);
    user.window.close();
    QVERIFY(!user.job("tune").is_running());
    QVERIFY(user.parameters() == start);
  }

  /// The job outlives its page; the sanitizers see if it reaches for it.
  void the_window_can_go_while_the_scenes_are_being_read() {
    auto user = std::make_unique<ToolDriver>();
    user->drop({user->street(8)});
    user->press(QKeySequence("Ctrl+T"));
    user->press_button("tune");
    QVERIFY(user->job("tune").is_running());
    const QSignalSpy news(&user->job("tune"), &DeviceJob::changed);
    user.reset();
    QCoreApplication::processEvents();
    QCOMPARE(news.count(), 0);
  }

  void a_failure_goes_to_the_banner() {
    ToolDriver user({.memory_limit = 40 << 20});
    user.type_value("range.count", "2000");
    user.window.banner().hide();
    user.press(QKeySequence("Ctrl+T"));
    user.run("tune");
    VERIFY_CONTAINS(user.banner(), "too little memory");
  }
};

VERGENCE_SUITE(AutoTuneTest, "auto_tune");

}  // namespace vergence::test

#include "auto_tune_test.moc"
