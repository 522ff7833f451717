#include <QToolButton>

#include "app/io/image_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class SuperresExportTest : public QObject {
  Q_OBJECT

 private slots:
  void the_command_line_reproduces_an_export() {
    WindowDriver user;
    const Scratch out;
    const Path clip = user.clip(3);
    user.drop({clip});
    user.press(Qt::Key_Period);
    user.type_value("superres.lambda", "0.4");
    user.superres_model.set_region({10, 8, 30, 22});
    for (const auto& [name, filter, bits] : {std::array<std::string, 3>{"a.png", "PNG, 8 bits", "8"},
                                             {"b.png", "PNG, 16 bits", "16"},
                                             {"c.pfm", "PFM", "8"}}) {
      user.export_file("Super-resolved Frame", out / name, QString::fromStdString(filter));
      const ProgramRun run = run_program(
          "vergence-cli", {"superres", clip, "--preset", out / (name + ".json"), "--reference", "1",
                           "--region", "10,8,30,22", "--bits", bits, "-o", user.folder / name});
      QVERIFY2(run.status == 0, qPrintable(run.error));
      QVERIFY2(read_file(out / name) == read_file(user.folder / name), name.c_str());
    }
    QCOMPARE(read_image(out / "b.png").depth(), CV_16U);
  }

  void a_cancelled_solve_is_finished_before_it_is_exported() {
    WindowDriver user({DeviceChoice::Cpu});
    const Scratch out;
    user.drop({user.clip(3)});
    user.assign({"superres.method=btv", "superres.iterations=100", "superres.scale=6"});
    QTRY_VERIFY_WITH_TIMEOUT(user.superres_model.shown()->scale == 6, kPatience);
    user.press(Qt::Key_Escape);
    user.superres_model.start_export({out / "early.pfm"});
    user.settle();
    user.press(Qt::Key_F5);
    QVERIFY(user.superres().is_final);
    user.export_file("Super-resolved Frame", out / "late.pfm");
    QVERIFY(read_file(out / "early.pfm") == read_file(out / "late.pfm"));
  }

  void frames_go_to_a_folder_and_a_damaged_one_is_skipped() {
    WindowDriver user;
    const Scratch out;
    const Path clip = user.clip(5);
    write_file(clip / "2.png", "damaged");
    user.drop({clip});
    user.type_value("superres.radius", "0");
    user.start_export("Super-resolved Frame", 1, 3, "PNG, 16 bits", out / "");
    QVERIFY(user.control<QWidget>("export_progress").isVisible());
    user.type_value("superres.scale", "3");
    VERIFY_CONTAINS(user.banner(), "and skipped 1.");
    QCOMPARE(out.names(), (QStringList{"1.png", "3.png", "parameters.json"}));
    const cv::Mat last = read_image(out / "3.png");
    QVERIFY(last.size() == cv::Size(192, 128) && last.depth() == CV_16U);
  }

  void frames_go_into_a_video() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.clip(5)});
    user.start_export("Super-resolved Frame", 1, 3, "MP4 video", out / "v.mp4");
    user.settle();
    QCOMPARE(out.names(), (QStringList{"v.mp4", "v.mp4.json"}));
    user.drop({out / "v.mp4"});
    QCOMPARE(user.playhead().count(), 3U);
  }

  void a_cancelled_export_keeps_its_finished_files() {
    WindowDriver user({DeviceChoice::Cpu});
    const Scratch out;
    const Path clip = user.clip(1);
    for (int frame = 1; frame < 300; ++frame)
      std::filesystem::create_hard_link(clip / "0.png", clip / cv::format("%d.png", frame));
    user.drop({clip});
    auto* cancel = user.control<QWidget>("export_progress").findChild<QToolButton*>();
    connect(&user.workbench.frame_exporter(), &FrameExporter::progressed, cancel, [cancel](int done) {
      if (done == 2) QTest::mouseClick(cancel, Qt::LeftButton);
    });
    user.start_export("Super-resolved Frame", 0, 299, "PFM", out / "");
    user.settle();
    VERIFY_CONTAINS(user.banner(), QString("cancelled after writing %1 frames").arg(out.names().size() - 1));
  }

  void no_frame_of_the_input_is_replaced() {
    WindowDriver user;
    const Path clip = user.clip(12);
    const std::string far_frame = read_file(clip / "11.png");
    user.drop({clip});
    for (const ClipExport& job : {ClipExport{clip / "11.png"}, ClipExport{clip, 8, {{10, 11}}, ".png"}}) {
      user.window.banner().hide();
      user.superres_model.start_export(job);
      user.settle();
      VERIFY_CONTAINS(user.banner(), "one of the inputs");
      QVERIFY(read_file(clip / "11.png") == far_frame);
    }
  }
};

VERGENCE_SUITE(SuperresExportTest, "superres_export");

}  // namespace vergence::test

#include "superres_export_test.moc"
