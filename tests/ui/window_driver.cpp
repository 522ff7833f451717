#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QSpinBox>
#include <QStackedWidget>
#include <QStyleOptionSlider>
#include <opencv2/imgproc.hpp>

#include "app/io/image_file.h"
#include "app/synthetic/street.h"
#include "ui/model/text.h"

namespace vergence::test {
namespace {

void type_into(QAbstractSpinBox& box, const QString& text) {
  box.selectAll();
  QTest::keyClicks(&box, text);
  QTest::keyClick(&box, Qt::Key_Return);
}

}  // namespace

WindowDriver::WindowDriver(const DeviceOptions& options, RangePolicy range_policy)
    : workbench(options, {}, range_policy), window(workbench) {
  workbench.set_preview_rule({.above_ms = HUGE_VAL});  // Else a slow machine would change what tests see.
  window.show();
  activate();
  drop({right, left});
}

void WindowDriver::settle() {
  QVERIFY(QTest::qWaitFor([this] { return workbench.is_idle() || playhead().is_playing(); }, kPatience));
  QApplication::processEvents();
}

void WindowDriver::activate() {
  window.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&window));
}

void WindowDriver::drop(const std::vector<Path>& files) {
  start_drop(files);
  settle();
}

void WindowDriver::start_drop(const std::vector<Path>& files) {
  QList<QUrl> urls;
  for (const Path& file : files) urls << QUrl::fromLocalFile(to_qt(file.string()));
  QMimeData data;
  data.setUrls(urls);
  // Qt 6.12 wants a QPointF, which Qt 6.4 does not take.
  QT_WARNING_PUSH
  QT_WARNING_DISABLE_DEPRECATED
  QDragEnterEvent enter(QPoint{200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QT_WARNING_POP
  QApplication::sendEvent(&window, &enter);
  QVERIFY(enter.isAccepted());
  QDropEvent release({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &release);
}

void WindowDriver::press(const QKeySequence& keys) {
  start_press(keys);
  settle();
}

void WindowDriver::start_press(const QKeySequence& keys) {
  QWidget* page = window.findChild<QStackedWidget*>("pages")->currentWidget();
  page->setFocus();
  QTest::keySequence(page->focusProxy() != nullptr ? page->focusProxy() : page, keys);
}

void WindowDriver::trigger(const QString& action) {
  control<QAction>(action).trigger();
  settle();
}

void WindowDriver::answer_file_dialog(const Path& file, const QString& filter) {
  answer_next<QFileDialog>([file, filter](QFileDialog& dialog) {
    if (!filter.isEmpty()) dialog.selectNameFilter(filter);
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(to_qt(file.string()));
    QTest::keyClick(name, Qt::Key_Return);
  });
}

void WindowDriver::answer_scale_dialog(const QString& scale) {
  answer_next<QDialog>([this, scale](QDialog& dialog) {
    if (dialog.objectName() != "encoding") return answer_scale_dialog(scale);
    type_into(*dialog.findChild<QAbstractSpinBox*>(), scale);
  });
}

void WindowDriver::wait_for_export_preview() {
  QVERIFY(QTest::qWaitFor([this] { return !workbench.export_preview().worker().is_busy(); }, kPatience));
}

void WindowDriver::in_export_dialog(const QString& kind, const std::function<void(QDialog&)>& use) {
  answer_next<QDialog>([=, this](QDialog& dialog) {
    auto& kinds = *dialog.findChild<QListWidget*>();
    kinds.setCurrentItem(kinds.findItems(kind, Qt::MatchExactly).at(0));
    wait_for_export_preview();
    use(dialog);
  });
  control<QAction>("Export…").trigger();
}

QString WindowDriver::export_obstacle(const QString& kind) {
  QString obstacle;
  in_export_dialog(kind, [&](QDialog& dialog) {
    obstacle = dialog.findChild<QLabel*>("export_preview")->text();
    dialog.reject();
  });
  activate();
  return obstacle;
}

void WindowDriver::export_file(const QString& kind, const Path& file, const QString& format) {
  in_export_dialog(kind, [&](QDialog& dialog) {
    dialog.findChild<QComboBox*>("export_scope")->setCurrentIndex(0);
    dialog.findChild<QComboBox*>("export_format")->setCurrentText(format);
    answer_file_dialog(file);
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
  settle();
  activate();
}

void WindowDriver::start_export(const QString& kind, int first, int last, const QString& format,
                                const Path& target) {
  in_export_dialog(kind, [&](QDialog& dialog) {
    dialog.findChild<QComboBox*>("export_scope")->setCurrentIndex(1);
    dialog.findChild<QSpinBox*>("first")->setValue(first + 1);
    dialog.findChild<QSpinBox*>("last")->setValue(last + 1);
    dialog.findChild<QComboBox*>("export_format")->setCurrentText(format);
    answer_file_dialog(target);
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
}

void WindowDriver::click(const QString& button) {
  auto* found = window.findChild<QAbstractButton*>(button);
  QVERIFY2(found != nullptr && found->isVisible(), qPrintable(button));
  // Near its start, where a radio button has its dot.
  QTest::mouseClick(found, Qt::LeftButton, {}, {8, found->height() / 2});
  settle();
}

Path WindowDriver::street(int frames) const {
  write_street(folder / "street", {320, 120}, frames);
  return folder / "street";
}

Path WindowDriver::long_street(int frames) const {
  Path path = street(1);
  for (int frame = 1; frame < frames; ++frame) {
    for (const char* view : {"left", "right"})
      std::filesystem::create_hard_link(path / view / "000000.png",
                                        path / view / cv::format("%06d.png", frame));
  }
  return path;
}

Path WindowDriver::clip(int frames) const {
  std::filesystem::create_directory(folder / "clip");
  const cv::Mat scene = read_image(kSampleFolder / "im0.png");
  for (int index = 0; index < frames; ++index) {
    cv::Mat frame;
    cv::resize(scene(cv::Rect(250 + index, 150 + index / 2, 192, 128)), frame, {96, 64}, 0, 0,
               cv::INTER_AREA);
    folder.write_image("clip/" + std::to_string(index) + ".png", frame);
  }
  return folder / "clip";
}

void WindowDriver::trigger_with_file(const QString& action, const Path& file) {
  answer_file_dialog(file);
  trigger(action);
  activate();
}

void WindowDriver::type(const QString& name, const QString& text) {
  type_into(control<QAbstractSpinBox>(name), text);
}

void WindowDriver::type_value(const QString& key, const QString& text) {
  type_into(control_of<QAbstractSpinBox>(key), text);
  settle();
}

void WindowDriver::assign(std::initializer_list<const char*> settings) {
  Parameters edited = parameters();
  for (const char* setting : settings) edited.assign(setting);
  workbench.model().replace(edited, "Assign");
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

void WindowDriver::drag(QWidget& widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
  const QPointF origin = widget.mapToGlobal(QPointF());  // The widget may follow the pointer.
  const auto send = [&](QEvent::Type type, QPointF place, Qt::MouseButton button, Qt::MouseButtons held) {
    QMouseEvent event(type, widget.mapFromGlobal(origin + place), origin + place, button, held, modifiers);
    QApplication::sendEvent(&widget, &event);
  };
  send(QEvent::MouseButtonPress, from, Qt::LeftButton, Qt::LeftButton);
  send(QEvent::MouseMove, to, Qt::NoButton, Qt::LeftButton);
  send(QEvent::MouseButtonRelease, to, Qt::LeftButton, Qt::NoButton);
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
