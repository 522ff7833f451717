#pragma once

#include <QAbstractItemView>
#include <QComboBox>

#include "tests/ui/window_driver.h"
#include "ui/features/tune/tool_page.h"

namespace vergence::test {

/// A user of the Tuning dock.
class ToolDriver : public WindowDriver {
 public:
  using WindowDriver::WindowDriver;

  DeviceJob& job(const QString& tool) { return control<ToolPage>(tool).job(); }

  void finish(const QString& tool) {
    QVERIFY(QTest::qWaitFor([&] { return !job(tool).is_running(); }, kPatience));
    settle();
  }

  /// Returns before anything is heard of the job.
  void press_button(const QString& tool) {
    QTest::mouseClick(&control<QWidget>(tool + "_start"), Qt::LeftButton);
  }

  void run(const QString& tool) {
    press_button(tool);
    finish(tool);
  }

  /// Nothing if it is hidden.
  QString note(const QString& name) {
    return control<QLabel>(name).isVisible() ? control<QLabel>(name).text() : "";
  }

  void choose(const QString& name, const QString& entry) {
    auto& menu = control<QComboBox>(name);
    const int row = menu.findText(entry);
    QVERIFY2(row >= 0, qPrintable(entry));
    menu.showPopup();
    menu.view()->setCurrentIndex(menu.model()->index(row, 0));
    QTest::keyClick(menu.view(), Qt::Key_Return);
    activate();
  }

  const Scores& scores() { return workbench.shown()->evaluation->scores.headline(); }
  int undo_steps() { return workbench.model().history().index(); }
};

}  // namespace vergence::test
