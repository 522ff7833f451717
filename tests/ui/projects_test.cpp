#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QMessageBox>

#include "app/project/project_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"

namespace vergence::test {

class ProjectsTest : public QObject {
  Q_OBJECT

  static void answer_question(CompareDriver& user, QMessageBox::StandardButton answer) {
    QTimer::singleShot(0, &user.window, [&user, answer] {
      QTest::mouseClick(user.window.findChild<QMessageBox*>()->button(answer), Qt::LeftButton);
    });
  }

  /// Of the driver's own pair, with P2 at 222 and one snapshot.
  static Path save_small_project(CompareDriver& user) {
    user.type_value("sgm.p2", "222");
    user.press(Qt::Key_S);
    user.trigger_with_file("Save Project", user.folder / "small");
    return user.folder / "small.vergence";
  }

 private slots:
  void a_moved_folder_exports_the_same_bytes() {
    const Scratch elsewhere;
    CompareDriver user({}, RangePolicy::Default);
    const Path street = user.street(3);
    user.drop({street});
    user.press(Qt::Key_Period);
    user.workbench.input().edit_options([](InputOptions& options) {
      options.camera = {.focal_px = 333.3, .baseline = 0.4};
      options.corrections.shift = 0.5;
    });
    user.settle();
    user.drop({user.folder.write("street/mine.pfm", encode_disparity("a.pfm", user.result().disparity))});
    user.press(Qt::Key_S);
    user.type_value("sgm.p2", "333");
    user.press(Qt::Key_0);
    user.click("compare_difference");
    user.trigger_with_file("Save Project", street / "job.vergence");
    const std::string depth = user.exported("Depth", "d.pfm");
    const std::string error = user.exported("Error Picture", "e.png");
    std::filesystem::rename(street, elsewhere / "moved");
    // The frame is found by its name.
    for (const char* view : {"left", "right"})
      std::filesystem::remove(elsewhere / "moved" / view / "000000.png");

    CompareDriver later;
    later.drop({elsewhere / "moved/job.vergence"});
    QVERIFY(later.exported("Depth", "d.pfm") == depth);
    QVERIFY(later.exported("Error Picture", "e.png") == error);
    QVERIFY(same_pixels(later.snapshots().at(0)->disparity, user.snapshots().at(0)->disparity));
    QCOMPARE(later.compare_pane.layer()->title, "Difference");
    QVERIFY(later.window.windowTitle().startsWith("job.vergence") && !later.window.isWindowModified());
  }

  void it_opens_from_the_menu_the_recent_list_and_the_command_line() {
    CompareDriver user;
    const Path file = save_small_project(user);
    user.drop({user.street(1)});
    QVERIFY(!user.window.windowTitle().contains("small"));
    user.type_value("sgm.p2", "50");
    QMenu recent;
    user.window.files().fill_recent_menu(recent);
    VERIFY_CONTAINS(recent.actions().at(1)->text(), "small.vergence");
    recent.actions().at(1)->trigger();
    user.settle();
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 222);
    QCOMPARE(user.snapshots().size(), 1U);

    // A snapshot that is in no project is not thrown away.
    CompareDriver other;
    other.press(Qt::Key_S);
    other.trigger_with_file("Open Project…", file);
    QCOMPARE(other.result().parameters.integer(keys::kSgmP2), 222);
    QVERIFY(other.snapshots().size() == 2 && other.window.isWindowModified());

    QCOMPARE(
        run_program("vergence", {file, "--view", "compare", "--screenshot", user.folder / "s.png"}).status,
        0);
    const ProgramRun refused =
        run_program("vergence", {file, "--set", "sgm.p2=50", "--screenshot", user.folder / "s.png"});
    QCOMPARE(refused.status, 2);
    VERIFY_CONTAINS(refused.error, "leave out --set");
    std::filesystem::remove(user.left);
    const ProgramRun failed = run_program("vergence", {file, "--screenshot", user.folder / "s.png"});
    QCOMPARE(failed.status, 1);
    VERIFY_CONTAINS(failed.error, "left.png' is missing");
  }

