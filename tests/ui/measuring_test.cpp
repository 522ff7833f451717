#include <QDockWidget>
#include <QPushButton>
#include <QTreeWidget>

#include "app/io/files.h"
#include "tests/support/posters.h"
#include "tests/support/suite.h"
#include "tests/ui/live_driver.h"
#include "ui/features/calibrate/board_pdf.h"
#include "ui/features/calibrate/board_picture.h"
#include "ui/features/tune/sweep_plot.h"
#include "ui/model/pixel_text.h"
#include "ui/widgets/line_plot.h"

namespace vergence::test {

/// Calibrating, and the Accuracy dock.
class MeasuringTest : public QObject {
  Q_OBJECT

  static void outline(WindowDriver& user, QRectF pixels) {
    const QRectF area = user.pane(0).image_transform().mapRect(pixels);
    WindowDriver::drag(user.pane(0), area.topLeft(), area.bottomRight(), Qt::ShiftModifier);
    user.settle();
  }

 private slots:
  void a_stream_of_boards_leads_to_a_measured_distance() {
    WindowDriver user;
    CameraServer camera;
    PosterCamera rig(pinhole_rig());
    const Poster board = poster_of({});
    const std::vector<cv::Affine3d> poses = varied_poses(10, 0.5);
    user.assign({"range.count=48"});
    connect_through_dialog(user, camera.address());
    show_live(user, camera, rig.photograph(board, poses[0]));
    user.trigger("Calibrate…");
    user.click("collect_poses");
    const auto& pairs = user.control<QTreeWidget>("board_pairs");
    for (int kept = 0; kept < std::ssize(poses); ++kept) {
      // The first sight of a pose is that of a board that has just moved.
      show_live(user, camera, rig.photograph(board, poses[kept]));
      QCOMPARE(pairs.topLevelItemCount(), kept);
      show_live(user, camera, rig.photograph(board, poses[kept]));
    }
    show_live(user, camera, rig.photograph(board, poses.back()));
    QCOMPARE(pairs.topLevelItemCount(), 10);
    QCOMPARE(user.control<BoardPicture>("board_picture").pair().observation.on_board.size(), 54U);
    VERIFY_CONTAINS(user.label("calibration_guidance"), "Next: ");

    user.click("calibrate");
    VERIFY_CONTAINS(user.label("calibration_guidance"), "A pinhole model from 10 pairs");
    VERIFY_CONTAINS(pairs.topLevelItem(0)->text(1), " px");
    QVERIFY(std::abs(user.result().pair->geometry.value().baseline_m / kRigBaseline - 1) < 0.003);
    user.answer_file_dialog(user.folder / "rig.yaml");
    user.click("save_rig");
    QCOMPARE(read_file(user.folder / "rig.yaml"), read_file(user.result().pair->camera.calibration.at(0)));
    user.click("close_calibration");

    show_live(user, camera, rig.photograph(blotchy_wall(), {cv::Vec3d(), {0, 0, 1.5}}));
    outline(user, {160, 120, 160, 120});
    QCOMPARE(user.workbench.flat_region(), cv::Rect(160, 120, 160, 120));
    VERIFY_CONTAINS(user.label("plane_figures"), QRegularExpression(R"(Distance.*1\.(49|50|51)\d m)"));
    QVERIFY(std::abs(user.control<LinePlot>("resolution_plot").marks().at(0).x - 1.5) < 0.02);
    VERIFY_CONTAINS(describe_pixel(user.result(), {240, 180}, false, nullptr),
                    QRegularExpression(R"(1\.[45]\d+ ± 0\.0\d+ m)"));
  }

