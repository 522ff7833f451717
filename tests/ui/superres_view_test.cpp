#include <QComboBox>
#include <QDockWidget>
#include <QPushButton>
#include <QToolButton>
#include <set>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/superres/superres_pane.h"
#include "ui/model/layers.h"
#include "ui/widgets/line_plot.h"

namespace vergence::test {

class SuperresViewTest : public QObject {
  Q_OBJECT

  static const SuperresPicture& picture(WindowDriver& user) { return *user.superres_model.shown(); }

  /// Where a point of the frame is in the pane.
  static QPointF place_of(WindowDriver& user, double x, double y) {
    return user.control<SuperresPane>("superres_pane")
        .image_transform()
        .map(QPointF(x, y) * picture(user).scale);
  }

  static void start_endless_solve(WindowDriver& user) {
    user.assign({"superres.method=btv", "superres.iterations=2000", "superres.scale=8"});
    QTRY_VERIFY_WITH_TIMEOUT(picture(user).scale == 8, kPatience);
  }

 private slots:
  void the_view_has_its_own_parameters_and_only_its_work_runs() {
    WindowDriver user;
    const auto is_shown = [&](const char* name) { return user.control<QWidget>(name).isVisible(); };
    QVERIFY(!user.superres_model.shown() && !is_shown("superres.scale") && !is_shown("energy"));
    const SharedResult matched = user.workbench.shown()->result;
    user.press(Qt::Key_8);
    QVERIFY(is_shown("superres.scale") && is_shown("energy") && is_shown("wipe"));
    QVERIFY(!is_shown("sgm.p2") && !is_shown("color_map") && !is_shown("Scores"));
    VERIFY_CONTAINS(user.label("superres_notices"), "one frame");
    user.type_value("superres.scale", "3");
    user.type_value("superres.alpha", "0.025");
    QCOMPARE(user.superres().image.size(), matched->disparity.size() * 3);
    QCOMPARE(user.superres().request.parameters.value(keys::kSuperresAlpha), 0.025);
    QCOMPARE(user.workbench.shown()->result, matched);
    VERIFY_CONTAINS(user.label("timing"), QString::fromStdString(user.superres().device) + " · motion");

    const SharedSuperres solved = picture(user).result;
    user.press(Qt::Key_1);
    QVERIFY(is_shown("sgm.p2") && is_shown("Scores") && !is_shown("superres.scale"));
    QVERIFY(same_pixels(user.result().disparity, matched->disparity));
    user.type_value("sgm.p2", "900");
    user.press(Qt::Key_8);
    QCOMPARE(picture(user).result, solved);
    user.press(Qt::Key_1);
    user.trigger("Reset Parameters");
    QCOMPARE(picture(user).result, solved);
  }

  void a_match_that_ends_behind_the_view_does_not_come_back_stale() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.workbench.model().set(parameter_named("sgm.p2"), 900);
    user.workbench.device().held_bytes();  // Twice, so that the match has had its turn.
    user.workbench.device().held_bytes();
    user.press(Qt::Key_8);
    user.press(QKeySequence("Ctrl+Z"));
    user.press(Qt::Key_1);
    QVERIFY(user.result().parameters == Parameters());
  }

  void the_wipe_parts_bicubic_from_the_result() {
    WindowDriver user;
    user.drop({user.clip(3)});
    auto& pane = user.control<SuperresPane>("superres_pane");
    auto& wipe = user.control<QWidget>("wipe");
    // Whether a stretch of one row is on the screen as the layer has it.
    const auto shows = [&](const SharedLayer& layer, int from, int to) {
      const QImage screen = pane.grab().toImage();
      for (int x = from; x < to; ++x) {
        const QPoint place = pane.image_transform().map(QPointF(x + 0.5, 70.5)).toPoint();
        if (screen.pixel(place) != layer->levels.front().pixel(x, 70)) return false;
      }
      return true;
    };
    QVERIFY(shows(picture(user).bicubic, 0, 80) && !shows(picture(user).rebuilt, 0, 80));
    QVERIFY(shows(picture(user).rebuilt, 112, 192) && !shows(picture(user).bicubic, 112, 192));

    const QTransform before = pane.image_transform();
    const int x = pane.wipe_x();
    WindowDriver::drag(wipe, {10, 50}, {210, 50});
    QCOMPARE(pane.wipe_x(), x + 200);
    QCOMPARE(pane.image_transform(), before);
    QTest::keyClick(&wipe, Qt::Key_Home);
    QVERIFY(shows(picture(user).rebuilt, 20, 192));

    WindowDriver::hover(pane, place_of(user, 10.25, 20.25));
    const QString levels = picture(user).rebuilt->value_at({20, 40}).replace('\n', ' ');
    QCOMPARE(levels.section(' ', 0, 0).toInt(),
             cvRound(255 * user.superres().image.at<cv::Vec3f>(40, 20)[2]));
    VERIFY_CONTAINS(user.label("readout"), "in the frame 10, 20");
    VERIFY_CONTAINS(user.label("readout"), "super-resolved " + levels);
  }

