#include <QAbstractButton>
#include <QDirIterator>
#include <QMessageBox>
#include <QProcess>

#include "app/io/files.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "tests/ui/live_driver.h"
#include "ui/model/text.h"

namespace vergence::test {

class RecoveryTest : public QObject {
  Q_OBJECT

  static constexpr std::chrono::milliseconds kAtOnce{1};

  /// Under the folder that the tests' main has put in place of the user's.
  static QDir autosaves() { return {qEnvironmentVariable("XDG_DATA_HOME") + "/Vergence/autosave"}; }

  static int autosave_count() {
    int count = 0;
    for (QDirIterator files(autosaves().path(), {"work.vergence"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext(); files.next())
      ++count;
    return count;
  }

  static void wait_for_autosave(CompareDriver& user) {
    user.settle();
    QVERIFY(QTest::qWaitFor([&] { return !user.recovery.is_busy(); }, kPatience));
  }

  static void start(CompareDriver& user) {
    user.recovery.start(kAtOnce);
    wait_for_autosave(user);
  }

 private slots:
  void init() {
    QVERIFY(qEnvironmentVariableIsSet("XDG_DATA_HOME"));
    autosaves().removeRecursively();
  }

  void the_work_of_a_killed_program_is_offered_and_that_of_a_running_one_is_not() {
    CompareDriver beside;
    QProcess program;
    program.start(QCoreApplication::applicationDirPath() + "/vergence",
                  {to_qt(beside.left.string()), to_qt(beside.right.string()), "--set", "sgm.p2=777", "--view",
                   "outliers"});
    QTRY_COMPARE_WITH_TIMEOUT(autosave_count(), 1, kPatience);
    start(beside);
    QVERIFY(!beside.recovery.can_restore());
    program.kill();
    QVERIFY(program.waitForFinished(kPatience));

    CompareDriver user;
    start(user);
    VERIFY_CONTAINS(user.banner(), "did not close properly");
    user.click("Restore");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 777);
    QVERIFY(std::filesystem::equivalent(user.result().pair->files.at(0), beside.left));
    QCOMPARE(user.workbench.view_settings().view, &kOutliersView);
    wait_for_autosave(user);
    QCOMPARE(autosave_count(), 1);  // This window's own, since the work is still unsaved.

    user.window.close();
    wait_for_autosave(user);
    QCOMPARE(autosaves().entryList(QDir::AllEntries | QDir::NoDotAndDotDot), {});
  }

  void snapshots_and_the_project_come_back() {
    const Scratch folder;
    cv::Mat1f pinned;
    {
      CompareDriver lost;  // It goes without being closed.
      lost.drop({folder.write_image("left.png", sample_crop().left),
                 folder.write_image("right.png", sample_crop().right)});
      lost.recovery.start(kAtOnce);
      lost.trigger_with_file("Save Project", folder / "job.vergence");
      lost.press(Qt::Key_S);
      pinned = lost.result().disparity;
      wait_for_autosave(lost);
      lost.type_value("sgm.p2", "444");
      wait_for_autosave(lost);
    }
    CompareDriver user;
    start(user);
    VERIFY_CONTAINS(user.banner(), "on 'job.vergence'");
    user.type_value("sgm.p1", "3");  // Which hides the banner.
    user.trigger("Restore Unsaved Work");
    QCOMPARE(user.parameters().integer(keys::kSgmP2), 444);
    QVERIFY(same_pixels(user.snapshots().at(0)->disparity, pinned));
    QVERIFY(user.window.windowTitle().startsWith("job.vergence") && user.window.isWindowModified());
    // Another window may have saved the project since the crash, so saving asks first.
    user.answer_next<QMessageBox>([](QMessageBox& box) {
      for (QAbstractButton* button : box.buttons()) {
        if (box.buttonRole(button) == QMessageBox::DestructiveRole) button->click();
      }
    });
    user.press(QKeySequence("Ctrl+Shift+S"));
    wait_for_autosave(user);
    QCOMPARE(autosave_count(), 0);
  }

  void work_on_live_input_comes_back_without_its_password() {
    CameraServer camera;
    {
      CompareDriver lost;
      connect_through_dialog(lost, "tcp://me:MadeUpWord@" + camera.address().substr(6));
      show_live(lost, camera, shifted_noise({128, 64}, 3));
      lost.workbench.input().edit_options([](InputOptions& options) { options.corrections.shift = 0.5; });
      lost.type_value("sgm.p2", "444");
      lost.trigger("Pin Snapshot");
      start(lost);
    }
    camera.unplug();
    QDirIterator files(autosaves().path(), {"work.vergence"}, QDir::Files, QDirIterator::Subdirectories);
    QVERIFY(files.hasNext() && read_file(to_path(files.next())).find("MadeUpWord") == std::string::npos);

    CompareDriver user;
    start(user);
    VERIFY_CONTAINS(user.banner(), "on 'tcp://127.0.0.1");
    user.click("Restore");
    QCOMPARE(user.parameters().integer(keys::kSgmP2), 444);
    QCOMPARE(user.snapshots().size(), 1U);
    QVERIFY(!user.window.cameras().is_connected());
    connect_through_dialog(user, camera.address());
    show_live(user, camera, shifted_noise({128, 64}, 3));
    QCOMPARE(user.workbench.input().request().options.corrections.shift, 0.5);
  }

  void work_stays_until_it_is_discarded() {
    {
      CompareDriver lost;
      lost.type_value("sgm.p2", "444");
      start(lost);
    }
    {
      CompareDriver hopeful;
      start(hopeful);
      hopeful.click("Restore");
      VERIFY_CONTAINS(hopeful.banner(), "left.png' is missing");
      hopeful.window.close();
    }
    CompareDriver user;
    start(user);
    QCOMPARE(autosave_count(), 1);
    user.click("Discard");
    wait_for_autosave(user);
    QCOMPARE(autosave_count(), 0);
  }
};

VERGENCE_SUITE(RecoveryTest, "recovery");

}  // namespace vergence::test

#include "recovery_test.moc"
