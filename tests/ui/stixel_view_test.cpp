#include <QComboBox>
#include <QLabel>
#include <opencv2/videoio.hpp>

#include "app/stixels/stixel_file.h"
#include "app/synthetic/street.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/stixels/stixel_plot_panes.h"
#include "ui/features/stixels/stixel_sidebar.h"
#include "ui/features/stixels/stixels_feature.h"

namespace vergence::test {

class StixelViewTest : public QObject {
  Q_OBJECT

  static void show_street(WindowDriver& user, int frames = 1) {
    user.drop({user.street(frames)});
    user.press(Qt::Key_6);
  }

  static QImage overlay(WindowDriver& user) { return user.workbench.shown()->layers.back()->levels.front(); }

  static QString readout_at(WindowDriver& user, int x, int y) {
    WindowDriver::hover(user.pane(1), user.pane(1).image_transform().map(QPointF(x + 0.5, y + 0.5)));
    return user.label("readout");
  }

  static Stixel middle_obstacle(WindowDriver& user) {
    const std::vector<Stixel> lowest = lowest_objects(*user.result().stixels);
    return lowest.at(lowest.size() / 3);
  }

 private slots:
  void a_style_that_was_never_edited_equals_the_default() {
    ViewSettings settings;
    settings.features.edit<StixelStyle>().sky = true;
    QVERIFY(settings != ViewSettings() && ViewSettings() != settings);
    settings.features.edit<StixelStyle>() = {};
    QVERIFY(settings == ViewSettings());
  }

  void stixels_and_their_controls_come_only_with_their_view() {
    WindowDriver user;
    const auto shown_parts = [&] {
      return std::ranges::count(std::array{user.control<QWidget>("stixel_sidebar").isVisible(),
                                           user.control<QWidget>("stixels.width").isVisible()},
                                true);
    };
    QVERIFY(!user.result().stixels && shown_parts() == 0);
    show_street(user);
    QVERIFY(user.result().stixels && shown_parts() == 2);
    QTRY_VERIFY(!user.control<QWidget>("stixels.width").visibleRegion().isEmpty());
    QCOMPARE(user.workbench.shown()->layers.back()->color_bar->unit, "m");
    user.type_value("stixels.width", "8");
    QCOMPARE(user.result().stixels->stixels.front().width, 8);

    user.press(Qt::Key_1);

    user.type_value("sgm.p2", "900");
    QVERIFY(!user.result().stixels && shown_parts() == 0);
  }

  void hovering_gives_class_distance_and_height() {
    WindowDriver user;
    show_street(user);
    const Stixel obstacle = middle_obstacle(user);
    const QStringList parts = readout_at(user, obstacle.x, obstacle.bottom).split("   ·   ");
    QCOMPARE(parts.value(1), "object");
    QVERIFY(std::abs(parts.value(2).remove(" m away").toFloat() - obstacle.distance_m) < 0.06);
    QVERIFY(std::abs(parts.value(3).remove(" m high").toFloat() - obstacle.height_m) < 0.06);

    const Geometry camera = *user.result().pair->geometry;
    const QStringList road = readout_at(user, 160, 110).split("   ·   ");
    QCOMPARE(road.value(1), "ground");
    const double truth = camera.focal_px * kStreetCameraHeight / (110 - camera.cy);
    QVERIFY(std::abs(road.value(2).remove(" m away").toDouble() / truth - 1) < 0.05);
  }

  void the_plots_put_obstacles_and_ground_where_they_are() {
    WindowDriver user;
    show_street(user, 3);
    const std::shared_ptr<const StixelPlots> plots = user.control<StixelSidebar>("stixel_sidebar").plots();
    const Geometry camera = *user.result().pair->geometry;
    const Stixel obstacle = middle_obstacle(user);
    const QPointF place = QPointF((obstacle.x + 2 - camera.cx) / camera.focal_px, 1) * obstacle.distance_m;
    QVERIFY(plots->birds_eye->free_space.containsPoint(place * 0.98, Qt::OddEvenFill));
    QVERIFY(!plots->birds_eye->free_space.containsPoint(place * 1.02, Qt::OddEvenFill));
    const QPointF nearest = plots->v_disparity.ground.at(0).p2();
    QVERIFY(std::abs(nearest.x() - camera.baseline_m * (nearest.y() - camera.cy) / kStreetCameraHeight) < 1);

    const QImage first = user.control<QWidget>("birds_eye").grab().toImage();
    user.press(QKeySequence("Ctrl+End"));
    QCOMPARE(user.control<StixelSidebar>("stixel_sidebar").plots()->birds_eye->reach,
             plots->birds_eye->reach);
    QVERIFY(user.control<QWidget>("birds_eye").grab().toImage() != first);
  }

