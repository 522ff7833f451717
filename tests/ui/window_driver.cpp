#include "tests/ui/window_driver.h"

#include <QApplication>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QStyleOptionSlider>
#include <QTimer>

#include "ui/model/text.h"

namespace vergence::test {

WindowDriver::WindowDriver(const DeviceOptions& options) : workbench(options, {}), window(workbench) {
  window.show();
  window.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&window));
  drop({right, left});
}

void WindowDriver::settle() {
  QVERIFY(QTest::qWaitFor([this] { return !workbench.is_busy(); }, 120'000));
  QApplication::processEvents();
}

void WindowDriver::drop(const std::vector<Path>& files) {
  QList<QUrl> urls;
  for (const Path& file : files) urls << QUrl::fromLocalFile(to_qt(file.string()));
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QVERIFY(enter.isAccepted());
  QDropEvent release({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &release);
  settle();
}

void WindowDriver::press(const QKeySequence& keys) {
  pane(0).setFocus();
  QTest::keySequence(&pane(0), keys);
  settle();
}

void WindowDriver::trigger(const QString& action) {
  control<QAction>(action).trigger();
  settle();
}

void WindowDriver::trigger_with_file(const QString& action, const Path& file) {
  QTimer::singleShot(0, &window, [this, file] {
    auto* name = window.findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(to_qt(file.string()));
    QTest::keyClick(name, Qt::Key_Return);
  });
  trigger(action);
  window.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&window));
}

void WindowDriver::type_value(const QString& key, const QString& text) {
  auto& box = control_of<QDoubleSpinBox>(key);
  box.selectAll();
  QTest::keyClicks(&box, text);
  QTest::keyClick(&box, Qt::Key_Return);
  settle();
}

void WindowDriver::wheel(QWidget& widget, QPointF position, int notches) {
  QWheelEvent event(position, widget.mapToGlobal(position), {},
                    {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

void WindowDriver::hover(QWidget& widget, QPointF position) {
  QMouseEvent event(QEvent::MouseMove, position, widget.mapToGlobal(position), Qt::NoButton, {}, {});
  QApplication::sendEvent(&widget, &event);
}

SliderDrag::SliderDrag(QSlider& slider) : slider_(slider) {
  QStyleOptionSlider option;
  option.initFrom(&slider);
  option.minimum = slider.minimum();
  option.maximum = slider.maximum();
  option.sliderPosition = slider.value();
  position_ = slider.style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle).center();
  QTest::mousePress(&slider, Qt::LeftButton, {}, position_);
}

SliderDrag::~SliderDrag() {
  QTest::mouseRelease(&slider_, Qt::LeftButton, {}, position_);
}

void SliderDrag::move_by(int pixels) {
  position_.rx() += pixels;
  QMouseEvent event(QEvent::MouseMove, position_, slider_.mapToGlobal(position_), Qt::NoButton,
                    Qt::LeftButton, {});
  QApplication::sendEvent(&slider_, &event);
  QApplication::processEvents();
}

}  // namespace vergence::test
