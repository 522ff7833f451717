#include <QCheckBox>
#include <QComboBox>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/model/pixel_text.h"

namespace vergence::test {

class ViewingTest : public QObject {
  Q_OBJECT

  static QRgb painted_at(ImagePane& pane, QPoint pixel) {
    return pane.grab().toImage().pixel(pane.image_transform().map(pixel + QPointF(0.2, 0.2)).toPoint());
  }

 private slots:
  void keys_switch_views_and_panes() {
    WindowDriver user;
    QCOMPARE(user.pane(1).layer()->title, "Disparity");
    QVERIFY(user.pane(1).layer()->color_bar.has_value());
    user.press(QKeySequence("2"));
    QCOMPARE(user.pane(1).layer()->legend.size(), 4U);
    user.press(QKeySequence("Ctrl+1"));
    QCOMPARE(user.pane(0).layer()->title, "Outliers");
    QVERIFY(!user.pane(1).isVisible());
    user.press(QKeySequence("Ctrl+4"));
    QCOMPARE(user.pane(1).layer()->subtitle, "right.png");
    QVERIFY(user.pane(3).isVisible());
  }

  void confidence_is_computed_for_its_view() {
    WindowDriver user;
    const cv::Mat1f disparity = user.result().disparity;
    QVERIFY(user.result().confidence.empty());
    user.press(QKeySequence("4"));
    QCOMPARE(user.pane(1).layer()->title, "Confidence");
    QCOMPARE(user.pane(1).layer()->value_at({120, 70}),
             QString::number(user.result().confidence(70, 120), 'f', 2));
    QVERIFY(same_pixels(user.result().disparity, disparity));
    user.export_file("Confidence", user.folder / "c.png");
    QCOMPARE(QImage((user.folder / "c.png").c_str()).pixelColor(120, 70).red(),
             cvRound(255 * user.result().confidence(70, 120)));
  }

  void depth_needs_a_geometry_and_reads_in_metres() {
    WindowDriver user;
    user.press(QKeySequence("5"));
    VERIFY_CONTAINS(user.pane(1).layer()->placeholder, "calibration");

    StereoPair pair = *user.result().pair;
    pair.geometry = Geometry{500, 0.2};
    pair.left.valid = cv::Mat1b(pair.size(), 255);
    pair.left.valid(0, 0) = 0;
    MatchResult result = user.result();
    result.pair = std::make_shared<const StereoPair>(pair);
    result.disparity = cv::Mat1f(pair.size(), 25);
    const ViewSettings settings{&kDepthView, 1, {ColorMap::Jet, ValueRange{10, 50}}};
    const SharedLayer layer =
        Presenter().present(std::make_shared<const MatchResult>(result), settings)->layers.front();
    QCOMPARE(layer->color_bar.value().range, (ValueRange{2, 10}));
    QCOMPARE(layer->value_at({3, 3}), "4.00");
    VERIFY_CONTAINS(describe_pixel(result, {3, 3}, false), "d 25.00 px   ·   4.00 m");
    VERIFY_CONTAINS(describe_pixel(result, {0, 0}, false), "invalid");
    QVERIFY(!describe_pixel(result, {0, 0}, true).contains("invalid"));
  }

  void the_input_view_offers_guides_anaglyph_and_flicker() {
    WindowDriver user;
    auto& comparison = user.control<QComboBox>("comparison");
    QVERIFY(!comparison.isVisible());
    user.press(QKeySequence("7"));
    QTRY_VERIFY(!comparison.visibleRegion().isEmpty());
    const QImage right = user.pane(1).layer()->levels.front();

    const QImage plain = user.pane(0).grab().toImage();
    QTest::keyClick(&user.control<QCheckBox>("row_guides"), Qt::Key_Space);
    user.settle();
    QVERIFY(user.pane(0).grab().toImage() != plain);

    QTest::keyClick(&comparison, Qt::Key_Down);
    user.settle();
    QCOMPARE(user.pane(1).layer()->title, "Anaglyph");
    QTest::keyClick(&comparison, Qt::Key_Down);
    user.settle();
    QTRY_COMPARE(user.pane(1).layer()->levels.front(), right);
    QTRY_COMPARE(user.pane(1).layer()->levels.front(), user.pane(0).layer()->levels.front());

    user.press(QKeySequence("1"));
    QCOMPARE(user.pane(1).layer()->title, "Disparity");
    QCOMPARE(user.pane(0).grab().toImage(), plain);
  }

