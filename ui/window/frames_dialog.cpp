#include "ui/window/frames_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

#include <QFile>
#include "app/params/parameter_file.h"
#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/save_commands.h"

namespace vergence {
namespace {

const QStringList kVideoFilters = {"MP4 (*.mp4)", "AVI (*.avi)"};

struct FramesPrompt {
  QString title;
  QString label;  ///< Of the one choice beside the range.
  QStringList items;
  int item = 0;
};

QSpinBox* make_frame_box(const char* name, int last, int value) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(QString(name) + " frame");
  box->setRange(0, last);
  box->setValue(value);
  box->setKeyboardTracking(false);
  return box;
}

/// Leaves the choice in `prompt.item`.
std::optional<FrameExport> ask_for_frames(QWidget& window, Playhead& playhead, FramesPrompt& prompt) {
  playhead.set_playing(false);
  const int end = static_cast<int>(playhead.count()) - 1;
  QDialog dialog(&window);
  dialog.setObjectName("frames");
  dialog.setWindowTitle(prompt.title);
  QSpinBox* first = make_frame_box("first", end, 0);
  QSpinBox* last = make_frame_box("last", end, end);
  QObject::connect(first, &QSpinBox::valueChanged, last, &QSpinBox::setMinimum);
  auto* range = new QHBoxLayout;
  range->setSpacing(8);
  range->addWidget(first, 1);
  range->addWidget(new QLabel("to"));
  range->addWidget(last, 1);
  auto* choice = new QComboBox;
  choice->addItems(prompt.items);
  choice->setCurrentIndex(prompt.item);
  choice->setMinimumWidth(dialog.fontMetrics().averageCharWidth() * 44);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Export…");
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

  auto* layout = new QFormLayout(&dialog);
  layout->setVerticalSpacing(10);
  layout->addRow("Frames", range);
  layout->addRow(prompt.label, choice);
  layout->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  prompt.item = choice->currentIndex();
  return FrameExport{static_cast<size_t>(first->value()), static_cast<size_t>(last->value()), {}, {}, {}};
}

bool may_replace(QWidget& window, const QString& question) {
  return QMessageBox::question(&window, "Export Frames", question) == QMessageBox::Yes;
}

bool may_write_into(QWidget& window, const FrameExport& job, const QString& folder) {
  const QString extension = to_qt(job.extension);
  return QDir(folder).entryList({"*" + extension, "*" + extension + ".json"}, QDir::Files).isEmpty() ||
         may_replace(window, "This folder already has " + extension +
                                 " files. Replace those that are named like a frame, and their parameters?");
}

/// A parameters.json with the same content is that of an earlier export, and nothing is lost with it.
bool may_write_parameters(QWidget& window, const FrameExport& job, Workbench& workbench) {
  const Path file = job.target / kSharedParametersName;
  const StereoPair& pair = *workbench.input().frame()->pair;
  QFile present(to_qt(file.string()));
  if (!present.exists() || workbench.settings().range_policy != RangePolicy::Fixed) return true;
  const std::string ours = encode_parameters(workbench.model().parameters(), pair.corrections, pair.camera);
  return (present.open(QFile::ReadOnly) && present.read(std::ssize(ours) + 1).toStdString() == ours) ||
         may_replace(window, "This folder already has another parameters.json. Replace it?");
}

}  // namespace

std::optional<FrameExport> ask_for_frame_files(QWidget& window, Playhead& playhead, const QString& title,
                                               const QStringList& filters, QString* chosen_filter) {
  FramesPrompt prompt{title, "F&ormat", {}};
  for (const QString& filter : filters) prompt.items << filter.section(" (", 0, 0);
  std::optional<FrameExport> job = ask_for_frames(window, playhead, prompt);
  if (!job) return std::nullopt;
  const QString folder = ask_for_folder(window, "Export Frames Into", "save");
  if (chosen_filter != nullptr) *chosen_filter = filters.at(prompt.item);
  job->target = to_path(folder);
  job->extension = "." + suffix_of(filters.at(prompt.item)).toStdString();
  return !folder.isEmpty() && may_write_into(window, *job, folder) ? job : std::nullopt;
}

std::optional<FrameExport> ask_for_video_file(QWidget& window, Playhead& playhead, const QString& title,
                                              const QString& name) {
  FramesPrompt prompt{title, "F&ormat", {"MP4", "AVI"}};
  std::optional<FrameExport> job = ask_for_frames(window, playhead, prompt);
  if (!job) return std::nullopt;
  job->target = to_path(ask_where_to_save(window, title, name, {kVideoFilters.at(prompt.item)}));
  return job->target.empty() ? std::nullopt : job;
}

void ask_to_export_frames(QWidget& window, Workbench& workbench) {
  const FaultAnswer answer = ask_about_fault(window, workbench);
  if (answer == FaultAnswer::Cancel) return;
  std::optional<FrameExport> job = ask_for_frame_files(window, workbench.input().playhead(), "Export Frames",
                                                       name_filters(exports::kDisparity.formats));
  if (!job || !may_write_parameters(window, *job, workbench)) return;
  job->accepts_faults = answer == FaultAnswer::ExportAnyway;
  workbench.export_frames(*job);
}

void ask_to_export_video(QWidget& window, Workbench& workbench, ViewList views) {
  const FaultAnswer answer = ask_about_fault(window, workbench);
  if (answer == FaultAnswer::Cancel) return;
  std::erase_if(views, [](const View* view) { return view->has_own_page; });
  FramesPrompt prompt{"Export Video", "&View", {}};
  for (const View* view : views) {
    if (view == workbench.view_settings().view) prompt.item = static_cast<int>(prompt.items.size());
    prompt.items << view->title;
  }
  std::optional<FrameExport> job = ask_for_frames(window, workbench.input().playhead(), prompt);
  if (!job) return;
  const View* view = views.at(prompt.item);
  job->target = to_path(ask_where_to_save(window, "Export Video", view->name, kVideoFilters));
  // The settings of what is shown carry the steady colour range.
  job->video = workbench.shown()->settings;
  job->video->view = view;
  job->accepts_faults = answer == FaultAnswer::ExportAnyway;
  if (!job->target.empty()) workbench.export_frames(*job);
}

}  // namespace vergence
