#pragma once

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QTimer>
#include <opencv2/imgproc.hpp>
#include <random>

#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/synthetic/street.h"
#include "tests/ui/window_driver.h"
#include "ui/features/cloud/cloud_pane.h"
#include "ui/model/text.h"

namespace vergence::test {

/// Tiny inputs of every kind, good and bad, and a folder for what is saved.
struct MonkeyFiles {
  MonkeyFiles() {
    const Path street = folder / "street";
    write_street(street, {64, 32}, 5);
    write_file(street / "right/000003.png", "damaged");
    for (const char* name : {"clip", "empty", "out"}) std::filesystem::create_directory(folder / name);
    const cv::Mat scene = sample_crop().left;
    for (int frame = 0; frame < 4; ++frame)
      folder.write_image(cv::format("clip/%d.png", frame), scene(cv::Rect(90 + frame, 60, 28, 20)));
    pair = write_pair("colour", {scene(cv::Rect(80, 50, 56, 36)), scene(cv::Rect(84, 50, 56, 36))});
    const std::vector<Path> grey = write_pair("grey", shifted_noise({33, 21}, 3));
    const Path truth = folder.write("truth.pfm", encode_disparity("truth.pfm", cv::Mat1f(36, 56, 4.0F)));
    const Path damaged = folder.write("damaged.png", "no image");
    drops = {pair,
             {pair[0], pair[1], truth},
             grey,
             write_pair("dot", shifted_noise({1, 1}, 0)),
             {street},
             {street},
             {street / "left", street / "right"},
             {folder / "clip"},
             {truth},
             {street / "calib.txt"},
             {grey[0]},
             {pair[0], grey[1]},
             {pair[0], damaged},
             {folder / "empty"},
             {folder.write("damaged.json", "{")},
             {folder.write("damaged.vergence", "{")},
             {folder / "out/0.json"},
             {folder / "out/0.vergence"}};
  }

  std::vector<Path> write_pair(const std::string& name, const ImagePair& views) const {
    return {folder.write_image(name + "-left.png", views.left),
            folder.write_image(name + "-right.png", views.right)};
  }

  Scratch folder;
  std::vector<Path> pair;
  std::vector<std::vector<Path>> drops;
};

/// Uses a window at random, seldom waits for it, and answers every dialog.
class Monkey : public QObject {
 public:
  Monkey(WindowDriver& user, const MonkeyFiles& files, unsigned seed)
      : user_(user), files_(files), random_(seed) {
    QApplication::instance()->installEventFilter(this);
  }

  void act() {
    using Step = void (Monkey::*)();
    static constexpr std::array<std::pair<int, Step>, 9> kSteps = {{{20, &Monkey::move_slider},
                                                                    {7, &Monkey::drag_slider},
                                                                    {30, &Monkey::press_common_key},
                                                                    {9, &Monkey::use_menu},
                                                                    {7, &Monkey::drop_files},
                                                                    {8, &Monkey::click_button},
                                                                    {7, &Monkey::turn_menu_box},
                                                                    {2, &Monkey::step_number_box},
                                                                    {10, &Monkey::point_at_picture}}};
    int share = below(100);
    (this->*std::ranges::find_if(kSteps, [&](const auto& step) {
              return (share -= step.first) < 0;
            })->second)();
    pause();
  }

