#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QSpinBox>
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

    user.start_export("Disparity", 1, 4, "NumPy", out / "");
    QVERIFY(user.control<QWidget>("export_progress").isVisible());
    user.type_value("sgm.p2", "900");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 900);
    QCOMPARE(out.names(), (QStringList{"000001.npy", "000002.npy", "000004.npy", "parameters.json"}));
    QVERIFY(same_pixels(read_disparity(out / "000001.npy"), second));
    VERIFY_CONTAINS(user.banner(), "and skipped 1. Cannot read");
    QVERIFY(!user.control<QWidget>("export_progress").isVisible());
  }

  void any_kind_can_go_to_a_folder() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.street(2)});
    for (const char* kind : {"Depth", "Rectified Left View", "Stixels"}) {
      user.press(Qt::Key_6);
      user.start_export(kind, 0, 0, {}, out / "");
      user.settle();
      user.activate();
    }
    QCOMPARE(out.names(), (QStringList{"000000.depth.pfm", "000000.rectified-left.png", "000000.stixels.json",
                                       "parameters.json"}));
    user.export_file("Depth", user.folder / "z.pfm");
    QVERIFY(read_file(user.folder / "z.pfm") == read_file(out / "000000.depth.pfm"));
  }

  void every_view_becomes_a_picture_and_a_video() {
    WindowDriver user;
    user.drop({user.street(2)});
    user.press(Qt::Key_S);
    std::set<std::string> pictures;
    for (const View* view : user.window.views()) {
      user.trigger(view->title);
      const Path file = user.folder / view->name;
      user.export_file("Picture of This View", file.string() + ".png");
      QVERIFY2(pictures.insert(read_file(file.string() + ".png")).second, view->name);
      if (!user.workbench.is_matching()) continue;
      user.start_export("Picture of This View", 0, 0, "AVI video", file.string() + ".avi");
      user.settle();
      user.activate();
      cv::Mat frame;
      QVERIFY2(cv::VideoCapture(file.string() + ".avi").read(frame), view->name);
      const cv::Mat still = read_image(file.string() + ".png");
      QCOMPARE(still.cols, 720);
      QVERIFY2(cv::PSNR(frame.rowRange(0, still.rows), still) > 18, view->name);
    }
  }

  void a_picture_is_copied_at_the_chosen_width_with_its_colour_bar() {
    WindowDriver user;
    user.in_export_dialog("Picture of This View", [&](QDialog& dialog) {
      dialog.findChild<QSpinBox*>("width")->setValue(1440);
      user.wait_for_export_preview();
      VERIFY_CONTAINS(dialog.findChild<QLabel*>("export_size")->text(), "1440×");
      dialog.findChild<QAbstractButton*>("copy_picture")->click();
    });
    const QImage picture = QApplication::clipboard()->image();
    QCOMPARE(picture.width(), 1440);
    const cv::Size size = user.result().disparity.size();
    cv::Mat darkest_red;
    cv::inRange(to_bgr(picture).rowRange(0, picture.height() - 1440 * size.height / size.width - 1),
                cv::Scalar(0, 0, 110), cv::Scalar(10, 10, 150), darkest_red);
    QVERIFY(cv::countNonZero(darkest_red) > 20);
  }

  void the_dialog_answers_while_its_preview_waits_for_the_device() {
    WindowDriver user;
    std::promise<void> started;
    std::promise<void> release;
    user.workbench.device().jobs().worker().post([&] {
      started.set_value();
      release.get_future().wait();
      return Worker::Delivery();
    });
    started.get_future().wait();
    QString text;
    user.answer_next<QDialog>([&](QDialog& dialog) {
      auto& kinds = *dialog.findChild<QListWidget*>();
      kinds.setCurrentItem(kinds.findItems("Confidence", Qt::MatchExactly).at(0));
      const auto& preview = *dialog.findChild<QLabel*>("export_preview");
      if (QTest::qWaitFor([&] { return !preview.text().isEmpty(); })) text = preview.text();
      dialog.reject();
    });
    user.control<QAction>("Export…").trigger();
    release.set_value();
    user.settle();
    QCOMPARE(text, "Computing the preview…");
  }

  void an_input_that_opens_behind_the_dialog_is_not_exported_for_the_first() {
    for (const char* kind : {"Disparity", "Picture of This View"}) {
      WindowDriver user;
      const Scratch out;
      user.in_export_dialog(kind, [&](QDialog& dialog) {
        user.answer_next<QFileDialog>([&](QFileDialog& files) {
          user.workbench.input().open({{user.street(3)}});
          user.settle();
          auto* name = files.findChild<QLineEdit*>("fileNameEdit");
          name->setText(to_qt((out / "map").string()));
          QTest::keyClick(name, Qt::Key_Return);
        });
        QTest::keyClick(&dialog, Qt::Key_Return);
      });
      user.settle();
      QCOMPARE(user.banner(), "Nothing was exported. Another input has been opened meanwhile.");
      QVERIFY(std::filesystem::is_empty(out / ""));
    }
  }

  void a_cancelled_video_leaves_nothing() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.long_street(2000)});
    auto* cancel = user.control<QWidget>("export_progress").findChild<QToolButton*>();
    connect(&user.workbench.frame_exporter(), &FrameExporter::progressed, cancel, [cancel](int done) {
      if (done == 2) QTest::mouseClick(cancel, Qt::LeftButton);
    });
    user.start_export("Picture of This View", 0, 1999, "MP4 video", out / "d.mp4");
    user.settle();
    VERIFY_CONTAINS(user.banner(), "cancelled");
    QCOMPARE(out.names(), {});
  }

  void frames_never_replace_their_own_views() {
    WindowDriver user;
    const Path street = user.street(2);
    const std::string view = read_file(street / "left/000000.png");
    user.drop({street});
    user.workbench.export_frames({0, 1, street / "left", ".png"});
    user.settle();
    VERIFY_CONTAINS(user.banner(), "one of the inputs");
    QVERIFY(read_file(street / "left/000000.png") == view);
  }

  void depth_and_clouds_need_a_camera() {
    WindowDriver user;
    VERIFY_CONTAINS(user.export_obstacle("Depth"), "needs a calibration");
    user.drop({user.street(1)});
    user.export_file("Depth", user.folder / "depth.pfm");
    QCOMPARE(read_disparity(user.folder / "depth.pfm")(110, 160),
             user.result().pair->geometry.value().depth_of(user.result().disparity(110, 160)));
    user.export_file("Point Cloud", user.folder / "cloud");
    QVERIFY(read_file(user.folder / "cloud.ply").starts_with("ply\n"));
  }
};

VERGENCE_SUITE(ExportingTest, "exporting");

}  // namespace vergence::test

#include "exporting_test.moc"
