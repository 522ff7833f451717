#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <set>

#include "app/params/presets.h"
#include "tests/support/suite.h"
#include "tests/ui/tool_driver.h"

namespace vergence::test {

class TuningTest : public QObject {
  Q_OBJECT

 private slots:
  void dragging_p2_through_100_values_ends_on_the_last() {
    WindowDriver user;
    user.window.resizeDocks({&user.control<QDockWidget>("Parameters")}, {700}, Qt::Horizontal);
    user.settle();
    const Parameters before = user.parameters();
    std::set<std::thread::id> threads;
    connect(&user.workbench, &Workbench::shown_changed, [&] { threads.insert(user.result().thread); });

    std::set<int> values;
    {
      SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
      for (int pixel = 0; values.size() < 100 && pixel < 1000; ++pixel) {
        drag.move_by(1);
        values.insert(user.parameters().integer(keys::kSgmP2));
      }
      user.settle();
      QVERIFY2(user.result().parameters != before, "The picture follows while the handle is held.");
    }
    user.settle();
    QCOMPARE(values.size(), 100U);
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), *values.rbegin());
    QCOMPARE(threads.size(), 1U);
    QVERIFY(!threads.contains(std::this_thread::get_id()));

    Device cpu({DeviceChoice::Cpu});
    const SharedResult fresh = Pipeline(cpu).match(user.result().pair, user.parameters());
    QCOMPARE(user.pane(1).layer()->levels.front(), Presenter().present(fresh, {})->layers[1]->levels.front());

    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY2(user.result().parameters == before, "One drag is one undo step.");
    user.press(QKeySequence("Ctrl+Y"));
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), *values.rbegin());
  }

  void moving_the_median_slider_reruns_only_the_median() {
    WindowDriver user;
    const cv::Mat1f before = user.result().disparity;
    QTest::keyClick(&user.control_of<QSlider>("filter.median"), Qt::Key_Right);
    user.settle();
    QCOMPARE(user.result().parameters.integer(keys::kFilterMedian), 7);
    for (const StageTime& stage : user.result().stages)
      QCOMPARE(stage.cached, stage.name != "median" && stage.name != "plain regions");
    QVERIFY(!same_pixels(user.result().disparity, before));
  }

  void a_typed_value_stands_out_and_can_be_reset() {
    WindowDriver user;
    auto& reset = user.control_of<QToolButton>("sgm.p2");
    QVERIFY(!reset.isVisible());
    user.type_value("sgm.p2", "2500");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 2500);
    QVERIFY(user.control_of<QLabel>("sgm.p2").font().bold());
    QCOMPARE(user.control<QComboBox>("presets").currentIndex(), -1);
    QTest::mouseClick(&reset, Qt::LeftButton);
    user.settle();
    QVERIFY(user.result().parameters == Parameters());
    QCOMPARE(user.control<QComboBox>("presets").currentText(), "default");
    user.type_value("filter.median", "8");
    QCOMPARE(user.result().parameters.integer(keys::kFilterMedian), 9);
  }

  void the_range_resets_to_that_of_the_input() {
    WindowDriver user({}, RangePolicy::Default);
    const DisparityRange own = user.parameters().range();
    QVERIFY(own != Parameters().range());
    auto& reset = user.control_of<QToolButton>("range.count");
    QVERIFY(!reset.isVisible());
    user.type_value("range.count", "128");
    QVERIFY(reset.isVisible());
    QTest::mouseClick(&reset, Qt::LeftButton);
    QVERIFY(user.parameters().range() == own);
  }

  void one_click_refines_and_the_probe_shows_each_pass() {
    WindowDriver user;
    const Parameters before = user.parameters();
    user.click("neural");
    QVERIFY(user.result().parameters == preset_with_range("neural", before.range()));
    QTest::mouseClick(&user.pane(1), Qt::LeftButton);
    user.settle();
    VERIFY_CONTAINS(user.label("stage_values"), QRegularExpression("level&nbsp;1/2.*pass&nbsp;1"));
    user.type_value("refine.min_confidence", "0.9");
    QVERIFY(cv::countNonZero(user.result().disparity > FLT_MAX) > 0);
    user.click("fast");
    QVERIFY(user.result().parameters == before);
  }

  void the_learned_preset_uses_the_bundled_network() {
    ToolDriver user;
    user.choose("presets", "learned");
    user.settle();
    QVERIFY(user.result().parameters == preset_with_range("learned", user.parameters().range()));
    QCOMPARE(user.control<QComboBox>("presets").currentText(), "learned");
    QCOMPARE(user.control_of<QPushButton>("cost.weights").text(), "Bundled");
  }

  void parameters_that_do_not_apply_are_hidden() {
    WindowDriver user;
    QVERIFY(user.control<QWidget>("sgm.p1").isVisible());
    QTest::keyClick(&user.control_of<QCheckBox>("sgm.enabled"), Qt::Key_Space);
    QVERIFY(!user.control<QWidget>("sgm.p1").isVisible());
  }

  void the_wheel_moves_a_slider_only_once_it_has_the_focus() {
    WindowDriver user;
    auto& slider = user.control_of<QSlider>("sgm.p1");
    WindowDriver::wheel(slider, {5, 5}, 1);
    QVERIFY(user.parameters() == Parameters());
    slider.setFocus();
    WindowDriver::wheel(slider, {5, 5}, 1);
    QVERIFY(user.parameters().integer(keys::kSgmP1) > Parameters().integer(keys::kSgmP1));
  }

  void a_pair_that_does_not_fit_whole_is_matched_in_strips() {
    WindowDriver user({.memory_limit = 30 << 20});
    QVERIFY(!user.label("timing").contains("strips"));
    user.type_value("range.count", "512");
    QVERIFY(user.workbench.is_up_to_date() && user.result().strips > 1);
    QVERIFY(user.label("timing").endsWith(QString(" in %1 strips").arg(user.result().strips)));
  }

  void too_little_memory_keeps_the_last_result() {
    WindowDriver user({.memory_limit = 40 << 20});
    user.type_value("range.count", "2000");
    VERIFY_CONTAINS(user.banner(), "too little memory");
    QCOMPARE(user.result().parameters.range().count, 128);
    VERIFY_CONTAINS(user.label("timing"), "earlier result");
    user.type_value("range.count", "64");
    QCOMPARE(user.result().parameters.range().count, 64);
    QCOMPARE(user.banner(), "");
  }
};

VERGENCE_SUITE(TuningTest, "tuning");

}  // namespace vergence::test

#include "tuning_test.moc"
