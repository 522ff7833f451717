#include <QLabel>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/cloud/cloud_pane.h"
#include "ui/features/cloud/scenery.h"

namespace vergence::test {

class CloudViewTest : public QObject {
  Q_OBJECT

  /// A wall at a disparity of 10, which is 5 m away, so that each pixel is 5 cm wide.
  static CloudPane& open_wall(WindowDriver& user) {
    const ImagePair noise = shifted_noise({120, 60}, 10);
    user.drop({user.folder.write_image("a.png", noise.left), user.folder.write_image("b.png", noise.right),
               user.folder.write("calib.txt",
                                 "cam0=[100 0 60; 0 100 30; 0 0 1]\ncam1=[100 0 60; 0 100 30; 0 0 1]\n"
                                 "doffs=0\nbaseline=500\nwidth=120\nheight=60\n")});
    user.workbench.model().set(parameter_named("refine.subpixel"), 0);
    user.press(QKeySequence("9"));
    return *user.window.findChild<CloudPane*>();
  }

  /// The middle of where the pixel is drawn.
  static QPoint place_of(const CloudPane& pane, cv::Point pixel) {
    std::vector<cv::Point> places;
    cv::findNonZero(pane.picture()->splats.pixels == pixel.y * 120 + pixel.x, places);
    const cv::Scalar middle = cv::mean(places);
    return {qRound(middle[0]), qRound(middle[1])};
  }

 private slots:
  void the_nearest_point_wins_and_those_behind_the_viewer_are_dropped() {
    const CloudFraming framing{
        {100, 1, 0, 50, 50}, {85, 85}, {0, 0, 4}};  // So the canvas's focal length is 100.
    PointCloud cloud{
        {{{0.3F, 0, 3}, 0xff00ff00, 1}, {{0.6F, 0, 6}, 0xffff0000, 2}, {{0, 0, -2}, 0xff0000ff, 3}}};
    for (int order = 0; order < 2; ++order) {
      const Splats splats =
          splat(cloud, framing, {framing, {0, 0}, {100, 100}}, 1, make_backdrop({100, 100}));
      QCOMPARE(splats.pixels(50, 60), 1);
      QCOMPARE(splats.image.pixel(60, 50), qRgb(22, 255, 22));
      QCOMPARE(cv::countNonZero(splats.pixels > 1), 0);
      std::ranges::reverse(cloud.points);
    }
  }

  void a_point_behind_an_edge_is_darker() {
    const CloudFraming framing{{100, 1, 0, 50, 50}, {85, 85}, {0, 0, 4}};
    const PointCloud cloud{{{{0, 0, 3}, 0xffffffff, 1}, {{0.06F, 0, 6}, 0xffffffff, 2}}};
    const QImage image =
        splat(cloud, framing, {framing, {0, 0}, {100, 100}}, 0.7F, make_backdrop({100, 100})).image;
    QCOMPARE(qGray(image.pixel(50, 50)), 255);
    QVERIFY(qGray(image.pixel(51, 50)) < 160);
  }

  void lone_filled_and_cropped_points_are_left_out() {
    MatchResult result;
    result.pair = shifted_noise({20, 10}, 0).pair();
    result.disparity = cv::Mat1f(10, 20, 40.0F);
    result.outliers = cv::Mat1b(10, 20, kConsistent);
    result.disparity(cv::Rect(0, 0, 2, 2)) = 4;
    result.disparity(5, 5) = 30;
    result.disparity(9, 19) = INFINITY;
    result.outliers(2, 10) = kOccluded;
    const auto count = [&](const CloudFilter& filter) {
      return cv::countNonZero(
          select_points(result.disparity, result.outliers, result.pair->left, {400, 0.1}, filter));
    };
    QCOMPARE(count({}), 199);
    QCOMPARE(count({.is_clean = true}), 197);
    QCOMPARE(count({.farthest_m = 9}), 195);
    QCOMPARE(count({.nearest_m = 1.1}), 5);
    result.disparity = INFINITY;
    QVERIFY(!frame_cloud(result));
  }

  void the_ruler_measures_in_metres_and_follows_the_sliders() {
    WindowDriver user;
    CloudPane& pane = open_wall(user);
    const auto& ruler = user.control<QLabel>("ruler");
    for (const cv::Point pixel : {cv::Point(40, 10), {80, 40}})
      QTest::mouseClick(&pane, Qt::LeftButton, {}, place_of(pane, pixel));
    QCOMPARE(ruler.text(), "Ruler: 2.50 ± 0.10 m");
    WindowDriver::hover(pane, place_of(pane, {50, 20}));
    VERIFY_CONTAINS(user.label("readout"), "x 50  y 20");
    user.type_value("range.count", "1");
    VERIFY_CONTAINS(ruler.text(), "no depth");
    user.type_value("range.min", "20");
    VERIFY_CONTAINS(ruler.text(), "Ruler: 1.25");

    user.press(QKeySequence(Qt::Key_Delete));
    user.press(QKeySequence("F"));
    user.press(QKeySequence(Qt::Key_Return));
    QVERIFY(cv::norm(pane.ruler().ends().at(0) - cv::Point(60, 30)) < 2);
  }

  void the_cloud_orbits_pans_zooms_and_resets() {
    WindowDriver user;
    CloudPane& pane = open_wall(user);
    QVERIFY(!user.control<QAction>("Four Panes").isEnabled());
    const QImage home = pane.picture()->splats.image;
    const QPoint pivot = place_of(pane, {60, 30});
    const auto is_near = [](QPoint a, QPoint b) { return (a - b).manhattanLength() <= 6; };

    WindowDriver::drag(pane, {100, 100}, {160, 90});
    user.settle();
    QVERIFY(pane.picture()->splats.image != home && pane.ruler().ends().empty());
    QVERIFY(is_near(place_of(pane, {60, 30}), pivot));
    WindowDriver::drag(pane, {100, 100}, {150, 70}, Qt::ShiftModifier);
    user.settle();
    QVERIFY(is_near(place_of(pane, {60, 30}), pivot + QPoint(50, -30)));

    const QPoint aim = place_of(pane, {80, 40});
    const int gap = place_of(pane, {70, 40}).x() - aim.x();
    WindowDriver::wheel(pane, aim, 4);
    user.settle();
    QVERIFY(is_near(place_of(pane, {80, 40}), aim));
    QVERIFY(std::abs(place_of(pane, {70, 40}).x() - aim.x() - 2 * gap) <= 4);

    for (const char* key : {"Left", "Shift+Up", "Ctrl+-"}) {
      user.press(QKeySequence("F"));
      QCOMPARE(pane.picture()->splats.image, home);
      user.press(QKeySequence(key));
      QVERIFY2(pane.picture()->splats.image != home, key);
    }
  }

  void without_a_calibration_there_is_a_shape_but_no_ruler() {
    WindowDriver user;
    user.press(QKeySequence("9"));
    CloudPane& pane = *user.window.findChild<CloudPane*>();
    const size_t trusted = pane.picture()->point_count;
    QVERIFY(trusted > user.result().disparity.total() / 2);
    user.click("cloud_clean");
    QVERIFY(pane.picture()->point_count > trusted);
    QTest::mouseClick(&pane, Qt::LeftButton);
    QVERIFY(pane.ruler().ends().empty());
    VERIFY_CONTAINS(user.label("ruler"), "needs a calibration");
  }
};

VERGENCE_SUITE(CloudViewTest, "cloud_view");

}  // namespace vergence::test

#include "cloud_view_test.moc"