  void zoom_and_pan_outlast_a_change_of_scale() {
    WindowDriver user;
    user.drop({user.clip(3)});
    const QPointF fitted = place_of(user, 10, 10);
    user.press(QKeySequence("Ctrl++"));
    const QPointF zoomed = place_of(user, 10, 10);
    WindowDriver::drag(user.control<SuperresPane>("superres_pane"), {100, 100}, {130, 120});
    user.type_value("superres.scale", "4");
    QVERIFY(zoomed != fitted && (place_of(user, 10, 10) - zoomed - QPointF(30, 20)).manhattanLength() < 2.1);
    user.press(Qt::Key_F);
    QCOMPARE(place_of(user, 10, 10), fitted);
  }

  void a_rectangle_limits_the_work() {
    WindowDriver user;
    user.drop({user.clip(3)});
    auto& pane = user.control<SuperresPane>("superres_pane");
    const auto drag = [&](Qt::KeyboardModifiers modifiers) {
      WindowDriver::drag(pane, place_of(user, 39.5, 29.5), place_of(user, 10.5, 8.5), modifiers);
      user.settle();
    };
    const cv::Rect whole(0, 0, 96, 64);
    const cv::Rect part(10, 8, 30, 22);
    const auto brightness_outside = [&] {
      return qGray(pane.grab().toImage().pixel(place_of(user, 80, 50).toPoint()));
    };
    const int plain = brightness_outside();
    user.click("select_region");
    drag({});
    QCOMPARE(user.superres().region, part);
    QCOMPARE(picture(user).rebuilt->extent(), QRect(20, 16, 60, 44));
    QVERIFY(!pane.is_selecting() && std::abs(pane.wipe_x() - place_of(user, 25, 0).x()) < 1);
    QVERIFY(brightness_outside() < plain);
    user.click("clear_region");
    QCOMPARE(user.superres().region, whole);

    drag(Qt::ShiftModifier);
    user.press(Qt::Key_Period);
    QCOMPARE(user.superres().region, part);
    user.press(QKeySequence("Shift+R"));
    user.press(Qt::Key_R);
    user.press(Qt::Key_Escape);
    drag({});
    QCOMPARE(user.superres().region, whole);
    user.press(QKeySequence("Ctrl++"));
    user.press(Qt::Key_V);
    QVERIFY(user.superres().region.area() < whole.area() / 2);
    user.drop({user.clip(3)});
    QCOMPARE(user.superres().region, whole);
  }

  void iterations_are_shown_and_escape_or_a_newer_request_ends_them() {
    WindowDriver user({DeviceChoice::Cpu});
    user.drop({user.clip(3)});
    const auto plotted = [&] { return user.control<LinePlot>("energy").curves().front().points; };
    QCOMPARE(plotted().back(),
             QPointF(std::ssize(user.superres().energies) - 1.0, user.superres().energies.back()));
    start_endless_solve(user);
    const qsizetype first = plotted().size();
    QTRY_VERIFY_WITH_TIMEOUT(plotted().size() > first, kPatience);
    user.press(Qt::Key_Escape);
    QVERIFY(!user.superres().is_final);
    VERIFY_CONTAINS(user.label("timing"), "F5");

    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(user.superres().is_final && picture(user).scale == 2);
    start_endless_solve(user);
    user.playhead().seek(2);
    QTRY_VERIFY_WITH_TIMEOUT(picture(user).result && user.superres().request.reference == 2, kPatience);
    QVERIFY(!user.superres().is_final);

    std::set<double> seen;
    connect(&user.superres_model, &SuperresModel::shown_changed, [&] {
      QVERIFY(!user.superres().is_final);
      seen.insert(user.superres().request.parameters.value(keys::kSuperresLambda));
    });
    SliderDrag drag(user.control_of<QSlider>("superres.lambda"));
    for (int move = 0; move < 3; ++move) {
      drag.move_by(10);
      QTRY_VERIFY_WITH_TIMEOUT(seen.contains(user.parameters().value(keys::kSuperresLambda)), kPatience);
    }
  }

