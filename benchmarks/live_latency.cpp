// live-latency SECONDS: feeds the window a 30 Hz stream of VGA pairs, and prints each minute how old the
// pairs are when they are shown, and how much memory is in use.
#include <fmt/format.h>
#include <unistd.h>

#include <QElapsedTimer>
#include <QStandardPaths>
#include <fstream>

#include "tests/support/camera_server.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {
namespace {

double resident_mebibytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / (1 << 20);
}

std::string spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  return fmt::format("median {:.0f}, 99th percentile {:.0f}, most {:.0f} ms", values.at(values.size() / 2),
                     values[values.size() * 99 / 100], values.back());
}

void measure_stream(int seconds) {
  WindowDriver user;
  user.assign({"range.count=64"});
  CameraServer camera;
  user.window.cameras().connect_to({{camera.address()}});

  // Each pair carries the low byte of its number in its first pixel.
  ImagePair views = shifted_noise({640, 480}, 20);
  std::array<double, 256> sent_ms{};
  QElapsedTimer clock;
  clock.start();
  const auto now_ms = [&clock] { return static_cast<double>(clock.nsecsElapsed()) / 1e6; };
  QTimer shutter;
  shutter.setTimerType(Qt::PreciseTimer);
  QObject::connect(&shutter, &QTimer::timeout, [&] {
    sent_ms[++views.left.data[0]] = now_ms();
    camera.send(views);
  });
  shutter.start(33);

  std::vector<double> beyond_matching;
  QObject::connect(&user.workbench, &Workbench::shown_changed, &shutter, [&] {
    const double age = now_ms() - sent_ms[user.result().pair->left.planes(0, 0) >> 8];
    if (clock.elapsed() > 2000) beyond_matching.push_back(age - user.result().total_ms);
  });
  for (int done = 0; done < seconds; done += 60) {
    QEventLoop loop;
    QTimer::singleShot(1000 * std::min(60, seconds - done), &loop, &QEventLoop::quit);
    loop.exec();
    fmt::print("{} pairs shown; age beyond the matching time: {}; {:.0f} MiB\n", beyond_matching.size(),
               spread_of(beyond_matching), resident_mebibytes());
    beyond_matching.clear();
  }
}

}  // namespace
}  // namespace vergence::test

// NOLINTNEXTLINE(bugprone-exception-escape): a benchmark that fails may end in any way.
int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  vergence::test::measure_stream(QApplication::arguments().value(1, "60").toInt());
}
