#include <QSettings>

#include "app/io/files.h"
#include "tests/support/suite.h"
#include "tests/ui/live_driver.h"
#include "ui/features/superres/superres_model.h"

namespace vergence::test {

class LiveWindowTest : public QObject {
  Q_OBJECT

  static int disparity_in_middle(WindowDriver& user) { return cvRound(user.result().disparity(32, 80)); }

 private slots:
  void the_newest_pair_is_shown_unless_it_is_frozen_and_all_are_recorded() {
    WindowDriver user;
    CameraServer camera;
    connect_through_dialog(user, camera.address());
    show_live(user, camera, shifted_noise({128, 64}, 3));
    QCOMPARE(disparity_in_middle(user), 3);
    user.answer_file_dialog(user.folder / "");
    user.click("live_record");
    user.click("live_freeze");
    for (int disparity = 4; disparity <= 9; ++disparity) camera.send(shifted_noise({128, 64}, disparity));
    QTRY_VERIFY_WITH_TIMEOUT(user.window.cameras().status().endsWith("frozen   ·   6 recorded"), kPatience);
    user.type_value("range.count", "32");
    QCOMPARE(disparity_in_middle(user), 3);

    std::set<int> shown;
    connect(&user.workbench, &Workbench::shown_changed, &user.window,
            [&] { shown.insert(disparity_in_middle(user)); });
    user.click("live_freeze");
    QTRY_COMPARE_WITH_TIMEOUT(shown, std::set{9}, kPatience);
    user.click("live_record");
    VERIFY_CONTAINS(user.banner(), "Recorded 6 pairs");

    user.drop({user.folder / user.folder.names().filter("recording-").at(0).toStdString()});
    QCOMPARE(user.playhead().count(), 6U);
    QTRY_VERIFY_WITH_TIMEOUT(camera.is_released(), kPatience);
  }

  void super_resolution_follows_the_cameras_too() {
    WindowDriver user;
    CameraServer camera;
    connect_through_dialog(user, camera.address());
    const auto plain = [](uint8_t level) {
      return ImagePair{cv::Mat1b(48, 64, level), cv::Mat1b(48, 64, level)};
    };
    show_live(user, camera, plain(50));
    user.trigger("Super-resolution");
    const auto level = [&] {
      return qGray(user.superres_model.shown()->rebuilt->levels.front().pixel(20, 20));
    };
    QCOMPARE(level(), 50);
    camera.send(plain(200));
    QTRY_COMPARE_WITH_TIMEOUT(level(), 200, kPatience);
  }

  void an_unplugged_camera_gives_a_banner_and_no_password_is_kept() {
    WindowDriver user;
    CameraServer camera;
    connect_through_dialog(user, "tcp://me:secret@" + camera.address().substr(6));
    show_live(user, camera, shifted_noise({128, 64}, 3));
    user.workbench.input().edit_options(
        [](InputOptions& options) { options.camera = {.focal_px = 500, .baseline = 0.1}; });
    user.settle();
    const auto& trouble = user.control<Banner>("live_trouble");
    camera.unplug();
    QTRY_VERIFY_WITH_TIMEOUT(trouble.text().contains("No pictures come from 'tcp://127.0.0.1"), kPatience);
    camera.send(shifted_noise({128, 64}, 7));
    QTRY_VERIFY_WITH_TIMEOUT(trouble.isHidden() && disparity_in_middle(user) == 7, kPatience);

    QVERIFY(!user.control<QAction>("Save Project").isEnabled());
    QVERIFY(!user.window.windowTitle().contains("secret"));
    QSettings().sync();
    const QString stored = to_qt(read_file(to_path(QSettings().fileName())));
    QVERIFY(stored.contains("127.0.0.1") && !QString(stored).remove("\\0").contains("secret"));

    user.click("live_disconnect");
    QTRY_VERIFY_WITH_TIMEOUT(camera.is_released(), kPatience);
    camera.unplug();
    connect_through_dialog(user, camera.address());
    show_live(user, camera, shifted_noise({128, 64}, 5));
    QCOMPARE(user.result().pair->geometry.value().focal_px, 500.0);
  }
};

VERGENCE_SUITE(LiveWindowTest, "live_window");

}  // namespace vergence::test

#include "live_window_test.moc"
