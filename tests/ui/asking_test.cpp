// The window asks before it loses a file, exports a faulty pair or guesses a unit.
#include <QAbstractButton>
#include <QMessageBox>

#include "app/project/project_file.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class AskingTest : public QObject {
  Q_OBJECT

  /// Clicks this button of the next question, and keeps the question's text.
  static void answer(WindowDriver& user, const QString& text, QString& question) {
    user.answer_next<QMessageBox>([text, &question](QMessageBox& box) {
      question = box.text();
      for (QAbstractButton* button : box.buttons()) {
        if (button->text().remove('&') == text) button->click();
      }
    });
  }

  static Path write_unitless_calibration(const WindowDriver& user) {
    std::filesystem::create_directory(user.folder / "elsewhere");
    return user.folder.write("elsewhere/q.yml",
                             "Q: !!opencv-matrix {rows: 4, cols: 4, dt: d,\n"
                             "   data: [1,0,0,-130, 0,1,0,-75, 0,0,0,200, 0,0,0.008,0]}\n");
  }

 private slots:
  void a_faulty_pair_is_exported_only_on_request() {
    WindowDriver user({}, RangePolicy::Default);
    user.drop({user.folder.write("a.png", read_file(kSampleFolder / "im1.png")),
               user.folder.write("b.png", read_file(kSampleFolder / "im0.png"))});
    QString question;
    answer(user, "Cancel", question);
    user.in_export_dialog("Disparity", &QDialog::accept);
    VERIFY_CONTAINS(question, "swapped");
    answer(user, "Export Anyway", question);
    user.export_file("Disparity", user.folder / "d.pfm");
    QVERIFY(same_pixels(read_disparity(user.folder / "d.pfm"), user.result().disparity));
  }

  void metres_wait_for_the_baselines_unit() {
    WindowDriver user;
    user.drop({write_unitless_calibration(user)});
    QVERIFY(!user.result().pair->geometry);
    VERIFY_CONTAINS(user.control<Banner>("unit_question").text(), "125");
    user.click("Millimetres");
    QCOMPARE(user.result().pair->geometry.value().baseline_m, 0.125);
    QCOMPARE(user.control<Banner>("unit_question").text(), "");
  }

  void the_next_pair_of_a_folder_gets_its_rigs_calibration() {
    WindowDriver user;
    user.drop({write_unitless_calibration(user)});
    user.click("Centimetres");
    const ImagePair views = sample_crop();
    user.drop(
        {user.folder.write_image("2_l.png", views.left), user.folder.write_image("2_r.png", views.right)});
    QCOMPARE(user.result().pair->geometry.value().baseline_m, 1.25);
    VERIFY_CONTAINS(user.banner(), "'q.yml' of the last one");
    user.drop({user.folder.write_image("3_l.png", views.left.rowRange(0, 80)),
               user.folder.write_image("3_r.png", views.right.rowRange(0, 80))});
    QVERIFY(!user.result().pair->geometry);
  }

  void another_parameter_file_is_not_replaced_unasked() {
    WindowDriver user;
    const Scratch out;
    out.write("parameters.json", "mine");
    user.drop({user.street(2)});
    QString question;
    answer(user, "No", question);
    user.start_export("Disparity", 0, 1, "NumPy", out / "");
    user.settle();
    VERIFY_CONTAINS(question, "parameters.json");
    QCOMPARE(out.names(), QStringList("parameters.json"));
    QVERIFY(read_file(out / "parameters.json") == "mine");
  }

  void a_project_that_another_window_has_saved_is_not_replaced_unasked() {
    WindowDriver user;
    const Path file = user.folder / "p.vergence";
    user.trigger_with_file("Save Project", file);
    std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) + std::chrono::seconds(5));
    user.type_value("sgm.p2", "222");
    QString question;
    for (const char* choice : {"Cancel", "Replace"}) {
      QVERIFY(read_project(file).parameters.integer(keys::kSgmP2) != 222);
      answer(user, choice, question);
      user.trigger("Save Project");
    }
    VERIFY_CONTAINS(question, "another window");
    QCOMPARE(read_project(file).parameters.integer(keys::kSgmP2), 222);
  }
};

VERGENCE_SUITE(AskingTest, "asking");

}  // namespace vergence::test

#include "asking_test.moc"
