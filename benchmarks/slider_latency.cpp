// slider-latency LEFT RIGHT: drags P2 in the real window, and then orbits the 3D view. It prints how long
// each move takes to be painted.
#include <QApplication>
#include <QElapsedTimer>
#include <QSlider>
#include <QStandardPaths>
#include <iostream>

#include "tests/ui/window_driver.h"
#include "ui/features/cloud/cloud_pane.h"

namespace {

class PaintWatch : public QObject {
 public:
  bool has_painted = false;

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    has_painted = has_painted || event->type() == QEvent::Paint;
    return false;
  }
};

}  // namespace

int main(int argc, char** argv) {
  using namespace vergence::test;
  if (argc != 3) {
    std::cerr << "Usage: slider-latency LEFT RIGHT\n";
    return 2;
  }
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  WindowDriver user;
  user.drop({argv[1], argv[2]});
  if (user.result().pair->files.front() != argv[1]) {
    std::cerr << user.window.banner().text().toStdString() << '\n';
    return 1;
  }
  PaintWatch watch;
  user.pane(1).installEventFilter(&watch);

  constexpr int kMoves = 100;
  std::vector<double> to_paint;
  std::vector<double> stages;
  SliderDrag drag(user.control_of<QSlider>("sgm.p2"));
  for (int move = 0; move < kMoves; ++move) {
    QElapsedTimer timer;
    timer.start();
    drag.move_by(move % 2 == 0 ? -10 : 10);
    while (user.result().parameters != user.parameters())
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    for (watch.has_painted = false, user.pane(1).update(); !watch.has_painted;) QApplication::processEvents();
    to_paint.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    stages.push_back(user.result().total_ms);
    user.settle();
  }
  user.press(Qt::Key_9);
  auto& cloud = *user.window.findChild<vergence::CloudPane*>();
  QElapsedTimer orbiting;
  orbiting.start();
  for (int move = 0; move < kMoves; ++move) {
    const auto before = cloud.picture();
    WindowDriver::drag(cloud, {100, 100}, {move % 20 < 10 ? 110.0 : 90.0, 100});
    while (cloud.picture() == before) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    cloud.repaint();
  }
  const double orbit_ms = static_cast<double>(orbiting.elapsed()) / kMoves;

  std::ranges::sort(to_paint);
  std::ranges::sort(stages);
  std::cout << R"({"p95_ms": )" << to_paint[kMoves * 95 / 100] << R"(, "stages_ms": )" << stages[kMoves / 2]
            << R"(, "orbit_ms": )" << orbit_ms << "}\n";
}
