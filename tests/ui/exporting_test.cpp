#include <QToolButton>
#include <opencv2/videoio.hpp>

#include "app/io/image_file.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class ExportingTest : public QObject {
  Q_OBJECT

 private slots:
  void a_range_of_frames_goes_to_a_folder_while_the_window_works() {
    WindowDriver user;
    const Scratch out;
    const Path street = user.street(6);
    write_file(street / "left/000003.png", "damaged");
    user.drop({street});
    user.press(Qt::Key_Period);
    const cv::Mat1f second = user.result().disparity;

    user.start_export("Export Frames…", 1, 4, "NumPy", out / "");
    QVERIFY(user.control<QWidget>("export_progress").isVisible());
    user.type_value("sgm.p2", "900");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 900);
    QCOMPARE(out.names(), (QStringList{"000001.npy", "000002.npy", "000004.npy", "parameters.json"}));
    QVERIFY(same_pixels(read_disparity(out / "000001.npy"), second));
    VERIFY_CONTAINS(user.banner(), "and skipped 1. Cannot read");
    QVERIFY(!user.control<QWidget>("export_progress").isVisible());
  }

  void a_video_shows_the_chosen_view() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.street(3)});
    user.start_export("Export Video…", 0, 2, "Error", out / "error.avi");
    user.settle();
    cv::VideoCapture video(out / "error.avi");
    QCOMPARE(video.get(cv::CAP_PROP_FRAME_COUNT), 3);
    cv::Mat frame;
    QVERIFY(video.read(frame));
    const auto difference_from = [&](const ExportKind* kind) {
      user.workbench.export_shown({kind, out / "still.png"});
      user.settle();
      return cv::norm(frame, read_image(out / "still.png"), cv::NORM_L1);
    };
    QVERIFY(difference_from(&exports::kErrorPicture) < difference_from(&exports::kColor) / 2);
  }

  void a_view_that_has_no_video_offers_that_of_the_disparity() {
    WindowDriver user;
    user.drop({user.street(2)});
    user.press(Qt::Key_9);
    user.start_export("Export Video…", 0, 1, "3D", user.folder / "v.avi");
    user.settle();
    QCOMPARE(cv::VideoCapture(user.folder / "v.avi").get(cv::CAP_PROP_FRAME_COUNT), 2);
  }

  void a_cancelled_video_leaves_nothing() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.long_street(2000)});
    auto* cancel = user.control<QWidget>("export_progress").findChild<QToolButton*>();
    connect(&user.workbench.frame_exporter(), &FrameExporter::progressed, cancel, [cancel](int done) {
      if (done == 2) QTest::mouseClick(cancel, Qt::LeftButton);
    });
    user.start_export("Export Video…", 0, 1999, "Disparity", out / "d.mp4");
    user.settle();
    VERIFY_CONTAINS(user.banner(), "cancelled");
    QCOMPARE(out.names(), {});
  }

  void frames_never_replace_their_own_views() {
    WindowDriver user;
    const Path street = user.street(2);
    const std::string view = read_file(street / "left/000000.png");
    user.drop({street});
    user.workbench.export_frames({0, 1, street / "left", ".png", {}});
    user.settle();
    VERIFY_CONTAINS(user.banner(), "one of the inputs");
    QVERIFY(read_file(street / "left/000000.png") == view);
  }

  void depth_and_clouds_need_a_camera() {
    WindowDriver user;
    QVERIFY(!user.control<QAction>("Export Depth…").isEnabled());
    user.drop({user.street(1)});
    user.trigger_with_file("Export Depth…", user.folder / "depth.pfm");
    QCOMPARE(read_disparity(user.folder / "depth.pfm")(110, 160),
             user.result().pair->geometry.value().depth_of(user.result().disparity(110, 160)));
    user.trigger_with_file("Export Point Cloud…", user.folder / "cloud");
    QVERIFY(read_file(user.folder / "cloud.ply").starts_with("ply\n"));
  }
};

VERGENCE_SUITE(ExportingTest, "exporting");

}  // namespace vergence::test

#include "exporting_test.moc"