  void wide_images_stack_and_tall_ones_sit_side_by_side() {
    WindowDriver user;
    for (const cv::Size size : {cv::Size(200, 40), {40, 200}}) {
      user.drop({user.folder.write_image("a.png", shifted_noise(size, 2).left),
                 user.folder.write_image("b.png", shifted_noise(size, 2).right)});
      QCOMPARE(user.pane(1).x() == 0, size.width > size.height);
    }
  }

  void the_wheel_zooms_about_the_pointer_and_dragging_pans_every_pane() {
    WindowDriver user;
    const QTransform fitted = user.pane(1).image_transform();
    const QPointF pointer = fitted.map(QPointF(100, 60));
    WindowDriver::wheel(user.pane(0), pointer, 6);
    QCOMPARE(user.pane(1).image_transform().m11(), 4 * fitted.m11());
    QVERIFY(QLineF(user.pane(1).image_transform().map(QPointF(100, 60)), pointer).length() < 3);

    const QPointF origin = user.pane(1).image_transform().map(QPointF());
    QTest::mousePress(&user.pane(0), Qt::LeftButton, {}, {100, 100});
    WindowDriver::hover(user.pane(0), {130, 80});
    QTest::mouseRelease(&user.pane(0), Qt::LeftButton, {}, {130, 80});
    QCOMPARE(user.pane(1).image_transform().map(QPointF()), origin + QPointF(30, -20));
    QCOMPARE(painted_at(user.pane(1), {100, 60}), user.pane(1).layer()->levels.front().pixel(100, 60));

    user.press(QKeySequence("Ctrl+0"));
    QCOMPARE(user.pane(1).image_transform().m11(), 1.0);
    user.press(QKeySequence("F"));
    QCOMPARE(user.pane(1).image_transform(), fitted);
  }

  void the_status_bar_reads_out_the_pixel_and_the_device() {
    WindowDriver user;
    WindowDriver::hover(user.pane(1), user.pane(1).image_transform().map(QPointF(120.5, 70.5)));
    const QString readout = user.label("readout");
    VERIFY_CONTAINS(readout, "x 120  y 70");
    VERIFY_CONTAINS(readout, QString::asprintf("d %.2f ± ", user.result().disparity(70, 120)));
    VERIFY_CONTAINS(user.label("timing"), QString::fromStdString(user.result().device) + " · ");
  }

  void display_controls_change_the_picture_but_not_the_result() {
    WindowDriver user;
    const MatchResult* result = &user.result();
    const QImage jet = user.pane(1).layer()->levels.front();
    QTest::keyClick(&user.control<QComboBox>("color_map"), Qt::Key_Down);
    user.settle();
    QVERIFY(user.pane(1).layer()->levels.front() != jet);
    QTest::keyClick(&user.control<QSlider>("opacity"), Qt::Key_Home);
    user.settle();
    QCOMPARE(user.pane(1).layer()->levels.front(), user.pane(0).layer()->levels.front());
    QCOMPARE(&user.result(), result);
  }

  void a_locked_range_holds_while_the_result_changes() {
    WindowDriver user;
    const ValueRange range = user.workbench.shown()->color_range;
    QTest::keyClick(&user.control<QCheckBox>("lock_range"), Qt::Key_Space);
    user.type_value("range.count", "8");
    QCOMPARE(user.workbench.shown()->color_range, range);
    QTest::keyClick(&user.control<QCheckBox>("lock_range"), Qt::Key_Space);
    user.settle();
    QVERIFY(user.workbench.shown()->color_range.high <= 7);
  }

  void the_layout_is_remembered() {
    {
      WindowDriver user;
      user.press(QKeySequence("Ctrl+4"));
      user.window.close();
    }
    WindowDriver user;
    user.window.restore_layout();
    QCOMPARE(user.workbench.view_settings().pane_count, 4);
  }
};

VERGENCE_SUITE(ViewingTest, "viewing");

}  // namespace vergence::test

#include "viewing_test.moc"
