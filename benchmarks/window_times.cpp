// window-times SEQUENCE BOARDS: uses each feature of the real window once, and prints the seconds until it is
// idle again.
#include <QElapsedTimer>
#include <QStandardPaths>
#include <iostream>

#include "app/params/parameter_json.h"
#include "tests/ui/tool_driver.h"

namespace vergence::test {
namespace {

Json time_window_features(const Path& sequence, const Path& boards) {
  ToolDriver user({}, RangePolicy::Default);
  Json seconds = Json::object();
  const auto time = [&](const char* feature, const std::function<void()>& use) {
    QElapsedTimer timer;
    timer.start();
    use();
    user.settle();
    user.window.repaint();
    seconds[feature] = static_cast<double>(timer.nsecsElapsed()) / 1e9;
  };
  const auto show_disparity = [&] { user.press(Qt::Key_1); };

  time("match", [&] { user.drop({sequence}); });
  const Parameters defaults = user.parameters();
  const auto last = static_cast<int>(user.workbench.input().frame()->input->size()) - 1;
  for (const char* quality : {"accurate", "neural"}) time(quality, [&] { user.click(quality); });
  user.workbench.model().replace(defaults, "Reset");
  user.settle();
  time("confidence", [&] { user.press(Qt::Key_4); });
  time("stixels", [&] { user.press(Qt::Key_6); });
  time("cloud", [&] {
    user.press(Qt::Key_9);
    user.export_file("Point Cloud", user.folder / "cloud.ply");
  });
  show_disparity();
  time("picture", [&] { user.export_file("Colour Picture", user.folder / "colour.png"); });
  time("superres", [&] { user.press(Qt::Key_8); });
  show_disparity();

  const auto export_frames = [&](const char* name) {
    std::filesystem::create_directory(user.folder / name);
    user.start_export("Disparity", 0, last, "PFM", user.folder / name / "");
  };
  time("frames", [&] { export_frames("plain"); });
  user.activate();
  time("steady", [&] {
    user.click("steady");
    export_frames("steady");
  });
  user.activate();
  user.click("steady");
  user.press(Qt::Key_9);
  time("drive", [&] {
    user.click("cloud_drive");
    for (int frame = 0; frame < last; ++frame) user.click("next_frame");
    user.export_file("Drive as One Cloud", user.folder / "drive.ply");
  });
  show_disparity();
  time("tune", [&] {
    user.press(QKeySequence("Ctrl+Shift+T"));
    user.run("sweep");
  });

  user.drop({boards});
  user.trigger("Calibrate…");
  time("calibrate", [&] { user.click("calibrate"); });
  return seconds;
}

}  // namespace
}  // namespace vergence::test

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: window-times SEQUENCE BOARDS\n";
    return 2;
  }
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  std::cout << vergence::test::time_window_features(argv[1], argv[2]) << '\n';
}