  void the_camera_follows_a_swap_and_the_reference_the_timeline() {
    WindowDriver user;
    user.drop({user.street(3)});
    user.press(Qt::Key_8);
    user.press(Qt::Key_Period);
    QCOMPARE(user.superres().request.reference, 1U);
    QTest::keyClick(&user.control<QComboBox>("superres_camera"), Qt::Key_Down);
    user.settle();
    const SharedPair recorded = user.superres().request.source->read(1);
    QCOMPARE(user.superres().request.camera, Camera::Right);
    QCOMPARE(picture(user).recorded->levels, input_layer(recorded, true)->levels);
    user.trigger("Swap Left and Right");
    QCOMPARE(user.superres().request.camera, Camera::Left);
    QCOMPARE(picture(user).recorded->levels, input_layer(recorded, false)->levels);
    user.press(Qt::Key_1);
    QCOMPARE(user.workbench.shown_frame()->index, 1U);
  }

  void playback_shows_each_frame_finished() {
    WindowDriver user;
    user.drop({user.clip(4)});
    std::vector<size_t> shown;
    connect(&user.superres_model, &SuperresModel::shown_changed, [&] {
      QVERIFY(picture(user).is_final());
      shown.push_back(picture(user).frame->index);
    });
    user.press(Qt::Key_L);
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(!user.playhead().is_playing(), kPatience);
    QCOMPARE(shown, (std::vector<size_t>{1, 2, 3}));
    QCOMPARE(user.label("frame_number"), "4 of 4");
  }

  void presets_keep_to_their_own_parameters() {
    WindowDriver user;
    auto& presets = user.control<QComboBox>("presets");
    const auto choose_next = [&] {
      QTest::keyClick(&presets, Qt::Key_Down);
      user.settle();
    };
    QCOMPARE(presets.findText("still-scene"), -1);
    choose_next();
    user.press(Qt::Key_8);
    QCOMPARE(presets.currentText(), "default");
    choose_next();
    QCOMPARE(presets.currentText(), "still-scene");
    user.press(Qt::Key_1);
    QCOMPARE(presets.currentText(), "accurate");
    choose_next();
    QVERIFY(user.parameters().is(choices::kMatcherBp) &&
            user.parameters().is(choices::kSuperresMotionTranslation));
  }

  void a_file_is_chosen_reset_and_undone_and_a_bad_one_keeps_the_picture() {
    WindowDriver user;
    user.drop({user.clip(3)});
    const SharedSuperres good = picture(user).result;
    QTest::keyClick(&user.control_of<QComboBox>("superres.motion"), Qt::Key_End);
    user.settle();
    auto& chooser = user.control_of<QPushButton>("superres.motion_file");
    auto& reset = user.control_of<QToolButton>("superres.motion_file");
    const auto choose = [&](const Path& file) {
      user.answer_file_dialog(file);
      QTest::mouseClick(&chooser, Qt::LeftButton);
      user.settle();
    };
    QVERIFY(!reset.isVisible());
    choose(user.folder.write("bad.txt", "hello"));
    VERIFY_CONTAINS(user.banner(), "bad.txt");
    QCOMPARE(picture(user).result, good);

    const Path still =
        user.folder.write("a&b.txt", "1 0 0 0 1 0 0 0 1\n1 0 0 0 1 0 0 0 1\n1 0 0 0 1 0 0 0 1\n");
    choose(still);
    QCOMPARE(user.superres().request.parameters.text(keys::kSuperresMotionFile), still.string());
    QVERIFY(chooser.text() == "a&&b.txt" && reset.isVisible());
    QTest::mouseClick(&reset, Qt::LeftButton);
    QVERIFY(user.parameters().text(keys::kSuperresMotionFile).empty() && !reset.isVisible());
    user.trigger("Undo");
    QCOMPARE(user.parameters().text(keys::kSuperresMotionFile), still.string());
  }
};

VERGENCE_SUITE(SuperresViewTest, "superres_view");

}  // namespace vergence::test

#include "superres_view_test.moc"
