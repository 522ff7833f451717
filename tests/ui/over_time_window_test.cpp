#include <QCheckBox>
#include <QLabel>

#include "app/io/disparity_file.h"
#include "app/synthetic/street.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/features/cloud/cloud_pane.h"
#include "ui/features/stixels/stixel_sidebar.h"

namespace vergence::test {

class OverTimeWindowTest : public QObject {
  Q_OBJECT

  Scratch inputs_;
  Path street_ = inputs_ / "street";

  static void go_to(WindowDriver& user, size_t frame) {
    user.playhead().seek(frame);
    user.settle();
  }

 private slots:
  void initTestCase() { write_street(street_, {480, 180}, 6); }

  void one_click_steadies_the_map_as_the_command_line_does() {
    WindowDriver user;
    QVERIFY(!user.control<QCheckBox>("steady").isVisible());
    user.drop({street_});
    QCOMPARE(user.label("steady_flicker"), "flicker –");
    go_to(user, 5);
    const double unsteady = user.result().sequence.flicker.value();
    QCOMPARE(user.label("steady_flicker"), QString("flicker %1 %").arg(unsteady, 0, 'f', 1));
    user.click("steady");
    user.settle();
    QVERIFY(user.result().sequence.flicker.value() < unsteady);
    run_program("vergence-cli", {"match", street_, "--frame", "5", "--disparities", "128", "--set",
                                 "temporal.frames=4", "-o", user.folder / "d.pfm"});
    QVERIFY(same_pixels(user.result().disparity, read_disparity(user.folder / "d.pfm")));

    user.workbench.set_probes({{240, 150}});
    user.settle();
    QCOMPARE(user.result().probes.at(0).earlier.size(), 4U);
    user.press(QKeySequence::Undo);
    QVERIFY(!user.control<QCheckBox>("steady").isChecked());
  }

  void movers_get_arrows_and_are_exported() {
    WindowDriver user;
    user.drop({street_});
    go_to(user, 5);
    user.press(Qt::Key_6);
    const auto arrows = [&] {
      return user.control<StixelSidebar>("stixel_sidebar").plots()->birds_eye.value().arrows;
    };
    QVERIFY(std::ranges::any_of(arrows(), [](const QLineF& arrow) {
      return std::abs(arrow.x1()) < 1 && std::abs(arrow.dy() - 3.5) < 0.8;
    }));
    user.export_file("Objects", user.folder / "objects.csv");
    QVERIFY(read_file(user.folder / "objects.csv")
                .starts_with("id,x_m,z_m,width_m,height_m,vx_mps,vz_mps,ttc_s,"));
    const QImage with_movers = user.workbench.shown()->layers.back()->levels.front();
    user.click("show_objects");
    user.settle();
    QVERIFY(user.workbench.shown()->layers.back()->levels.front() != with_movers);
  }

  void the_drive_is_fused_as_it_plays_and_kept_on_going_back() {
    WindowDriver user;
    user.drop({street_});
    user.press(Qt::Key_9);
    user.click("cloud_drive");
    user.settle();
    VERIFY_CONTAINS(user.export_obstacle("Drive as One Cloud"), "play");
    for (size_t frame = 1; frame < 6; ++frame) go_to(user, frame);
    const CloudPane& pane = *user.window.findChild<CloudPane*>();
    const size_t points = pane.picture()->point_count;
    QCOMPARE(user.label("ruler"), "6 frames, without what moves.");
    go_to(user, 2);
    QCOMPARE(pane.picture()->point_count, points);
    user.export_file("Drive as One Cloud", user.folder / "scene.ply");
    VERIFY_CONTAINS(QString::fromStdString(read_file(user.folder / "scene.ply").substr(0, 120)),
                    QString("vertex %1\n").arg(points));
  }
};

VERGENCE_SUITE(OverTimeWindowTest, "over_time_window");

}  // namespace vergence::test

#include "over_time_window_test.moc"
