#pragma once

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QSlider>
#include <QTest>
#include <QTimer>

#include "tests/support/scenes.h"
#include "ui/features/app_window.h"

namespace vergence::test {

/// Milliseconds to wait for what a busy machine may be slow to do.
inline constexpr int kPatience = 120'000;

/// The real window on a crop of the sample, with the events that a user's hands would make.
class WindowDriver {
 public:
  /// The range stays at its default unless a test asks for another policy.
  explicit WindowDriver(const DeviceOptions& options = {}, RangePolicy range_policy = RangePolicy::Fixed);

  /// Waits until nothing is left to do.
  void settle();
  /// As after a dialog or a menu, which takes the keyboard.
  void activate();

  void drop(const std::vector<Path>& files);
  void press(const QKeySequence& keys);
  /// The same two, without waiting for what follows.
  void start_drop(const std::vector<Path>& files);
  void start_press(const QKeySequence& keys);
  void trigger(const QString& action);
  /// Triggers the action, and answers its file dialog.
  void trigger_with_file(const QString& action, const Path& file);
  /// Answers the next file dialog that opens.
  void answer_file_dialog(const Path& file, const QString& filter = {});
  /// Answers the next question about a map's scale.
  void answer_scale_dialog(const QString& scale);
  /// Opens the Export dialog on that line of its list. `use` has to close it.
  void in_export_dialog(const QString& kind, const std::function<void(QDialog&)>& use);
  void wait_for_export_preview();
  /// What the dialog says in place of a preview, which is nothing if the export is possible.
  QString export_obstacle(const QString& kind);
  void export_file(const QString& kind, const Path& file, const QString& format = {});
  /// Exports frames, counted from 0, but does not wait for that.
  void start_export(const QString& kind, int first, int last, const QString& format, const Path& target);
  void click(const QString& button);
  /// Into the number box of this name, without waiting for what follows.
  void type(const QString& name, const QString& text);
  /// Into a parameter's number box.
  void type_value(const QString& key, const QString& text);
  /// Takes "KEY=VALUE" as one step to undo, without waiting for what follows.
  void assign(std::initializer_list<const char*> settings);
  static void wheel(QWidget& widget, QPointF position, int notches);
  static void hover(QWidget& widget, QPointF position);
  static void drag(QWidget& widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {});

  template <class Control>
  Control& control(const QString& name) {
    return *window.findChild<Control*>(name);
  }
  template <class Control>
  Control& control_of(const QString& key) {
    return *control<QWidget>(key).findChild<Control*>();
  }

  /// Calls `answer` with the next modal dialog of this class.
  template <class Dialog>
  void answer_next(const std::function<void(Dialog&)>& answer) {
    auto* watch = new QTimer(&window);
    QObject::connect(watch, &QTimer::timeout, watch, [watch, answer] {
      auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
      if (dialog == nullptr) return;
      watch->stop();
      answer(*dialog);
    });
    watch->start(0);
  }

  /// Writes a small street sequence, and gives its folder.
  Path street(int frames) const;
  /// The same with one frame over and over, which is quick to write.
  Path long_street(int frames) const;
  /// Writes 0.png, 1.png… of one camera that drifts, at 96×64, and gives their folder.
  Path clip(int frames) const;

  Playhead& playhead() { return workbench.input().playhead(); }
  QString label(const QString& name) { return control<QLabel>(name).text(); }
  QString banner() { return window.banner().text(); }
  const Parameters& parameters() { return workbench.model().parameters(); }
  const MatchResult& result() const { return *workbench.shown()->result; }
  const SuperresResult& superres() const { return *superres_model.shown()->result; }
  ImagePane& pane(size_t index) { return window.panes().pane(index); }

  Scratch folder;
  Path left = folder.write_image("left.png", sample_crop().left);
  Path right = folder.write_image("right.png", sample_crop().right);
  Workbench workbench;
  AppWindow window;
  SuperresModel& superres_model = *workbench.findChild<SuperresModel*>();
};

/// Holds a slider's handle with the mouse for as long as it lives.
class SliderDrag {
 public:
  explicit SliderDrag(QSlider& slider);
  SliderDrag(const SliderDrag&) = delete;
  SliderDrag& operator=(const SliderDrag&) = delete;
  ~SliderDrag();

  void move_by(int pixels);

 private:
  QSlider& slider_;
  QPoint position_;
};

}  // namespace vergence::test
