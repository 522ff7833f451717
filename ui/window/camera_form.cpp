#include "ui/window/camera_form.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QRadioButton>

#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {
namespace {

QDoubleSpinBox* make_camera_box(const char* name, const QString& title, int decimals) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setAccessibleName(title);
  box->setDecimals(decimals);
  box->setRange(0, 1e6);
  box->setSpecialValueText("–");
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  return box;
}

}  // namespace

CameraForm::CameraForm(InputModel& input)
    : QGroupBox("Calibration"),
      input_(input),
      from_data_set_(new QRadioButton("From the &data set")),
      from_files_(new QRadioButton("From &files")),
      typed_(new QRadioButton("&Typed in")),
      file_names_(make_plain_label()),
      focal_(make_camera_box("focal", "Focal length", 3)),
      baseline_(make_camera_box("baseline", "Baseline", 5)),
      unit_(new QComboBox),
      geometry_(new QLabel) {
  from_data_set_->setObjectName("from_data_set");
  typed_->setObjectName("typed");
  focal_->setSuffix(" px");
  unit_->setObjectName("baseline_unit");
  unit_->setAccessibleName("Baseline's unit");
  unit_->addItem("As stated");
  for (const LengthUnit& unit : kLengthUnits) unit_->addItem(unit.name, unit.metres);
  file_names_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  geometry_->setObjectName("geometry");
  geometry_->setWordWrap(true);
  lay_out();

  connect(from_data_set_, &QRadioButton::clicked, this, &CameraForm::apply);
  connect(typed_, &QRadioButton::clicked, this, &CameraForm::apply);
  connect(from_files_, &QRadioButton::clicked, this, [this] { files_.empty() ? choose_files() : apply(); });
  connect(focal_, &QDoubleSpinBox::valueChanged, this, &CameraForm::apply);
  connect(baseline_, &QDoubleSpinBox::valueChanged, this, &CameraForm::apply);
  connect(unit_, &QComboBox::activated, this, &CameraForm::apply);
  connect(&input, &InputModel::frame_changed, this, &CameraForm::show_geometry);
  connect(&input, &InputModel::opened, this, [this] { files_.clear(); });
}

void CameraForm::lay_out() {
  auto* choose = new QPushButton("Choose…");
  choose->setObjectName("choose_calibration");
  choose->setAutoDefault(false);
  connect(choose, &QPushButton::clicked, this, &CameraForm::choose_files);
  auto* grid = new QGridLayout(this);
  grid->addWidget(from_data_set_, 0, 0, 1, 3);
  grid->addWidget(from_files_, 1, 0);
  grid->addWidget(file_names_, 1, 1);
  grid->addWidget(choose, 1, 2);
  grid->addWidget(typed_, 2, 0, 1, 3);
  int row = 3;
  for (QWidget* field : std::array<QWidget*, 3>{focal_, baseline_, unit_}) {
    auto* label = new QLabel(field->accessibleName());
    label->setBuddy(field);
    label->setIndent(field == unit_ ? 0 : 22);
    grid->addWidget(label, row, 0);
    grid->addWidget(field, row++, 1, 1, 2);
  }
  grid->addWidget(geometry_, row, 0, 1, 3);
  grid->setColumnStretch(1, 1);
}

void CameraForm::enable_fields() {
  focal_->setEnabled(typed_->isChecked());
  baseline_->setEnabled(typed_->isChecked());
}

void CameraForm::choose_files() {
  QStringList files =
      ask_for_files(*window(), "Open Calibration: One File, or All Its Parts",
                    "Calibration (*.txt *.yml *.yaml *.xml *.conf *.json *.npz *.npy);;All files (*)");
  if (files.isEmpty()) return refresh();
  files.sort(Qt::CaseInsensitive);
  files_ = to_paths(files);
  from_files_->setChecked(true);
  apply();
}

void CameraForm::apply() {
  enable_fields();
  CameraOptions camera;
  if (unit_->currentIndex() > 0) camera.metres_per_unit = unit_->currentData().toDouble();
  if (from_files_->isChecked()) camera.calibration = files_;
  if (typed_->isChecked()) {
    if (focal_->value() == 0 || baseline_->value() == 0) return;
    camera.focal_px = focal_->value();
    camera.baseline = baseline_->value();
    if (const auto& frame = input_.frame()) {
      // A new baseline or unit does not vouch for a focal length that was typed for another size.
      const CameraOptions& before = frame->pair->camera;
      const bool is_kept = sender() != typed_ && before.focal_px == camera.focal_px;
      camera.typed_for = is_kept ? before.typed_for : frame->pair->size();
    }
  }
  input_.edit_options([&](InputOptions& options) { options.camera = camera; });
}

void CameraForm::refresh() {
  const CameraOptions& camera = input_.request().options.camera;
  (camera.focal_px ? typed_ : camera.calibration.empty() ? from_data_set_ : from_files_)->setChecked(true);
  if (!camera.calibration.empty()) files_ = camera.calibration;
  QStringList names;
  for (const Path& file : files_) names << to_qt(file.filename().string());
  file_names_->setText(names.join(", "));
  if (camera.focal_px) {
    const QSignalBlocker quiet_focal(focal_);
    const QSignalBlocker quiet_baseline(baseline_);
    focal_->setValue(*camera.focal_px);
    baseline_->setValue(camera.baseline.value_or(0));
  }
  unit_->setCurrentIndex(camera.metres_per_unit ? unit_->findData(*camera.metres_per_unit) : 0);
  enable_fields();
  show_geometry();
}

void CameraForm::show_geometry() {
  if (!input_.frame()) return;
  const std::optional<Geometry>& geometry = input_.frame()->pair->geometry;
  geometry_->setText(geometry ? QString("In use: focal length %1 px, baseline %2 m.")
                                    .arg(geometry->focal_px, 0, 'f', 1)
                                    .arg(geometry->baseline_m, 0, 'g', 5)
                     : input_.frame()->pair->unitless_baseline
                         ? "The baseline has no unit yet, so there are no metres."
                         : "None is in use, so there are no metres.");
}

}  // namespace vergence
