#include "ui/window/export_dialog.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QGuiApplication>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

#include "app/core/failure.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/main_window.h"
#include "ui/window/save_commands.h"

namespace vergence {
namespace {

const QStringList kVideoFilters = {"MP4 video (*.mp4)", "AVI video (*.avi)"};

QSpinBox* make_export_box(const char* name, int least, int most, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setRange(least, most);
  box->setValue(value);
  box->setKeyboardTracking(false);
  return box;
}

/// What the window exported last.
struct ExportMemory {
  QString title;
  const View* view = nullptr;
  std::weak_ptr<const Source> input;
  ExportChoice choice;
};

class ExportDialog : public QDialog {
 public:
  ExportDialog(QWidget& window, Workbench& workbench, const std::vector<ExportEntry>& entries)
      : QDialog(&window), workbench_(workbench), entries_(entries) {
    const auto count = static_cast<int>(workbench.input().playhead().count());
    first_ = make_export_box("first", 1, count, 1);
    last_ = make_export_box("last", 1, count, count);
    setObjectName("export");
    setWindowTitle("Export");
    lay_out();
    for (const ExportEntry& entry : entries) {
      auto* item = new QListWidgetItem(entry.title, list_);
      if (!entry.obstacle().isEmpty())
        item->setForeground(palette().brush(QPalette::Disabled, QPalette::Text));
    }
    const auto last = window.property("last_export").value<ExportMemory>();
    list_->setCurrentRow(first_row(last));
    const bool is_same_input = last.input.lock() == workbench.input().frame()->input->source();
    if (last.choice.frames && is_same_input) {
      scope_->setCurrentIndex(1);
      first_->setValue(static_cast<int>(last.choice.frames->first) + 1);
      last_->setValue(static_cast<int>(last.choice.frames->second) + 1);
      last_->setMinimum(first_->value());
    }
    // The text is delayed, since it would only flash before a quick preview.
    patience_.setSingleShot(true);
    patience_.setInterval(300);
    connect(&patience_, &QTimer::timeout, this, [this] { preview_->setText("Computing the preview…"); });
    connect(width_, &QSpinBox::valueChanged, this, &ExportDialog::start_preview);
    connect(list_, &QListWidget::currentRowChanged, this, &ExportDialog::show_entry);
    connect(scope_, &QComboBox::currentIndexChanged, this, &ExportDialog::show_options);
    connect(first_, &QSpinBox::valueChanged, last_, &QSpinBox::setMinimum);
    connect(copy_, &QPushButton::clicked, this, &ExportDialog::copy_picture);
    show_entry();
    if (entry().title == last.title)
      format_->setCurrentIndex(std::max(0, format_->findData(last.choice.filter)));
  }

  ~ExportDialog() override { workbench_.export_preview().cancel(); }

  void remember() const {
    const ExportMemory memory{entry().title, workbench_.view_settings().view,
                              workbench_.input().frame()->input->source(), choice()};
    parent()->setProperty("last_export", QVariant::fromValue(memory));
  }

  const ExportEntry& entry() const { return entries_.at(list_->currentRow()); }
  bool can_export() const { return export_->isEnabled(); }

  ExportChoice choice() const {
    ExportChoice chosen{.target = {}, .filter = format_->currentData().toString(), .width = width_->value()};
    if (is_range()) chosen.frames.emplace(first_->value() - 1, last_->value() - 1);
    if (is_range() && !entry().joins_frames && !kVideoFilters.contains(chosen.filter))
      chosen.ending = (entry().suffix + "." + suffix_of(chosen.filter)).toStdString();
    return chosen;
  }

 private:
  static constexpr QSize kPreviewSize{520, 300};

  bool is_range() const { return scope_->isEnabled() && scope_->currentIndex() == 1; }

  /// The last export if the view is the same, or else what the view shows.
  int first_row(const ExportMemory& last) const {
    const View* view = workbench_.view_settings().view;
    const auto merit = [&](const ExportEntry& entry) {
      return !entry.obstacle().isEmpty()                      ? 0
             : entry.title == last.title && view == last.view ? 3
             : entry.view == view                             ? 2
                                                              : 1;
    };
    return static_cast<int>(std::ranges::max_element(entries_, {}, merit) - entries_.begin());
  }

