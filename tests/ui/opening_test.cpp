#include <QDialog>
#include <QLabel>
#include <QListWidget>

#include "app/io/image_file.h"
#include "app/source/video_writer.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class OpeningTest : public QObject {
  Q_OBJECT

 private slots:
  void views_can_be_dropped_together_or_one_by_one() {
    WindowDriver user;
    QCOMPARE(user.result().pair->files, (std::vector{user.left, user.right}));
    user.drop({user.right});
    VERIFY_CONTAINS(user.banner(), "Now drop the right one");
    user.drop({user.left});
    QCOMPARE(user.result().pair->files, (std::vector{user.right, user.left}));
    user.trigger("Swap Left and Right");
    QCOMPARE(user.result().pair->files, (std::vector{user.left, user.right}));
  }

  void the_open_dialog_takes_one_view_and_then_the_other() {
    WindowDriver user;
    user.trigger_with_file("Open…", user.right);
    user.answer_file_dialog(user.left);
    user.click("Choose It…");
    QCOMPARE(user.result().pair->files, (std::vector{user.right, user.left}));
  }

  void one_image_may_hold_both_views() {
    WindowDriver user;
    const SharedPair pair = user.result().pair;
    cv::Mat both;
    cv::hconcat(sample_crop().left, sample_crop().right, both);
    user.drop({user.folder.write_image("both.png", both)});
    QVERIFY(user.result().pair != pair);
    QVERIFY(same_pixels(user.result().pair->right.planes, pair->right.planes));

    user.drop({user.left});
    user.click("This Holds Both…");
    QTest::keyClick(user.control<QDialog>("layout").findChild<QListWidget*>(), Qt::Key_Return);
    user.settle();
    QCOMPARE(user.result().disparity.total(), pair->size().area() / 2U);
  }

  void folders_and_videos_open_and_say_what_is_missing() {
    WindowDriver user;
    const Path street = user.street(3);
    for (const std::string view : {"left", "right"}) {
      VideoWriter video(user.folder / (view + ".avi"), 10);
      for (const char* name : {"000000.png", "000001.png"}) video.add(read_image(street / view / name));
      video.commit();
    }
    user.trigger_with_file("Open Folder…", street);
    QCOMPARE(user.playhead().count(), 3U);
    user.drop({user.folder / "right.avi", user.folder / "left.avi"});
    QCOMPARE(user.result().pair->files.front(), user.folder / "left.avi");
    QCOMPARE(user.playhead().count(), 2U);
    std::filesystem::remove(street / "right/000001.png");
    user.drop({street / "right", street / "left"});
    VERIFY_CONTAINS(user.banner(), "000001");
    user.trigger("Street Sequence");
    QCOMPARE(user.playhead().count(), 20U);
    QVERIFY(user.workbench.shown()->evaluation);
  }

  void an_unclear_layout_previews_its_pairings_and_the_answer_is_remembered() {
    WindowDriver user;
    const Path street = user.street(2);
    std::filesystem::rename(street / "left", street / "port");
    std::filesystem::rename(street / "right", street / "bow");
    user.drop({street});
    auto* pairings = user.control<QDialog>("layout").findChild<QListWidget*>();
    VERIFY_CONTAINS(pairings->item(1)->text(), "Left: port");
    QVERIFY(!pairings->item(1)->icon().isNull());
    QTest::keyClick(pairings, Qt::Key_Down);
    QTest::keyClick(pairings, Qt::Key_Return);
    user.settle();
    QCOMPARE(user.result().pair->files.front(), street / "port/000000.png");

    user.drop({user.left, user.right});
    QMenu recent;
    user.window.files().fill_recent_menu(recent);
    recent.actions().at(1)->trigger();
    user.settle();
    QCOMPARE(user.result().pair->files.front(), street / "port/000000.png");

    const ProgramRun run = run_program("vergence", {street, "--screenshot", user.folder / "shot.png"});
    QCOMPARE(run.status, 1);
    VERIFY_CONTAINS(run.error, "--layout");
  }

  void recent_pairs_reopen() {
    WindowDriver user;
    user.trigger("Motorcycle");
    QCOMPARE(user.result().disparity.cols, 741);
    QMenu recent;
    user.window.files().fill_recent_menu(recent);
    recent.actions().at(1)->trigger();
    user.settle();
    QCOMPARE(user.result().pair->files.front(), user.left);
  }

  void a_bad_file_keeps_the_last_result_and_its_name_stays_text() {
    WindowDriver user;
    const SharedPair pair = user.result().pair;
    user.drop({user.left, user.folder.write("<b>x.png", "hello")});
    VERIFY_CONTAINS(user.banner(), "<b>x.png': it is not a PNG");
    QCOMPARE(user.window.banner().findChild<QLabel*>()->textFormat(), Qt::PlainText);
    user.type_value("sgm.p1", "11");
    QCOMPARE(user.result().pair, pair);
    QCOMPARE(user.result().parameters.integer(keys::kSgmP1), 11);
  }

  void parameters_are_saved_loaded_and_undone() {
    WindowDriver user;
    user.type_value("sgm.p1", "11");
    user.trigger_with_file("Save Parameters…", user.folder / "mine");
    user.trigger("Reset Parameters");
    QVERIFY(user.result().parameters == Parameters());
    user.trigger_with_file("Load Parameters…", user.folder / "mine.json");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP1), 11);
    user.press(QKeySequence("Ctrl+Z"));
    QVERIFY(user.result().parameters == Parameters());
  }

  void the_command_line_reproduces_an_export_from_its_parameters() {
    WindowDriver user;
    const Scratch out;
    user.type_value("range.count", "70");
    user.type_value("sgm.edge_relax", "2.35");
    user.export_file("Colour Picture", out / "c.png");
    user.export_file("Outlier Map", out / "o.png");
    for (const std::string name : {"d.pfm", "d.png", "d.tiff", "d.exr", "d.npy"}) {
      user.export_file("Disparity", out / name);
      const ProgramRun run =
          run_program("vergence-cli", {"match", user.left, user.right, "--preset", out / (name + ".json"),
                                       "-o", user.folder / name, "--color", user.folder / "c.png",
                                       "--outliers", user.folder / "o.png"});
      QCOMPARE(run.status, 0);
      for (const std::string& file : {name, std::string("c.png"), std::string("o.png")}) {
        QVERIFY2(read_file(out / file) == read_file(user.folder / file), file.c_str());
      }
    }
  }

  void a_refused_export_leaves_no_file() {
    WindowDriver user;
    const Scratch out;
    user.type_value("range.min", "-200");
    user.export_file("Disparity", out / "d.png");
    VERIFY_CONTAINS(user.banner(), "so use .pfm");
    QCOMPARE(out.names(), {});
  }

  void the_program_takes_a_screenshot_or_says_why_not() {
    const Scratch out;
    QCOMPARE(run_program("vergence", {"--screenshot", out / "shot.png"}).status, 0);
    const cv::Mat shot = read_image(out / "shot.png");
    cv::Mat jet_blue;
    cv::inRange(shot, cv::Scalar(200, 0, 0), cv::Scalar(255, 100, 10), jet_blue);
    QVERIFY(cv::countNonZero(jet_blue) > 5000);

    const ProgramRun failed =
        run_program("vergence", {out / "a.png", out / "b.png", "--screenshot", out / "none.png"});
    QCOMPARE(failed.status, 1);
    VERIFY_CONTAINS(failed.error, "a.png': no such file");
    QCOMPARE(out.names(), {"shot.png"});
  }
};

VERGENCE_SUITE(OpeningTest, "opening");

}  // namespace vergence::test

#include "opening_test.moc"