  /// Whether it has cancelled work since this was last asked, which may leave an earlier result on show.
  bool take_cancellation() { return std::exchange(has_cancelled_, false); }
  /// What it did since this was last asked.
  QString take_trail() { return std::exchange(trail_, {}).join(", "); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    auto* dialog = event->type() == QEvent::Show ? qobject_cast<QDialog*>(watched) : nullptr;
    // Work that finishes behind a dialog changes what the dialog is about.
    if (dialog != nullptr && dialog->isModal())
      QTimer::singleShot(one_in(2) ? 0 : below(20), dialog, [this, dialog] { answer(*dialog); });
    return false;
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  bool one_in(int count) { return below(count) == 0; }

  template <class Items>
  auto one_of(const Items& items) {
    return items[below(static_cast<int>(items.size()))];
  }

  /// Null if none is in sight.
  template <class Control>
  Control* some_control() {
    QList<Control*> controls = user_.window.findChildren<Control*>();
    controls.removeIf([](const Control* control) { return !control->isVisible() || !control->isEnabled(); });
    if (controls.isEmpty()) return nullptr;
    Control* control = one_of(controls);
    trail_ << QString(control->metaObject()->className()) + " " + control->objectName() +
                  control->accessibleName();
    return control;
  }

  void pause() {
    if (one_in(2)) return;
    QApplication::processEvents();
    if (one_in(4)) QTest::qWait(1);
  }

  void press(const QKeySequence& keys) {
    trail_ << keys.toString();
    has_cancelled_ = has_cancelled_ || keys == Qt::Key_Escape;
    if (!user_.window.isActiveWindow()) {
      user_.window.activateWindow();
      QApplication::processEvents();
    }
    user_.start_press(keys);
  }

  void press_common_key() {
    static const QList<QKeySequence> common = shortcuts(
        "1; 1; 2; 3; 4; 5; 6; 7; 8; 8; 9; 0; Ctrl+Z; Ctrl+Z; Ctrl+Z; Ctrl+Y; Ctrl+Y; Space; Space; .; "
        "Ctrl+Home; P; Shift+P; S; [; ]; V; Ctrl+1; Ctrl+2; Ctrl+4; Ctrl+R; Ctrl+E");
    press(one_in(60) ? QKeySequence(Qt::Key_Escape) : one_of(common));
  }

  void use_menu() {
    // The samples are too large, and a test has no business with the machine's cameras.
    static const QStringList avoided = {"", "Quit", "Motorcycle", "Street Sequence", "Connect to Cameras…"};
    QList<QAction*> actions = user_.window.findChildren<QAction*>();
    actions.removeIf(
        [](const QAction* each) { return !each->isEnabled() || avoided.contains(each->objectName()); });
    QAction* action = one_in(8) ? &user_.control<QAction>("Reset Parameters") : one_of(actions);
    trail_ << action->objectName();
    has_cancelled_ = has_cancelled_ || action->shortcut() == Qt::Key_Escape;
    action->trigger();
  }

  void move_slider() {
    constexpr std::array kKeys = {Qt::Key_Left, Qt::Key_Right, Qt::Key_PageUp, Qt::Key_PageDown,
                                  Qt::Key_Home};
    if (auto* slider = some_control<QSlider>()) QTest::keyClick(slider, one_of(kKeys));
  }

  void drag_slider() {
    auto* slider = some_control<QSlider>();
    if (slider == nullptr) return;
    user_.workbench.set_preview_rule({.above_ms = one_in(2) ? 0 : HUGE_VAL, .rest_ms = below(10)});
    SliderDrag drag(*slider);
    for (int moves = 1 + below(4); moves > 0; --moves) {
      drag.move_by(below(61) - 30);
      if (one_in(6)) press_common_key();
    }
  }

  void drop_files() {
    const std::vector<Path> files = one_of(files_.drops);
    trail_ << "drop " + to_qt(files.back().filename().string());
    user_.start_drop(files);
  }

  void click_button() {
    auto* button = some_control<QAbstractButton>();
    if (button == nullptr) return;
    has_cancelled_ = has_cancelled_ || button->text() == "Cancel";
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
  }

  void turn_menu_box() {
    auto* box = one_in(3) ? &user_.control<QComboBox>("presets") : some_control<QComboBox>();
    for (int turns = 1 + below(2); box != nullptr && turns > 0; --turns)
      QTest::keyClick(box, one_in(2) ? Qt::Key_Down : Qt::Key_Up);
  }

  void step_number_box() {
    if (auto* box = some_control<QAbstractSpinBox>())
      QTest::keyClick(box, one_in(2) ? Qt::Key_PageUp : Qt::Key_Down);
  }

  void point_at_picture() {
    QWidget* pane =
        one_in(8) ? user_.window.findChild<CloudPane*>() : static_cast<QWidget*>(some_control<ImagePane>());
    if (pane == nullptr || !pane->isVisible()) return;
    const auto some_place = [&] { return QPointF{1.0 * below(pane->width()), 1.0 * below(pane->height())}; };
    const QPointF place = some_place();
    WindowDriver::hover(*pane, place);
    if (one_in(8)) WindowDriver::wheel(*pane, place, below(5) - 2);
    constexpr std::array kModifiers = {Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier};
    if (one_in(2)) WindowDriver::drag(*pane, place, one_in(2) ? place : some_place(), one_of(kModifiers));
  }

  void answer(QDialog& dialog) {
    if (auto* box = qobject_cast<QMessageBox*>(&dialog)) return one_of(box->buttons())->click();
    if (one_in(8)) return dialog.reject();
    if (auto* kinds = dialog.findChild<QListWidget*>("export_kinds")) {
      kinds->setCurrentRow(below(kinds->count()));
      dialog.findChild<QComboBox*>("export_scope")->setCurrentIndex(below(2));
    }
    auto* chooser = qobject_cast<QFileDialog*>(&dialog);
    if (chooser == nullptr) return dialog.accept();
    const bool saves = chooser->acceptMode() == QFileDialog::AcceptSave;
    const Path path = saves                                            ? files_.folder / "out/0"
                      : chooser->windowTitle() == "Export Frames Into" ? files_.folder / "out"
                                                                       : one_of(files_.drops).back();
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(to_qt(path.string()));
    QTest::keyClick(name, Qt::Key_Return);
    if (dialog.isVisible()) dialog.reject();
  }

  WindowDriver& user_;
  const MonkeyFiles& files_;
  std::mt19937 random_;
  QStringList trail_;
  bool has_cancelled_ = false;
};

}  // namespace vergence::test
