#pragma once

#include "tests/ui/window_driver.h"
#include "ui/compare/compare_pane.h"
#include "ui/project/recovery.h"

namespace vergence::test {

/// Also waits for snapshots, comparisons and project files.
class CompareDriver : public WindowDriver {
 public:
  using WindowDriver::WindowDriver;

  void finish() {
    const auto is_done = [this] { return workbench.is_idle() && !comparer.is_busy() && !project.is_busy(); };
    QVERIFY(QTest::qWaitFor(is_done, kPatience));
    QApplication::processEvents();
  }
  void hit(const QKeySequence& keys) {
    press(keys);
    finish();
  }
  void push(const QString& button) {
    click(button);
    finish();
  }
  void give(const std::vector<Path>& files) {
    drop(files);
    finish();
  }
  void choose_file(const QString& action, const Path& file) {
    trigger_with_file(action, file);
    finish();
  }
  void set(const QString& key, const QString& text) {
    type_value(key, text);
    finish();
  }

  /// The bytes of the file that this action exports.
  std::string exported(const QString& action, const std::string& name) {
    const Scratch out;
    choose_file(action, out / name);
    return read_file(out / name);
  }

  const ComparePicture& picture() const { return *comparer.shown(); }
  const std::vector<SharedSnapshot>& snapshots() { return comparer.snapshots().all(); }

  Comparer& comparer = *window.findChild<Comparer*>();
  ProjectModel& project = *window.findChild<ProjectModel*>();
  Recovery& recovery = *window.findChild<Recovery*>();
  ComparePane& compare_pane = *window.findChild<ComparePane*>();
};

}  // namespace vergence::test
