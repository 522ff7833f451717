#include "ui/window/camera_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {

CameraDialog::CameraDialog(InputModel& input, QWidget& window)
    : QDialog(&window),
      input_(input),
      camera_(new CameraForm(input)),
      swap_(new QCheckBox("&Swap left and right")),
      vertical_(new QCheckBox("One camera is a&bove the other")),
      check_(new QCheckBox("Line up the rows and find black borders &automatically")),
      bayer_(new QComboBox),
      rectify_(new QComboBox),
      rectification_(make_plain_label("rectification")),
      shift_(new QDoubleSpinBox),
      undo_shift_(new QPushButton("Undo")) {
  setObjectName("camera");
  setWindowTitle("Camera");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  auto* layout = new QVBoxLayout(this);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  layout->addStrut(fontMetrics().averageCharWidth() * 62);
  layout->addWidget(camera_);
  layout->addWidget(make_corrections());
  layout->addWidget(buttons);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&input, &InputModel::opened, this, &CameraDialog::refresh);
  connect(&input, &InputModel::options_changed, this, &CameraDialog::refresh);
  connect(&input, &InputModel::frame_changed, this, &CameraDialog::show_frame_corrections);
}

QGroupBox* CameraDialog::make_corrections() {
  swap_->setObjectName("swap");
  vertical_->setObjectName("vertical");
  check_->setObjectName("check");
  check_->setToolTip("This is the input check, which also asks before a faulty pair is exported");
  bayer_->setObjectName("bayer");
  // In the order of Bayer.
  bayer_->addItems({"Automatic, to grey", "Off", "RGGB", "BGGR", "GRBG", "GBRG"});
  rectify_->setObjectName("rectify");
  // In the order of Rectify.
  rectify_->addItems({"Automatic", "With the calibration", "From feature matches", "Off"});
  rectification_->setWordWrap(true);
  shift_->setObjectName("shift");
  shift_->setAccessibleName("Vertical shift");
  shift_->setToolTip("Rows by which the right view moves down");
  shift_->setRange(-1000, 1000);
  shift_->setSingleStep(0.25);
  shift_->setSuffix(" px");
  shift_->setKeyboardTracking(false);
  undo_shift_->setObjectName("undo_shift");

  connect(swap_, &QCheckBox::clicked, &input_, &InputModel::swap_views);
  const auto correct = [this]<class Value>(Value Corrections::*field) {
    return [this, field](int value) {
      input_.edit_options(
          [&](InputOptions& options) { options.corrections.*field = static_cast<Value>(value); });
    };
  };
  connect(vertical_, &QCheckBox::clicked, this, correct(&Corrections::vertical));
  connect(check_, &QCheckBox::clicked, this, correct(&Corrections::check));
  connect(bayer_, &QComboBox::activated, this, correct(&Corrections::bayer));
  connect(rectify_, &QComboBox::activated, this, correct(&Corrections::rectify));
  connect(shift_, &QDoubleSpinBox::valueChanged, this, [this](double rows) {
    input_.edit_options([&](InputOptions& options) {
      options.corrections.shift = rows;
      options.corrections.shift_is_given = true;
    });
  });
  connect(undo_shift_, &QPushButton::clicked, this, [this] { shift_->setValue(0); });

  auto* shift_line = new QHBoxLayout;
  shift_line->addWidget(shift_, 1);
  shift_line->addWidget(undo_shift_);
  auto* group = new QGroupBox("Corrections");
  auto* form = new QFormLayout(group);
  form->addRow(swap_);
  form->addRow(vertical_);
  form->addRow(check_);
  form->addRow("Bayer &pattern", bayer_);
  form->addRow("&Rectify", rectify_);
  form->addRow(rectification_);
  form->addRow("Vertical shift", shift_line);
  return group;
}

void CameraDialog::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  // Return finishes a number, and must press no button.
  for (QPushButton* button : findChildren<QPushButton*>()) {
    button->setAutoDefault(false);
    button->setDefault(false);
  }
  refresh();
}

void CameraDialog::refresh() {
  const Corrections& corrections = input_.request().options.corrections;
  swap_->setChecked(corrections.swap);
  vertical_->setChecked(corrections.vertical);
  check_->setChecked(corrections.check);
  bayer_->setCurrentIndex(static_cast<int>(corrections.bayer));
  rectify_->setCurrentIndex(static_cast<int>(corrections.rectify));
  camera_->refresh();
  show_frame_corrections();
}

void CameraDialog::show_frame_corrections() {
  if (!input_.frame()) return;
  // The shift in use includes the one that the input check found.
  const double shift = input_.frame()->pair->corrections.shift;
  const QSignalBlocker quiet(shift_);
  shift_->setValue(shift);
  undo_shift_->setEnabled(shift != 0);
  const std::string& sentence = input_.frame()->rig->rectification;
  rectification_->setText(sentence.empty() ? "The views are taken as already rectified." : to_qt(sentence));
}

}  // namespace vergence