  void swapped_files_are_calibrated_and_the_wrong_size_is_explained() {
    WindowDriver user;
    PosterCamera rig(pinhole_rig());
    for (const char* side : {"boards/left", "boards/right"}) make_folder(user.folder / side);
    int number = 0;
    for (const cv::Affine3d& pose : varied_poses(9, 0.5)) {
      const ImagePair views = rig.photograph(poster_of({}), pose);
      user.folder.write_image("boards/left/" + std::to_string(++number) + ".png", views.right);
      user.folder.write_image("boards/right/" + std::to_string(number) + ".png", views.left);
    }
    user.drop({user.folder / "boards"});
    user.trigger("Calibrate…");
    user.type("board_columns", "10");
    user.click("calibrate");
    VERIFY_CONTAINS(user.control<Banner>("calibration_banner").text(), "has 9×6 inner corners");
    QVERIFY(!user.result().pair->geometry && !user.control<QPushButton>("save_rig").isEnabled());
    user.type("board_columns", "9");
    user.click("calibrate");
    VERIFY_CONTAINS(user.label("calibration_guidance"), "swapped");
    QVERIFY(user.result().pair->corrections.swap && user.result().pair->geometry);
  }

  void the_flat_surface_follows_the_sliders_and_scores_a_sweep() {
    WindowDriver user;
    user.press(QKeySequence("M"));
    QVERIFY(user.control<QDockWidget>("Accuracy").isVisible());
    const QString before = user.label("plane_figures");
    VERIFY_CONTAINS(before, "Disparity");
    VERIFY_CONTAINS(user.label("resolution_caption"), "needs a calibration");
    user.type_value("sgm.p1", "1");
    QVERIFY(user.label("plane_figures") != before);

    Sweep sweep(user.parameters(), {{&parameter_named("sgm.p1"), {1}}});
    Device device;
    sweep.measure(device,
                  {{*user.workbench.input().frame(), {}, user.workbench.input().frame()->input},
                   Holes::Fill,
                   user.workbench.flat_region()},
                  [&](size_t point, const Measurement& measurement) { sweep.points[point] = measurement; });
    VERIFY_CONTAINS(user.label("plane_figures"),
                    score_kind(kPlaneScore).text(sweep.score_at(0, score_kind(kPlaneScore))));
    user.press(QKeySequence("Shift+M"));
    VERIFY_CONTAINS(user.label("plane_figures"), "Hold Shift");
  }

  void outlines_become_the_crop_and_the_mask() {
    WindowDriver user;
    const auto valid_pixels = [&] {
      user.settle();
      return cv::countNonZero(user.result().disparity < FLT_MAX);
    };
    user.assign({"fill.largest_guess=100"});
    const int all = valid_pixels();
    const auto take_outline = [&](QRectF pixels, const QString& action) {
      outline(user, pixels);
      const QRect region = user.window.panes().viewport().region();
      user.trigger(action);
      return region.width() * region.height();
    };
    const int crop = take_outline({20, 20, 200, 100}, "Crop to Outline");
    QCOMPARE(valid_pixels(), crop);
    const int first = take_outline({40, 40, 30, 30}, "Add Outline to Mask");
    const int second = take_outline({120, 60, 40, 20}, "Add Outline to Mask");
    QCOMPARE(valid_pixels(), crop - first - second);
    user.workbench.model().history().undo();
    QCOMPARE(valid_pixels(), crop - first);
    user.trigger("Match the Whole Picture");
    QCOMPARE(valid_pixels(), all);
  }

  void a_board_is_saved_on_the_smallest_sheet_that_holds_it() {
    const auto sheet = [](const Board& board) {
      return QRegularExpression(R"(MediaBox \[0 0 (\d+))")
          .match(QString::fromLatin1(QByteArray::fromStdString(encode_board_pdf(board))))
          .captured(1);
    };
    QCOMPARE(sheet({{9, 6}, 0.025}), "842");  // That is A4 on its side, in points.
    QCOMPARE(sheet({{9, 6}, 0.03}), "1191");
  }
};

VERGENCE_SUITE(MeasuringTest, "measuring");

}  // namespace vergence::test

#include "measuring_test.moc"