  QString present_obstacle() const {
    return workbench_.frame_exporter().worker().is_busy() ? "Another export is under way."
                                                          : entry().obstacle();
  }

  bool has_chosen_width() const { return entry().usual_width > 0; }

  void show_size() {
    QSize size = map_size_;
    if (has_chosen_width() && !(is_range() && entry().joins_frames)) size = picture_.size();
    size_->setText(!size.isEmpty()      ? QString("%1×%2 px").arg(size.width()).arg(size.height())
                   : has_chosen_width() ? ""
                                        : "–");
  }

  void lay_out() {
    list_->setObjectName("export_kinds");
    list_->setAccessibleName("What to export");
    list_->setFixedWidth(fontMetrics().averageCharWidth() * 28);
    preview_->setFixedSize(kPreviewSize);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setWordWrap(true);
    preview_->setFrameShape(QFrame::StyledPanel);
    scope_->setObjectName("export_scope");
    scope_->setAccessibleName("Frames");
    scope_->addItems({"The one that is shown", "A range"});
    format_->setObjectName("export_format");
    width_->setSuffix(" px");
    auto* range = new QHBoxLayout;
    range->addWidget(scope_, 2);
    range->addWidget(first_, 1);
    range->addWidget(new QLabel("to"));
    range->addWidget(last_, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    copy_ = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
    copy_->setObjectName("copy_picture");
    export_ = buttons->addButton("Export…", QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout;
    form->addRow(preview_);
    form->addRow("Frames", range);
    form->addRow("F&ormat", format_);
    auto* extent = new QHBoxLayout;
    width_->setPrefix("width ");
    extent->addWidget(width_);
    extent->addWidget(size_, 1);
    size_->setMinimumHeight(width_->sizeHint().height());
    form->addRow("Size", extent);
    form->addRow(buttons);
    auto* both = new QHBoxLayout(this);
    both->addWidget(list_);
    both->addLayout(form);
    export_->setDefault(true);
  }

  void show_entry() {
    const QString obstacle = present_obstacle();
    width_->setEnabled(obstacle.isEmpty() && has_chosen_width());
    width_->setVisible(has_chosen_width());
    {
      const QSignalBlocker quiet(width_);
      width_->setValue(entry().usual_width);
    }
    scope_->setEnabled(obstacle.isEmpty() && entry().has_range && last_->maximum() > 1);
    format_->setEnabled(obstacle.isEmpty());
    map_size_ = obstacle.isEmpty() && entry().size ? entry().size() : QSize();
    start_preview();
    show_options();
  }

  /// A preview may need the matcher to run again, which can take many seconds.
  void start_preview() {
    workbench_.export_preview().cancel();
    show_picture({}, present_obstacle());
    if (!can_export()) return;
    patience_.start();
    const int width = has_chosen_width() ? width_->value() : preview_pixels().width();
    workbench_.export_preview().start(
        [this, width, draw = entry().preview()](const LatestJob::Ticket& ticket) {
          QImage picture;
          const std::string obstacle =
              failure_of([&] { picture = draw(width, [ticket] { return ticket.is_cancelled(); }); });
          ticket.deliver([=, this] { show_picture(picture, to_qt(obstacle)); });
          return Worker::Delivery();
        });
  }

  QSize preview_pixels() const { return preview_->contentsRect().size() * devicePixelRatioF(); }

  void show_picture(const QImage& picture, const QString& obstacle) {
    patience_.stop();
    picture_ = picture;
    if (picture.isNull()) {
      preview_->setText(obstacle);
    } else {
      QImage fitted = picture.scaled(preview_pixels(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
      fitted.setDevicePixelRatio(devicePixelRatioF());
      preview_->setPixmap(QPixmap::fromImage(fitted));
    }
    export_->setEnabled(obstacle.isEmpty());
    copy_->setEnabled(has_chosen_width() && !picture.isNull());
    show_size();
  }

  void show_options() {
    for (QSpinBox* box : {first_, last_}) box->setEnabled(is_range());
    const QString before = format_->currentText();
    format_->clear();
    for (const QString& filter :
         entry().filters + (is_range() && entry().has_video ? kVideoFilters : QStringList()))
      format_->addItem(filter.section(" (", 0, 0), filter);
    if (sender() == scope_) format_->setCurrentText(before);
    show_size();
  }

  void copy_picture() {
    QGuiApplication::clipboard()->setImage(picture_);
    emit workbench_.saved("Copied the picture.");
    reject();
  }

  Workbench& workbench_;
  const std::vector<ExportEntry>& entries_;
  QSize map_size_;
  QTimer patience_;
  QImage picture_;  ///< The preview. If its width is chosen, it is the very picture that is exported.
  QListWidget* list_ = new QListWidget;
  QLabel* preview_ = make_plain_label("export_preview");
  QComboBox* scope_ = new QComboBox;
  QSpinBox* first_;
  QSpinBox* last_;
  QComboBox* format_ = new QComboBox;
  QSpinBox* width_ = make_export_box("width", 16, 16384, 16);
  QLabel* size_ = make_plain_label("export_size");
  QPushButton* copy_ = nullptr;
  QPushButton* export_ = nullptr;
};

/// An input can finish opening behind a modal dialog, and must not be written under the name chosen for
/// another.
void bind_to_present_input(ExportEntry& entry, Workbench& workbench) {
  const auto subject = [&workbench] {
    return std::pair(workbench.input().frame()->input->source(), workbench.view_settings().view);
  };
  entry.obstacle = [subject, at_first = subject(), own = std::move(entry.obstacle)] {
    return subject() == at_first ? own() : "Another input has been opened meanwhile.";
  };
}

QString ask_for_frames_folder(QWidget& window, const QString& ending) {
  QString folder = ask_for_folder(window, "Export Frames Into", "save");
  if (folder.isEmpty() ||
      QDir(folder).entryList({"*" + ending, "*" + ending + ".json"}, QDir::Files).isEmpty())
    return folder;
  const QString question = "This folder already has " + ending +
                           " files. Replace those that are named like a frame, and their parameters?";
  return QMessageBox::question(&window, "Export", question) == QMessageBox::Yes ? folder : QString();
}

QString ask_for_target(QWidget& window, const ExportEntry& entry, const ExportChoice& choice) {
  if (!choice.ending.empty()) return ask_for_frames_folder(window, to_qt(choice.ending));
  return ask_where_to_save(window, "Export " + entry.title, entry.usual_name, {choice.filter});
}

}  // namespace

void ask_to_export(MainWindow& window, std::vector<ExportEntry> entries) {
  Workbench& workbench = window.workbench();
  // The frame in sight is the one that is meant.
  Playhead& playhead = workbench.input().playhead();
  if (const size_t in_sight = playhead.shown_position(); playhead.is_playing()) {
    playhead.set_playing(false);
    playhead.seek(in_sight);
  }
  for (ExportEntry& entry : entries) bind_to_present_input(entry, workbench);
  ExportDialog dialog(window, workbench, entries);
  if (dialog.exec() != QDialog::Accepted || !dialog.can_export()) return;
  const ExportEntry& entry = dialog.entry();
  const auto is_still_possible = [&] {
    const QString obstacle = entry.obstacle();
    if (!obstacle.isEmpty()) emit workbench.failed("Nothing was exported. " + obstacle);
    return obstacle.isEmpty();
  };
  if (!is_still_possible()) return;
  const FaultAnswer answer =
      workbench.is_matching() ? ask_about_fault(window, workbench) : FaultAnswer::NoFault;
  if (answer == FaultAnswer::Cancel) return;
  dialog.remember();
  ExportChoice choice = dialog.choice();
  choice.accepts_faults = answer == FaultAnswer::ExportAnyway;
  choice.target = to_path(ask_for_target(window, entry, choice));
  if (!choice.target.empty() && is_still_possible()) entry.run(choice);
}

}  // namespace vergence
