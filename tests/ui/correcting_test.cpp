#include <QComboBox>
#include <QDoubleSpinBox>
#include <QToolButton>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class CorrectingTest : public QObject {
  Q_OBJECT

  static QString finding(WindowDriver& user, const char* id) {
    const auto* line = user.window.findChild<Banner*>(id);
    return line != nullptr && line->isVisible() ? line->text() : QString();
  }

  static Corrections corrections(WindowDriver& user) { return user.result().pair->corrections; }

  /// Opens the whole sample, with its right view turned and moved down.
  static void open_misaligned(WindowDriver& user, double degrees, double rows) {
    cv::Mat right = read_image(kSampleFolder / "im1.png");
    cv::Mat1d motion = cv::getRotationMatrix2D(cv::Point2f(right.size() / 2), degrees, 1);
    motion(1, 2) += rows;
    cv::warpAffine(right.clone(), right, motion, right.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
    user.drop({user.folder.write("a.png", read_file(kSampleFolder / "im0.png")),
               user.folder.write_image("b.png", right)});
  }

 private slots:
  void swapped_views_are_found_after_the_first_picture_and_fixed() {
    WindowDriver user({}, RangePolicy::Default);
    QVERIFY(user.workbench.input_checker().findings().empty());
    bool checked_before_picture = false;
    connect(&user.workbench, &Workbench::shown_changed, &user.window,
            [&] { checked_before_picture |= user.workbench.input_checker().worker().is_busy(); });
    user.drop({user.folder.write("a.png", read_file(kSampleFolder / "im1.png")),
               user.folder.write("b.png", read_file(kSampleFolder / "im0.png"))});
    QVERIFY(!checked_before_picture);
    VERIFY_CONTAINS(finding(user, "swapped"), "swapped");
    user.click("Swap");
    QVERIFY(corrections(user).swap);
    QVERIFY(user.parameters().range().max() > 50);
    QVERIFY(user.workbench.input_checker().findings().empty());
  }

  void a_vertical_offset_is_shifted_away_and_the_shift_can_be_undone() {
    WindowDriver user;
    open_misaligned(user, 0, 3);
    VERIFY_CONTAINS(user.banner(), "The rows did not line up");
    QVERIFY(std::abs(corrections(user).shift + 3) < 0.3);
    QCOMPARE(finding(user, "vertical_offset"), "");
    user.trigger("Camera…");
    QCOMPARE(user.control<QDoubleSpinBox>("shift").value(), corrections(user).shift);
    user.click("undo_shift");
    QCOMPARE(corrections(user).shift, 0);
    VERIFY_CONTAINS(finding(user, "vertical_offset"), "px");
  }

  void an_unrectified_pair_is_rectified_from_its_features() {
    WindowDriver user;
    open_misaligned(user, 1.5, 0);
    user.click("Rectify");
    QCOMPARE(corrections(user).rectify, Rectify::Features);
    QCOMPARE(finding(user, "not_rectified"), "");
    user.trigger("Camera…");
    VERIFY_CONTAINS(user.label("rectification"), "feature matches");
    QTest::keyClick(&user.control<QComboBox>("rectify"), Qt::Key_Down);
    user.settle();
    QCOMPARE(corrections(user).rectify, Rectify::Off);
    VERIFY_CONTAINS(finding(user, "not_rectified"), "not rectified");
  }

  void a_range_too_small_follows_the_range_until_it_is_dismissed() {
    WindowDriver user;
    user.type_value("range.count", "10");
    VERIFY_CONTAINS(finding(user, "range_too_small"), "0 to 9");
    user.click("Widen");
    QVERIFY(user.result().parameters.range() == estimate_range(*user.result().pair).range);
    QCOMPARE(finding(user, "range_too_small"), "");

    user.press(QKeySequence("Ctrl+Z"));
    QTest::mouseClick(user.control<Banner>("range_too_small").findChild<QToolButton*>(), Qt::LeftButton);
    user.type_value("range.count", "12");
    QCOMPARE(finding(user, "range_too_small"), "");
    user.drop({user.left, user.right});
    VERIFY_CONTAINS(finding(user, "range_too_small"), "0 to 11");
  }

  void a_camera_can_be_typed_in() {
    WindowDriver user;
    user.trigger("Camera…");
    user.click("typed");
    user.type("focal", "700");
    user.settle();
    QVERIFY(!user.result().pair->geometry);
    user.type("baseline", "12");
    QTest::keyClicks(&user.control<QComboBox>("baseline_unit"), "C");
    user.settle();
    QCOMPARE(user.result().pair->geometry.value().baseline_m, 0.12);
    VERIFY_CONTAINS(user.label("geometry"), "700.0 px, baseline 0.12 m");
    user.click("from_data_set");
    QVERIFY(!user.result().pair->geometry);
  }

  void calibration_is_dropped_or_chosen_and_a_bad_one_changes_nothing() {
    WindowDriver user;
    const std::string lens =
        "cam0=[500 0 130; 0 500 75; 0 0 1]\ncam1=[500 0 130; 0 500 75; 0 0 1]\ndoffs=0\n";
    user.drop({user.folder.write("rig.txt", lens + "baseline=100\n")});
    QCOMPARE(user.result().pair->geometry.value().baseline_m, 0.1);

    user.trigger("Camera…");
    user.answer_file_dialog(user.folder.write("wide.txt", lens + "baseline=250\n"));
    user.click("choose_calibration");
    QCOMPARE(user.result().pair->geometry.value().baseline_m, 0.25);
    user.answer_file_dialog(user.folder.write("bad.txt", lens));
    user.click("choose_calibration");
    VERIFY_CONTAINS(user.banner(), "baseline");
    QCOMPARE(user.workbench.input().request().options.camera.calibration.at(0), user.folder / "wide.txt");

    user.drop({user.left, user.right, user.folder / "bad.txt"});
    VERIFY_CONTAINS(user.banner(), "bad.txt");
    QVERIFY(!user.result().pair->geometry);
  }

  void an_exports_parameters_bring_back_its_corrections() {
    WindowDriver user({}, RangePolicy::Default);
    user.trigger("Swap Left and Right");
    user.type_value("range.count", "99");
    user.export_file("Disparity", user.folder / "d.pfm");
    user.drop({user.left, user.right, user.folder / "d.pfm.json"});
    QVERIFY(same_pixels(user.result().disparity, read_disparity(user.folder / "d.pfm")));
  }
};

VERGENCE_SUITE(CorrectingTest, "correcting");

}  // namespace vergence::test

#include "correcting_test.moc"
