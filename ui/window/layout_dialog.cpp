#include "ui/window/layout_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QVBoxLayout>

#include "ui/widgets/basic_widgets.h"
#include "ui/window/recent_inputs.h"

namespace vergence {
namespace {

QListWidget* make_pairing_list(const std::vector<LayoutQuestion::Choice>& choices) {
  constexpr QSize kLargestPreview(403, 110);
  auto* list = new QListWidget;
  list->setAccessibleName("Pairings");
  list->setSpacing(3);
  list->setWordWrap(true);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->setIconSize(kLargestPreview);
  for (const LayoutQuestion::Choice& choice : choices) {
    const QPixmap preview = QPixmap::fromImage(choice.preview);
    QIcon icon(preview);
    icon.addPixmap(preview, QIcon::Selected);  // Or the style would tint it.
    const QString count = QString(choice.options == kSingleView ? "%1 frame" : "%1 pair").arg(choice.frames) +
                          (choice.frames == 1 ? "" : "s");
    auto* item = new QListWidgetItem(icon, choice.label + "\n" + count, list);
    item->setSizeHint({0, preview.size().scaled(kLargestPreview, Qt::KeepAspectRatio).height() + 12});
  }
  int height = 2 * list->frameWidth();
  for (int row = 0; row < std::min(list->count(), 4); ++row)
    height += list->sizeHintForRow(row) + 2 * list->spacing();
  list->setMinimumSize(kLargestPreview.width() + 220, height);
  list->setCurrentRow(0);
  return list;
}

}  // namespace

void ask_for_layout(QWidget& window, const LayoutQuestion& question, InputModel& input) {
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("layout");
  dialog->setWindowTitle("Choose the Pairing");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QLabel* label = make_plain_label();
  label->setText("Which are the left and the right view of '" + input_title(question.request.paths) + "'?");
  label->setWordWrap(true);
  QListWidget* list = make_pairing_list(question.choices);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);

  auto* layout = new QVBoxLayout(dialog);
  layout->setSpacing(10);
  layout->addWidget(label);
  layout->addWidget(list, 1);
  layout->addWidget(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(list, &QListWidget::doubleClicked, dialog, &QDialog::accept);
  QObject::connect(dialog, &QDialog::accepted, &input, [question, list, &input] {
    OpenRequest request = question.request;
    request.source = question.choices.at(list->currentRow()).options;
    input.open(request);
  });
  dialog->open();
}

}  // namespace vergence