  void the_birds_eye_zooms_pans_and_shows_more_in_a_larger_window() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.press(Qt::Key_6);
    auto& pane = dynamic_cast<BirdsEyePane&>(user.control<QWidget>("birds_eye"));
    const QRectF start = pane.visible_metres();
    WindowDriver::wheel(pane, {pane.width() / 2.0, 50}, 2);
    const QRectF zoomed = pane.visible_metres();
    QCOMPARE(zoomed.width(), start.width() / 1.25 / 1.25);
    QCOMPARE(zoomed.bottom() - 50 * zoomed.width() / pane.width(),
             start.bottom() - 50 * start.width() / pane.width());
    WindowDriver::drag(pane, {100, 50}, {60, 50});
    QCOMPARE(pane.visible_metres().left(), zoomed.left() + 40 * zoomed.width() / pane.width());
    QTest::mouseDClick(&pane, Qt::LeftButton);
    QCOMPARE(pane.visible_metres(), start);

    user.window.resize(2560, 1440);
    QTRY_VERIFY(pane.visible_metres().width() > start.width() &&
                pane.visible_metres().height() > start.height());
  }

  void without_calibration_it_says_so_and_uses_disparities() {
    WindowDriver user;
    user.press(Qt::Key_6);
    QVERIFY(user.control<QLabel>("stixel_notices").isVisible() && !user.window.banner().isVisible());
    VERIFY_CONTAINS(user.label("stixel_notices"), "no calibration");
    QCOMPARE(user.label("ground_height"), "–");
    QCOMPARE(user.workbench.shown()->layers.back()->color_bar->unit, "px");
    const Stixel obstacle = middle_obstacle(user);
    VERIFY_CONTAINS(readout_at(user, obstacle.x, obstacle.top), "object   ·   d ");
  }

  void a_given_ground_starts_from_the_fit_in_one_step() {
    WindowDriver user;
    show_street(user);
    const Parameters before = user.parameters();
    const QString fitted = user.label("ground_height");
    QVERIFY(std::abs(fitted.chopped(2).toFloat() - kStreetCameraHeight) < 0.08);
    QTest::keyClick(&user.control_of<QComboBox>("stixels.ground"), Qt::Key_Down);
    user.settle();
    QCOMPARE(user.label("ground_heading"), "Given ground");
    QCOMPARE(user.parameters().value(keys::kStixelsHeight), fitted.chopped(2).toDouble());
    user.type_value("stixels.pitch", "2");
    QCOMPARE(user.label("ground_pitch"), "2.00°");
    user.press(QKeySequence("Ctrl+Z"));
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(user.parameters() == before);
  }

  void a_preset_keeps_the_stixel_parameters() {
    WindowDriver user;
    user.press(Qt::Key_6);
    user.type_value("stixels.width", "9");
    auto& presets = user.control<QComboBox>("presets");
    QCOMPARE(presets.currentText(), "default");
    const Parameters before = user.parameters();
    QTest::keyClick(&presets, presets.currentIndex() == 0 ? Qt::Key_Down : Qt::Key_Up);
    QVERIFY(user.parameters() != before);
    QCOMPARE(user.parameters().integer(keys::kStixelsWidth), 9);
  }

  void the_controls_restyle_the_overlay_and_its_export() {
    WindowDriver user;
    show_street(user);
    const SharedStixels world = user.result().stixels;
    for (const char* toggle : {"show_ground", "show_free_space"}) {
      const QImage before = overlay(user);
      user.click(toggle);
      QVERIFY2(overlay(user) != before, toggle);
    }
    user.click("show_sky");
    QTest::keyClick(&user.control<QSlider>("stixel_opacity"), Qt::Key_End);
    user.settle();
    QVERIFY(user.workbench.shown()->settings.features.get<StixelStyle>() ==
            (StixelStyle{true, true, false, 1}));
    QCOMPARE(user.result().stixels, world);

    user.export_file("Stixel Overlay", user.folder / "s.png");
    QCOMPARE(QImage((user.folder / "s.png").c_str()).convertToFormat(QImage::Format_RGB32), overlay(user));
    user.export_file("Stixels", user.folder / "s.json");
    QCOMPARE(read_file(user.folder / "s.json"), encode_stixels("s.json", *world));
    QVERIFY(read_file(user.folder / "s.json.json").find("stixels.width") != std::string::npos);
  }

  void a_video_of_the_view_has_stixels_whatever_is_shown() {
    WindowDriver user;
    user.drop({user.street(2)});
    ViewSettings settings;
    settings.view = &kStixelsView;
    settings.features.edit<StixelStyle>() = {.ground = true, .opacity = 1};
    user.workbench.export_frames({.last = 1,
                                  .target = user.folder / "s.avi",
                                  .view = settings,
                                  .figure = figure_of_pane,
                                  .width = 320});
    user.settle();
    cv::VideoCapture video((user.folder / "s.avi").string());
    QCOMPARE(video.get(cv::CAP_PROP_FRAME_COUNT), 2.0);
    cv::Mat frame;
    QVERIFY(video.read(frame));
    const cv::Vec3b road = frame.at<cv::Vec3b>(frame.rows - 10, 160);
    QVERIFY(road[0] > road[1] + 80 && road[2] > road[1] + 60);  // Purple.
  }
};

VERGENCE_SUITE(StixelViewTest, "stixel_view");

}  // namespace vergence::test

#include "stixel_view_test.moc"
