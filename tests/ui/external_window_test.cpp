#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

#include "app/core/words.h"
#include "app/external/user_network.h"
#include "app/io/files.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class ExternalWindowTest : public QObject {
  Q_OBJECT

  /// Stands in for a Python, and answers that every disparity is 0, which fresh shared memory holds.
  static Path fake_python(const Scratch& folder, const std::string& on_frame) {
    const Path program = folder.write("python",
                                      "#!/bin/sh\necho >> \"$0.starts\"\nread _ <&3\necho '{\"width\": 0, "
                                      "\"height\": 0, \"multiple\": 1}' >&3\n"
                                      "while read _ <&3; do " +
                                          on_frame + "; done\n");
    permissions(program, std::filesystem::perms::owner_all);
    choose_python(program);
    return program.string() + ".starts";
  }
  static void answer(WindowDriver& user, const QString& text) {
    const QList<QPushButton*> buttons = user.window.banner().findChildren<QPushButton*>();
    QTest::mouseClick(*std::ranges::find(buttons, text, &QPushButton::text), Qt::LeftButton);
    user.settle();
  }

 private slots:
  void the_settings_of_opencv_are_copied() {
    WindowDriver user;
    user.drop({user.left, user.right});
    user.assign({"matcher=opencv-sgbm", "range.count=64", "opencv.p2=1234"});
    user.settle();
    user.trigger("As Python");
    VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "matcher.setP2(1234)\n");
  }

  void a_parameter_file_runs_no_network_until_the_user_says_so() {
    WindowDriver user;
    const Path starts = fake_python(user.folder, R"(echo '{"reading": "", "warnings": []}' >&3)");
    user.folder.write("mine.py", "#");
    user.drop({user.left, user.right});
    user.drop(
        {user.folder.write("p.json", R"({"version": 1, "matcher": "network", "network.file": "mine.py"})")});
    VERIFY_CONTAINS(user.banner(), "not run unasked");
    QVERIFY(!exists(starts));
    answer(user, "Run It");
    QCOMPARE(cv::countNonZero(user.result().disparity), 0);
    user.assign({"network.check=true"});
    user.settle();
    QCOMPARE(read_file(starts), "\n");
  }

  void escape_stops_a_network_that_hangs() {
    WindowDriver user;
    fake_python(user.folder, "trap '' INT; echo $$ > \"$0.pid\"; sleep 1000");
    user.drop({user.left, user.right});
    user.start_drop({user.folder.write("mine.py", "#")});
    QTRY_VERIFY_WITH_TIMEOUT(exists(user.folder / "python.pid") && file_size(user.folder / "python.pid") > 0,
                             kPatience);
    user.press(Qt::Key_Escape);
    QVERIFY(!exists("/proc" / Path(trimmed(read_file(user.folder / "python.pid")))));
  }
};

VERGENCE_SUITE(ExternalWindowTest, "external_window");

}  // namespace vergence::test

#include "external_window_test.moc"
