#include <sys/resource.h>

#include <QAbstractButton>
#include <QComboBox>
#include <QMessageBox>
#include <QProcess>
#include <QTimer>
#include <csignal>

#include "app/io/disparity_file.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "ui/model/text.h"
#include "ui/panels/frame_slider.h"

namespace vergence::test {

/// Stands in for a full disk: while it lives, no file can grow beyond a few bytes.
class FullDisk {
 public:
  explicit FullDisk(rlim_t room = 100) {
    getrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit tight{room, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

class FailuresTest : public QObject {
  Q_OBJECT

  using Contents = std::map<Path, std::string>;

  static Contents contents_of(const Path& folder) {
    Contents contents;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file())
        contents[entry.path()] = entry.file_size() > 0 ? read_file(entry.path()) : "";
    }
    return contents;
  }

  /// `write` puts the named file into `out`: first with room, then without, and then with room again.
  static void check_on_full_disk(WindowDriver& user, const Scratch& out, const QString& sentence,
                                 const std::function<void()>& write, rlim_t room = 100) {
    write();
    user.settle();
    QCOMPARE(user.banner(), "");
    const Contents before = contents_of(out / "");
    {
      const FullDisk full(room);
      write();
      user.settle();
    }
    QVERIFY2(user.banner().contains(sentence), qPrintable(sentence + " is not in: " + user.banner()));
    QVERIFY2(contents_of(out / "") == before, qPrintable(sentence));
    write();
    user.settle();
    QCOMPARE(user.banner(), "");
  }

  static void check_sliders_work(WindowDriver& user) {
    user.type_value("sgm.p1", "11");
    QVERIFY(user.workbench.is_up_to_date() && user.result().parameters.integer(keys::kSgmP1) == 11);
  }

  static void export_until_killed(const Path& street, const Path& out) {
    WindowDriver user;
    user.drop({street});
    user.start_export("Disparity", 0, 999, "PFM", out);
    user.settle();
  }

 private slots:
  void a_full_disk_spoils_no_export() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.street(2)});
    const std::array<std::tuple<Qt::Key, const ExportKind*, const char*>, 14> all_exports = {
        {{Qt::Key_4, &exports::kDisparity, "d.pfm"},
         {Qt::Key_4, &exports::kDisparity, "d.png"},
         {Qt::Key_4, &exports::kDisparity, "d.tiff"},
         {Qt::Key_4, &exports::kDisparity, "d.exr"},
         {Qt::Key_4, &exports::kDisparity, "d.npy"},
         {Qt::Key_4, &exports::kColor, "colour.png"},
         {Qt::Key_4, &exports::kOutliers, "outliers.png"},
         {Qt::Key_4, &exports::kErrorPicture, "error.png"},
         {Qt::Key_4, &exports::kConfidence, "confidence.png"},
         {Qt::Key_4, &exports::kDepth, "depth.pfm"},
         {Qt::Key_4, &exports::kCloud, "cloud.ply"},
         {Qt::Key_6, &exports::kStixels, "stixels.json"},
         {Qt::Key_6, &exports::kStixels, "stixels.csv"},
         {Qt::Key_6, &exports::kStixelOverlay, "overlay.png"}}};
    for (const auto& [key, kind, name] : all_exports) {
      user.press(key);
      const Export file{kind, out / name};
      const QString sentence = to_qt("Cannot write '" + file.path.string());
      const auto write = [&] { user.workbench.export_shown(file); };
      check_on_full_disk(user, out, sentence, write);
      check_on_full_disk(user, out, sentence, write, file_size(file.path) - 1);
    }
    check_on_full_disk(user, out, "mine.json': file too large",
                       [&] { user.workbench.save_parameters(out / "mine.json"); });
    check_on_full_disk(user, out, "000000.npy': file too large", [&] {
      user.workbench.export_frames({0, 1, out / "", ".npy"});
    });
    check_sliders_work(user);
  }

  void a_full_disk_spoils_no_super_resolved_frame() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.clip(3)});
    check_on_full_disk(user, out, "one.png': file too large",
                       [&] { user.superres_model.start_export({out / "one.png"}); });
    check_on_full_disk(user, out, "0.pfm': file too large", [&] {
      user.superres_model.start_export({out / "", 8, {{0, 1}}, ".pfm"});
    });
  }

  void a_full_disk_spoils_no_video() {
    WindowDriver user;
    const Scratch out;
    user.drop({user.street(8)});
    for (const std::string name : {"v.avi", "v.mp4"}) {
      const auto write = [&] {
        user.workbench.export_frames(
            {.last = 7, .target = out / name, .figure = figure_of_pane, .width = 320});
      };
      check_on_full_disk(user, out, to_qt("Cannot write '" + (out / name).string()), write, 0);
      // With room for the parameters, and for all but the video's end.
      QVERIFY(file_size(out / (name + ".json")) < file_size(out / name) * 9 / 10);
      check_on_full_disk(user, out, to_qt(name + "': file too large"), write, file_size(out / name) * 9 / 10);
    }
  }

  void a_project_that_does_not_fit_stays_unsaved_and_its_window_open() {
    CompareDriver user;
    const Scratch out;
    user.trigger_with_file("Save Project", out / "job.vergence");
    const Contents before = contents_of(out / "");
    check_sliders_work(user);
    {
      const FullDisk full;
      QTimer::singleShot(0, &user.window,
                         [&] { user.window.findChild<QMessageBox*>()->button(QMessageBox::Save)->click(); });
      user.window.close();
      user.settle();
    }
    VERIFY_CONTAINS(user.banner(), "job.vergence': file too large");
    QVERIFY(user.window.isVisible() && user.window.isWindowModified());
    QVERIFY(contents_of(out / "") == before);
    user.trigger("Save Project");
    QVERIFY(!user.window.isWindowModified());
  }

  void an_autosave_that_does_not_fit_keeps_the_last_and_warns_once_each_time_the_disk_fills() {
    CompareDriver user;
    const Path autosaves = to_path(qEnvironmentVariable("XDG_DATA_HOME")) / "Vergence/autosave";
    const auto change = [&](const char* p2, bool has_room) {
      std::optional<FullDisk> full;
      if (!has_room) full.emplace();
      user.type_value("sgm.p2", p2);
      QVERIFY(QTest::qWaitFor([&] { return !user.recovery.is_busy(); }, kPatience));
    };
    user.recovery.start(std::chrono::milliseconds(1));
    for (int time = 0; time < 2; ++time) {
      change("401", true);
      const Contents before = contents_of(autosaves);
      change("402", false);
      VERIFY_CONTAINS(user.banner(), "would not survive a crash");
      VERIFY_CONTAINS(user.banner(), "work.vergence': file too large");
      change("403", false);
      QCOMPARE(user.banner(), "");
      QVERIFY(contents_of(autosaves) == before);
    }
  }

  void a_kill_during_an_export_leaves_only_whole_files() {
    // The program that is killed is this test, run again.
    const char* const variable = "VERGENCE_TEST_FOLDER_OF_VICTIM";
    if (const Path folder = to_path(qEnvironmentVariable(variable)); !folder.empty())
      return export_until_killed(folder / "street", folder / "out");
    WindowDriver user;
    user.drop({user.long_street(1000)});
    const Path out = user.folder / "out";
    std::filesystem::create_directory(out);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(variable, to_qt((user.folder / "").string()));
    environment.insert("TMPDIR", to_qt((user.folder / "").string()));
    QProcess victim;
    victim.setProcessEnvironment(environment);
    victim.start(QCoreApplication::applicationFilePath(), {"failures", QTest::currentTestFunction()});
    QVERIFY(QTest::qWaitFor([&] { return std::filesystem::exists(out / "000003.pfm"); }, kPatience));
    victim.kill();
    QVERIFY(victim.waitForFinished(kPatience) && victim.exitStatus() == QProcess::CrashExit);

    QStringList names = QDir(to_qt(out.string())).entryList(QDir::Files);
    QVERIFY(names.removeOne("parameters.json") && names.size() >= 4);
    for (const QString& name : names)
      QVERIFY2(same_pixels(read_disparity(out / to_path(name)), user.result().disparity), qPrintable(name));
  }

  void frames_that_vanish_are_named_and_passed_over() {
    WindowDriver user;
    const Scratch out;
    const Path street = user.long_street(30);
    user.drop({street});
    // Each lies beyond what has been read ahead.
    for (const char* name : {"left/000008.png", "right/000020.png"}) std::filesystem::remove(street / name);
    auto& slider = user.control<FrameSlider>("frame_slider");
    {
      SliderDrag drag(slider);
      drag.move_by(slider.x_of(20) - slider.x_of(0));
      user.settle();
    }
    VERIFY_CONTAINS(user.banner(), "right/000020.png': no such file");
    QCOMPARE(user.workbench.shown_frame()->index, 21U);

    user.playhead().seek(6);
    user.settle();
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(user.workbench.shown_frame()->index > 8, kPatience);
    user.press(Qt::Key_Space);
    VERIFY_CONTAINS(user.banner(), "left/000008.png': no such file");

    user.start_export("Disparity", 7, 9, "PFM", out / "");
    user.settle();
    VERIFY_CONTAINS(user.banner(), "left/000008.png': no such file");
    QCOMPARE(out.names(), (QStringList{"000007.pfm", "000009.pfm", "parameters.json"}));
    check_sliders_work(user);
  }

  void playback_stops_when_the_whole_folder_vanishes() {
    WindowDriver user;
    const Scratch out;
    const Path street = user.long_street(8);
    user.drop({street});
    std::filesystem::remove_all(street);
    user.press(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(user.playhead().unreadable().size() == 7, kPatience);
    QVERIFY(!user.playhead().is_playing());
    VERIFY_CONTAINS(user.banner(), "no such file");
    user.start_export("Disparity", 0, 7, "PFM", out / "");
    user.settle();
    VERIFY_CONTAINS(user.banner(), "No frame could be exported. Cannot read");
    QCOMPARE(out.names(), {});
    check_sliders_work(user);
  }

  void exports_that_run_out_of_device_memory_say_so_and_write_nothing() {
    WindowDriver user({.memory_limit = 24 << 20});
    const Scratch out;
    user.drop({user.street(2)});
    user.type_value("range.count", "2000");
    user.window.banner().hide();
    user.start_export("Disparity", 0, 1, "PFM", out / "");
    user.settle();
    VERIFY_CONTAINS(user.banner(), "too little memory");
    user.trigger("Super-resolution");
    user.type_value("superres.scale", "8");
    VERIFY_CONTAINS(user.banner(), "use a smaller scale");
    user.superres_model.start_export({out / "large.png"});
    user.settle();
    VERIFY_CONTAINS(user.banner(), "No frame could be exported. A result of");
    QCOMPARE(out.names(), {});
    user.trigger("Disparity");
    user.type_value("range.count", "64");
    check_sliders_work(user);
  }

  void what_one_view_has_cached_takes_no_memory_from_the_other() {
    WindowDriver roomy;
    roomy.drop({roomy.street(2)});
    const size_t for_matching = roomy.workbench.device().held_bytes();
    roomy.press(Qt::Key_8);
    const size_t for_solving = roomy.workbench.device().held_bytes();
    QVERIFY(std::min(for_matching, for_solving) > 0);
    roomy.press(Qt::Key_1);
    roomy.trigger("Match Again");
    QCOMPARE(roomy.workbench.device().held_bytes(), for_matching);

    WindowDriver clip_only;
    clip_only.drop({clip_only.clip(1)});
    roomy.drop({clip_only.folder / "clip"});
    QCOMPARE(roomy.workbench.device().held_bytes(), clip_only.workbench.device().held_bytes());
  }
};

VERGENCE_SUITE(FailuresTest, "failures");

}  // namespace vergence::test

#include "failures_test.moc"
