#include <QListWidget>
#include <QTabBar>

#include "app/io/image_file.h"
#include "app/source/video_writer.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class SingleViewTest : public QObject {
  Q_OBJECT

 private slots:
  void one_camera_goes_to_super_resolution_and_nothing_is_matched() {
    WindowDriver user({}, RangePolicy::Automatic);
    user.press(Qt::Key_2);
    const SharedResult matched = user.workbench.shown()->result;
    const Path clip = user.clip(4);
    user.drop({clip});
    QVERIFY(!user.workbench.is_matching() && user.superres().is_final);
    QCOMPARE(user.superres().frames_used.size(), 4U);
    QCOMPARE(user.workbench.shown()->result, matched);
    QVERIFY(user.parameters() == matched->parameters && user.workbench.input_checker().findings().empty());
    QVERIFY(!user.control<QWidget>("superres_camera").isVisible());
    VERIFY_CONTAINS(user.window.windowTitle(), "clip");

    user.press(Qt::Key_1);
    QVERIFY(!user.workbench.is_matching());
    const auto* tabs = user.window.findChild<QTabBar*>("views");
    QVERIFY(!tabs->isTabVisible(0));
    for (const char* name : {"Depth", "Camera…", "Find Range", "Open Ground Truth…"}) {
      QVERIFY2(!user.control<QAction>(name).isEnabled(), name);
      VERIFY_CONTAINS(user.control<QAction>(name).toolTip(), "two views");
    }
    VERIFY_CONTAINS(user.export_obstacle("Disparity"), "two views");
    user.drop({kSampleFolder / "calib.txt"});
    VERIFY_CONTAINS(user.banner(), "two views");

    user.drop({user.left, user.right});
    QVERIFY(tabs->isTabVisible(0) && user.workbench.is_up_to_date());
    QCOMPARE(user.workbench.view_settings().view, &kOutliersView);
  }

  void a_video_or_several_images_open_in_order() {
    WindowDriver user;
    const Path clip = user.clip(11);
    VideoWriter video(user.folder / "plain.avi", 10);
    for (const char* name : {"0.png", "1.png"}) video.add(read_image(clip / name));
    video.commit();
    user.drop({user.folder / "plain.avi"});
    QCOMPARE(user.superres().request.source->size(), 2U);
    user.drop({clip / "10.png", clip / "8.png", clip / "9.png"});
    QCOMPARE(user.superres().request.source->describe(2).files.front(), clip / "10.png");

    const Path shot = user.folder / "shot.png";
    QCOMPARE(run_program("vergence", {clip / "0.png", clip / "1.png", clip / "2.png", "--screenshot", shot})
                 .status,
             0);
  }

  void a_lone_image_is_a_single_view_only_in_this_view() {
    WindowDriver user;
    const Path image = user.clip(1) / "0.png";
    user.drop({image});
    VERIFY_CONTAINS(user.banner(), "Now drop the right one");
    user.press(Qt::Key_8);

    user.trigger_with_file("Open…", image);
    QCOMPARE(user.superres().frame_size, cv::Size(96, 64));
    // Too blank to tell whether it holds two views.
    user.drop({user.folder.write_image("blank.png", cv::Mat1b(40, 80, 128))});
    QCOMPARE(user.superres().frame_size, cv::Size(80, 40));

    const Path shot = user.folder / "shot.png";
    QCOMPARE(run_program("vergence", {image, "--screenshot", shot}).status, 1);
    QCOMPARE(run_program("vergence", {image, "--view", "superres", "--screenshot", shot}).status, 0);
  }

  void an_unclear_layout_may_be_a_single_view_and_that_is_remembered() {
    WindowDriver user;
    const Path clip = user.clip(4);
    const std::array names = {"port_0.png", "port_1.png", "bow_0.png", "bow_1.png"};
    for (size_t i = 0; i < names.size(); ++i)
      std::filesystem::rename(clip / (std::to_string(i) + ".png"), clip / names.at(i));
    user.drop({clip});
    auto* pairings = user.window.findChild<QListWidget*>();
    QVERIFY(pairings != nullptr);
    QTest::keyClick(pairings, Qt::Key_End);
    VERIFY_CONTAINS(pairings->currentItem()->text(), "single view");
    QTest::keyClick(pairings, Qt::Key_Return);
    user.settle();
    QCOMPARE(user.superres().request.source->size(), 4U);

    user.drop({user.left, user.right});
    QMenu recent;
    user.window.files().fill_recent_menu(recent);
    recent.actions().at(1)->trigger();
    user.settle();
    QVERIFY(user.workbench.input().has_one_view());
  }

  void unrelated_scenes_are_used_alone() {
    WindowDriver user;
    for (const std::string scene : {"scenes/a", "scenes/b"}) {
      std::filesystem::create_directories(user.folder / scene);
      std::filesystem::copy(user.left, user.folder / scene / "im0.png");
      std::filesystem::copy(user.right, user.folder / scene / "im1.png");
    }
    user.drop({user.folder / "scenes"});
    user.press(Qt::Key_8);
    QCOMPARE(user.superres().frames_used, std::vector<size_t>{0});
    VERIFY_CONTAINS(user.label("superres_notices"), "not a sequence");
  }
};

VERGENCE_SUITE(SingleViewTest, "single_view");

}  // namespace vergence::test

#include "single_view_test.moc"