  void only_a_project_with_changes_is_asked_about() {
    CompareDriver casual;
    casual.type_value("sgm.p2", "50");
    casual.press(Qt::Key_S);
    QVERIFY(!casual.window.isWindowModified() && casual.window.close());

    CompareDriver user;
    const Path file = save_small_project(user);
    user.press(Qt::Key_2);
    QVERIFY(!user.window.isWindowModified());
    user.type_value("sgm.p2", "60");
    QVERIFY(user.window.isWindowModified());
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(!user.window.isWindowModified());
    user.type_value("sgm.p2", "70");
    user.press(QKeySequence("Ctrl+Shift+S"));
    QVERIFY(!user.window.isWindowModified() && read_project(file).parameters.integer(keys::kSgmP2) == 70);

    user.type_value("sgm.p2", "80");
    answer_question(user, QMessageBox::Cancel);
    QVERIFY(!user.window.close());
    answer_question(user, QMessageBox::Save);
    user.window.close();
    QTRY_VERIFY_WITH_TIMEOUT(user.window.isHidden(), kPatience);
    QCOMPARE(read_project(file).parameters.integer(keys::kSgmP2), 80);
  }

  void a_project_that_cannot_be_opened_loses_nothing() {
    CompareDriver author;
    const Path file = save_small_project(author);
    const std::string bytes = read_file(file);
    std::filesystem::remove(author.right);

    CompareDriver user;
    user.type_value("sgm.p2", "50");
    user.drop({user.folder.write("cut.vergence", bytes.substr(0, 900))});
    VERIFY_CONTAINS(user.banner(), "cut.vergence': it is not a Vergence project, or is cut short");
    user.drop({file});
    VERIFY_CONTAINS(user.banner(), "right.png' is missing");
    QVERIFY(user.parameters().integer(keys::kSgmP2) == 50 && user.project.path().empty() &&
            read_file(file) == bytes);

    // The same pixels lie in another folder here.
    user.click("Use Its Parameters and Snapshots Here");
    user.press(Qt::Key_0);
    QVERIFY(user.picture().before &&
            same_pixels(user.result().disparity, user.picture().snapshot->disparity));
  }

  void without_its_truth_it_opens_as_a_copy() {
    CompareDriver user;
    user.drop({user.folder.write("truth.pfm", encode_disparity("a.pfm", user.result().disparity))});
    const Path file = save_small_project(user);
    std::filesystem::remove(user.folder / "truth.pfm");
    CompareDriver later;
    later.drop({file});
    VERIFY_CONTAINS(later.banner(), "truth.pfm': no such file or directory. The rest is open as a copy");
    QVERIFY(later.project.path().empty() && later.result().parameters.integer(keys::kSgmP2) == 222);
  }

  void the_controls_follow_the_view_that_it_brings() {
    CompareDriver author;
    author.workbench.edit_view_settings([](ViewSettings& view) {
      view.style.opacity = 0.25F;
      view.style.locked_range = ValueRange{3, 41};
      auto& stixels = view.features.edit<StixelStyle>();
      stixels.sky = !stixels.sky;
      stixels.opacity = 0.75F;
      view.holes = Holes::CountAsBad;
    });
    author.trigger_with_file("Save Project", author.folder / "job.vergence");

    CompareDriver user;
    user.drop({author.folder / "job.vergence"});
    QVERIFY(user.workbench.view_settings() == author.workbench.view_settings());
    QCOMPARE(user.control<QSlider>("opacity").value(), 25);
    QVERIFY(user.control<QAbstractButton>("lock_range").isChecked());
    QCOMPARE(user.control<QDoubleSpinBox>("highest_color").value(), 41);
    QCOMPARE(user.control<QAbstractButton>("show_sky").isChecked(), !StixelStyle().sky);
    QCOMPARE(user.control<QSlider>("stixel_opacity").value(), 75);
    QVERIFY(user.control<QAbstractButton>("holes_are_bad").isChecked());
  }

  void a_single_view_keeps_its_region() {
    CompareDriver user;
    user.drop({user.clip(4)});
    user.superres_model.set_region({8, 8, 32, 24});
    user.trigger_with_file("Save Project", user.folder / "clip.vergence");
    const std::string frame = user.exported("Super-resolved Frame", "s.png");
    CompareDriver later;
    later.drop({user.folder / "clip.vergence"});
    QVERIFY(later.exported("Super-resolved Frame", "s.png") == frame);
  }
};

VERGENCE_SUITE(ProjectsTest, "projects");

}  // namespace vergence::test

#include "projects_test.moc"
