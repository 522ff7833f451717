#include <QClipboard>
#include <QProcess>

#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "ui/model/text.h"

namespace vergence::test {

class CopyCommandTest : public QObject {
  Q_OBJECT

  /// Copies the command, runs it in a shell, and holds its file against the window's export.
  static void check_against(CompareDriver& user, const QString& kind, const std::string& name) {
    QGuiApplication::clipboard()->clear();
    user.press(QKeySequence("Ctrl+Shift+C"));
    const QString command = QGuiApplication::clipboard()->text();
    const Scratch out;
    QProcess shell;
    shell.setWorkingDirectory(to_qt((out / "").string()));
    shell.start("sh", {"-c", command});
    QVERIFY(shell.waitForFinished(kPatience));
    QVERIFY2(shell.exitCode() == 0, qPrintable(command + "\n" + shell.readAllStandardError()));
    QVERIFY2(read_file(out / name) == user.exported(kind, name), qPrintable(command));
  }

 private slots:
  void odd_names_survive_the_shell() {
    CompareDriver user;
    const Path before = std::filesystem::current_path();
    std::filesystem::current_path(user.folder / "");
    const auto go_back = qScopeGuard([&] { std::filesystem::current_path(before); });
    user.folder.write_image("-it's <b>&%1 \"$HOME\" `a`.png", sample_crop().left);
    user.folder.write_image("=b; [c,d] é\\.png", sample_crop().right);
    std::filesystem::copy(kTestData / "network/weights-v1.safetensors", "= my $w's");
    user.workbench.input().open({{"-it's <b>&%1 \"$HOME\" `a`.png", "=b; [c,d] é\\.png"}});
    Parameters parameters;
    parameters.set_range({-3, 50});
    for (const char* setting : {"cost.type=learned", "cost.weights== my $w's", "sgm.ground_bias=1.2345678"})
      parameters.assign(setting);
    user.workbench.model().replace(parameters, "Tune");
    user.settle();
    QVERIFY(user.workbench.is_up_to_date());
    check_against(user, "Disparity", "disparity.pfm");
  }

  void each_view_writes_its_own_export() {
    CompareDriver user({}, RangePolicy::Default);
    user.drop({user.street(3)});
    user.press(Qt::Key_Period);
    user.workbench.input().edit_options([](InputOptions& options) {
      options.camera = {.focal_px = 300.25, .baseline = 0.5};
      options.corrections.shift = -0.25;
    });
    user.settle();
    user.drop({user.folder.write("my truth.pfm", encode_disparity("a.pfm", user.result().disparity))});
    user.type_value("sgm.p2", "333");
    user.click("all_scores");
    user.click("holes_are_bad");
    user.workbench.model().set(parameter_named("stixels.width"), 7);
    const std::array<std::tuple<Qt::Key, const char*, const char*>, 6> views = {
        {{Qt::Key_2, "Outlier Map", "outliers.png"},
         {Qt::Key_3, "Error Picture", "error.png"},
         {Qt::Key_4, "Confidence", "confidence.png"},
         {Qt::Key_5, "Depth", "depth.pfm"},
         {Qt::Key_6, "Stixels", "stixels.json"},
         {Qt::Key_9, "Point Cloud", "cloud.ply"}}};
    for (const auto& [key, action, name] : views) {
      user.press(key);
      check_against(user, action, name);
    }
  }

  void python_has_the_same_settings() {
    CompareDriver user;
    user.drop({user.folder.write_image("l \"1\\.png", sample_crop().left),
               user.folder.write_image("r \"1\\.png", sample_crop().right)});
    user.workbench.input().edit_options([](InputOptions& options) {
      options.camera = {.focal_px = 300.25, .baseline = 0.5};
      options.corrections.shift = -0.25;
    });
    user.settle();
    Parameters parameters;
    parameters.set_range({-3, 50});
    for (const char* setting : {"cost.type=ad", "sgm.p2=333", "fill.occlusions=false", "superres.scale=3"})
      parameters.assign(setting);
    user.workbench.model().replace(parameters, "Tune");
    user.press(Qt::Key_5);
    user.settle();
    const auto copied = [&] {
      user.trigger("Copy as Python");
      return QGuiApplication::clipboard()->text().remove(to_qt((user.folder / "").string())).simplified();
    };
    const QString script = copied();
    for (const char* line :
         {"vergence.Matcher(disparities=(-3, 46), focal=300.25, baseline=0.5, shift=-0.25)",
          "matcher.set(\"cost.type\", \"ad\") matcher.set(\"sgm.p2\", 333) matcher.set(\"fill.occlusions\", "
          "False)",
          R"("l \"1\\.png", "r \"1\\.png")", "result.save(\"depth.pfm\", \"depth\")"})
      VERIFY_CONTAINS(script, line);
    QVERIFY(!script.contains("superres"));
    user.press(Qt::Key_8);
    VERIFY_CONTAINS(copied(), "parameters={\"superres.scale\": 3}");
  }

  void a_bag_is_told_how_to_be_unpacked() {
    CompareDriver user;
    user.drop({user.folder.write("drive.bag", "#ROSBAG V2.0\n")});
    VERIFY_CONTAINS(user.banner(), "vergence-bag BAG -o FOLDER");
  }

  void super_resolution_keeps_its_camera_frame_and_region() {
    CompareDriver user;
    user.drop({user.street(3)});
    user.trigger("Swap Left and Right");
    user.press(Qt::Key_8);
    user.superres_model.set_region({40, 30, 48, 32});
    user.workbench.model().set(parameter_named("superres.scale"), 3);
    check_against(user, "Super-resolved Frame", "superres.png");
    user.drop({user.clip(4)});
    check_against(user, "Super-resolved Frame", "superres.png");
  }
};

VERGENCE_SUITE(CopyCommandTest, "copy_command");

}  // namespace vergence::test

#include "copy_command_test.moc"
