#include "ui/features/calibrate/board_form.h"

#include <QFormLayout>
#include <QLabel>
#include <QSettings>

#include "ui/model/text.h"

namespace vergence {

BoardForm::BoardForm() : size_label_(new QLabel) {
  const QSettings settings;
  const auto restore = [&settings](auto* box, const QString& name, double least, double most, double usual) {
    box->setObjectName("board_" + name);
    box->setAccessibleName(name);
    box->setKeyboardTracking(false);
    box->setRange(least, most);
    box->setValue(settings.value("board/" + name, usual).toDouble());
  };
  const Board usual;
  restore(columns_, "columns", 3, 100, usual.size.width);
  restore(rows_, "rows", 3, 100, usual.size.height);
  restore(square_, "square", 0.1, 999, 1000 * usual.square_m);
  restore(marker_, "marker", 0.1, 999, 750 * usual.square_m);
  for (QDoubleSpinBox* length : {square_, marker_}) length->setSuffix(" mm");
  square_->setToolTip(
      "Measure it on the print, over many squares. Every distance is as exact as this length.");
  kind_->setObjectName("board_kind");
  kind_->addItems({"Chessboard", "ChArUco"});
  kind_->setCurrentIndex(settings.value("board/is_charuco").toInt());
  lens_->setObjectName("lens_model");
  lens_->addItem("automatic");
  for (const std::string_view name : kLensKindNames) lens_->addItem(to_qt(name));

  auto* size = new QHBoxLayout;
  size->addWidget(columns_, 1);
  size->addWidget(new QLabel("×"));
  size->addWidget(rows_, 1);
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow("&Board", kind_);
  form->addRow(size_label_, size);
  form->addRow("S&quare", square_);
  form->addRow("&Marker", marker_);
  form->addRow("&Lens", lens_);

  connect(kind_, &QComboBox::currentIndexChanged, this, &BoardForm::follow_edit);
  for (QSpinBox* count : {columns_, rows_})
    connect(count, &QSpinBox::valueChanged, this, &BoardForm::follow_edit);
  for (QDoubleSpinBox* length : {square_, marker_})
    connect(length, &QDoubleSpinBox::valueChanged, this, &BoardForm::follow_edit);
  follow_edit();
}

Board BoardForm::board() const {
  return {{columns_->value(), rows_->value()},
          square_->value() / 1000,
          kind_->currentIndex() == 1 ? marker_->value() / 1000 : 0};
}

std::optional<LensKind> BoardForm::lens() const {
  return lens_->currentIndex() == 0 ? std::nullopt
                                    : std::optional(static_cast<LensKind>(lens_->currentIndex() - 1));
}

void BoardForm::follow_edit() {
  size_label_->setText(board().is_charuco() ? "Squares" : "Inner corners");
  marker_->setEnabled(board().is_charuco());
  QSettings settings;
  settings.setValue("board/is_charuco", kind_->currentIndex());
  for (const QAbstractSpinBox* box : findChildren<QAbstractSpinBox*>())
    settings.setValue("board/" + box->accessibleName(), box->property("value"));
  emit changed();
}

}  // namespace vergence
