#include "ui/window/encoding_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {

std::optional<TruthFiles> ask_for_encoding(QWidget& window, const QString& title, TruthFiles files,
                                           DisparityFormat likely) {
  const bool needs_scale = likely == DisparityFormat::Scaled;
  QDialog dialog(&window);
  dialog.setObjectName("encoding");
  dialog.setWindowTitle(title);
  auto* layout = new QFormLayout(&dialog);
  layout->setVerticalSpacing(12);

  QLabel* question = make_plain_label();
  question->setWordWrap(true);
  question->setMinimumWidth(dialog.fontMetrics().averageCharWidth() * 56);
  question->setText(
      to_qt(in_quotes(files.disparity.filename())) +
      (needs_scale
           ? " holds disparities times a scale that is not in the file. Middlebury uses 16 for "
             "Tsukuba, 8 for Venus, and 4 for Teddy and Cones."
           : " is a colour picture, which holds disparities only if it is from the Sintel data set."));
  layout->addRow(question);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QDoubleSpinBox* scale = nullptr;
  if (needs_scale) {
    scale = new QDoubleSpinBox;
    scale->setDecimals(2);
    scale->setRange(0.01, 65536);
    scale->setValue(1);
    layout->addRow("&Divide by", scale);
    scale->setFocus();
    scale->selectAll();
  } else {
    buttons->button(QDialogButtonBox::Ok)->setText("Read as Sintel");
  }
  layout->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  files.encoding.format = likely;
  if (scale != nullptr) files.encoding.scale = scale->value();
  return files;
}

}  // namespace vergence
