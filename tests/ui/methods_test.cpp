#include "app/io/image_file.h"
#include "app/project/project_file.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"

namespace vergence::test {

/// Other tools' folders of maps, and settings, as methods to compare over a sequence.
class MethodsTest : public QObject {
  Q_OBJECT

  /// The maps of the first two frames are their truth plus 0.75 and plus 2.5 px. The third frame has none.
  static Path write_maps(const WindowDriver& user, const Path& street) {
    make_folder(user.folder / "theirs");
    for (const auto& [name, error] : {std::pair("000000.pfm", 0.75), std::pair("000001.pfm", 2.5)})
      write_file(user.folder / "theirs" / name,
                 encode_disparity(name, read_disparity(street / "truth" / name) + error));
    return user.folder / "theirs";
  }

 private slots:
  void a_folder_follows_the_timeline_and_is_saved_with_the_project() {
    CompareDriver user;
    const Path street = user.street(3);
    user.drop({street});
    user.trigger_with_file("Snapshot from Folder…", write_maps(user, street));
    const auto mean_error = [&] { return user.picture().evaluation->scores.headline().mean_error; };
    QVERIFY(std::abs(mean_error() - 0.75) < 1e-4);
    user.press(Qt::Key_Period);
    QVERIFY(std::abs(mean_error() - 2.5) < 1e-4);
    user.press(Qt::Key_Period);
    VERIFY_CONTAINS(user.picture().layer->placeholder, "no map for the frame '000002'");
    user.trigger_with_file("Save Project", user.folder / "p.vergence");
    QCOMPARE(read_project(user.folder / "p.vergence").snapshots.at(0)->folder, user.folder / "theirs");
  }

  void three_methods_give_the_table_of_eval_and_a_figure() {
    CompareDriver user;
    const Path street = user.street(3);
    user.drop({street});
    user.press(Qt::Key_S);
    user.trigger_with_file("Snapshot from Folder…", write_maps(user, street));
    user.type_value("sgm.p2", "30");
    user.trigger("Score All Frames");
    QTRY_VERIFY_WITH_TIMEOUT(user.control<QWidget>("export_table").isVisible(), kPatience);
    VERIFY_CONTAINS(user.label("frame_scores_note"), "The mean of 'theirs' lacks 1 of 3 frames: 000002.");
    user.answer_file_dialog(user.folder / "window.csv");
    user.click("export_table");

    for (const auto& [name, setting] :
         {std::pair("default", "sgm.p2=140"), std::pair("default (edited)", "sgm.p2=30")})
      run_program("vergence-cli",
                  {"batch", street, "--disparities", std::to_string(user.parameters().range().count), "--set",
                   setting, "-o", user.folder / name});
    run_program("vergence-cli",
                {"eval", user.folder / "default", user.folder / "theirs", user.folder / "default (edited)",
                 street, "--table", user.folder / "eval.csv"});
    QCOMPARE(read_file(user.folder / "window.csv"), read_file(user.folder / "eval.csv"));
    VERIFY_CONTAINS(read_file(user.folder / "window.csv").c_str(), "theirs,0.000,100.000,,50.000,000002");

    user.activate();
    user.export_file("Picture of This View", user.folder / "wipe.png");
    user.click("compare_flicker");
    user.export_file("Picture of This View", user.folder / "stack.png");
    QCOMPARE(read_image(user.folder / "stack.png").rows, 3 * read_image(user.folder / "wipe.png").rows);
  }
};

VERGENCE_SUITE(MethodsTest, "methods");

}  // namespace vergence::test

#include "methods_test.moc"
