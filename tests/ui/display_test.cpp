#include <QAbstractSpinBox>
#include <QComboBox>
#include <QStatusBar>
#include <QToolButton>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

/// The bar above the picture, and how the window words things.
class DisplayTest : public QObject {
  Q_OBJECT

  /// Uses a control in a way that should show, and returns false for those whose effect needs more than that.
  static bool operate(QWidget& control) {
    if (auto* slider = qobject_cast<QSlider*>(&control)) {
      slider->setValue(slider->value() == slider->minimum() ? slider->maximum() : slider->minimum());
    } else if (auto* menu = qobject_cast<QComboBox*>(&control)) {
      QTest::keyClick(menu, menu->currentIndex() + 1 < menu->count() ? Qt::Key_Down : Qt::Key_Home);
    } else if (qobject_cast<QAbstractSpinBox*>(&control) != nullptr) {
      QTest::keyClick(&control, Qt::Key_PageUp);
    } else {
      // A lock shows only once the result changes, and a choice that is made already cannot be made again.
      auto* button = qobject_cast<QAbstractButton*>(&control);
      if (button == nullptr || button->objectName() == "lock_range" ||
          (button->isChecked() && button->inherits("QToolButton")))
        return false;
      button->click();
    }
    return true;
  }

 private slots:
  void every_control_in_sight_changes_the_picture() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.press(Qt::Key_S);
    user.assign({"sgm.p1=2", "sgm.p2=20"});
    auto& pages = user.control<QWidget>("pages");
    int tried = 0;
    for (const View* view : user.window.views()) {
      user.workbench.edit_view_settings(
          [view](ViewSettings& settings) { settings = {.view = view, .style = {}}; });
      user.settle();
      // From the last, which are those that the others may hide.
      QList<QWidget*> controls = user.control<QWidget>("display_bar").findChildren<QWidget*>();
      std::ranges::stable_sort(controls, std::greater(), [](const QWidget* control) {
        return control->objectName() != "cloud_coloring" && !control->objectName().startsWith("compare_");
      });
      for (QWidget* control : controls) {
        if (!control->isVisible() || !control->isEnabled()) continue;
        const QImage before = pages.grab().toImage();
        if (!operate(*control)) continue;
        user.settle();
        QVERIFY2(pages.grab().toImage() != before,
                 qPrintable(
                     QString("%1: %2 %3").arg(view->name, control->objectName(), control->accessibleName())));
        ++tried;
      }
    }
    QVERIFY(tried > 50);
  }

  void a_notice_leaves_the_readout_in_sight() {
    WindowDriver user;
    emit user.workbench.saved("Saved <b>.");
    QApplication::processEvents();
    QCOMPARE(user.label("toast"), "Saved <b>.");
    QVERIFY(user.control<QLabel>("toast").isVisible() && user.control<QLabel>("readout").isVisible());
  }

  void a_banner_offers_a_button_in_place_of_a_flag() {
    WindowDriver user;
    emit user.workbench.failed("A baseline of 9 m is unusual.", {{"baseline-unit"}});
    QCOMPARE(user.banner(), "A baseline of 9 m is unusual.");
    QApplication::processEvents();
    QTest::mouseClick(user.window.banner().findChild<QAbstractButton*>("Camera…"), Qt::LeftButton);
    QVERIFY(user.window.findChild<CameraDialog*>()->isVisible());
  }

  void picking_a_cost_brings_penalties_that_suit_it() {
    WindowDriver user;
    auto& type = user.control_of<QComboBox>("cost.type");
    QTest::keyClick(&type, Qt::Key_Down);
    QVERIFY(user.parameters() == preset_with_range("ad", user.parameters().range()));
    QTest::keyClick(&type, Qt::Key_Down);
    QCOMPARE(user.parameters().integer(keys::kCostCap),
             preset_with_range("ad-census", {0, 8}).integer(keys::kCostCap));
    QTest::keyClick(&type, Qt::Key_Home);
    QVERIFY(user.parameters() == preset_with_range("default", user.parameters().range()));
  }
};

VERGENCE_SUITE(DisplayTest, "display");

}  // namespace vergence::test

#include "display_test.moc"
