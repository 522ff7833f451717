#include "ui/features/calibrate/calibrate_dialog.h"

#include <QHeaderView>
#include <QMessageBox>
#include <QVBoxLayout>

#include "app/calibrate/poses.h"
#include "app/core/failure.h"
#include "app/io/files.h"
#include "ui/features/calibrate/board_pdf.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {

CalibrateDialog::CalibrateDialog(Workbench& workbench, QWidget& window)
    : QDialog(&window),
      model_(*new CalibrationModel(workbench, this)),
      guidance_(make_plain_label("calibration_guidance")),
      collect_(make_button("collect_poses", "C&ollect Poses",
                           [this] { model_.set_collecting(!model_.is_collecting()); })),
      start_(make_button(
          "calibrate", "&Calibrate",
          [this] { model_.activity().isEmpty() ? model_.calibrate(form_->lens()) : model_.cancel(); })),
      start_over_(make_button("start_over", "Start O&ver", [this] { model_.start_over(); })),
      save_(make_button("save_rig", "&Save As…", [this] { ask_to_save_rig(); })),
      save_for_ros_(make_button("save_for_ros", "Save for &ROS…", [this] { ask_to_save_for_ros(); })) {
  setWindowTitle("Calibrate");
  banner_->setObjectName("calibration_banner");
  guidance_->setWordWrap(true);
  guidance_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  guidance_->setAlignment(Qt::AlignTop);
  guidance_->setMinimumHeight(4 * fontMetrics().lineSpacing());
  pairs_->setObjectName("board_pairs");
  pairs_->setHeaderLabels({"Pair", "Error"});
  pairs_->setRootIsDecorated(false);
  pairs_->header()->setStretchLastSection(false);
  pairs_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  pairs_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  lay_out();

  model_.set_board(form_->board());
  connect(form_, &BoardForm::changed, this, [this] { model_.set_board(form_->board()); });
  connect(&model_, &CalibrationModel::boards_changed, this, &CalibrateDialog::list_pairs);
  connect(&model_, &CalibrationModel::changed, this, &CalibrateDialog::show_state);
  connect(&model_, &CalibrationModel::failed, banner_, &Banner::show_error);
  connect(&model_, &CalibrationModel::saved, banner_, &Banner::show_hint);
  connect(pairs_, &QTreeWidget::currentItemChanged, this, &CalibrateDialog::show_state);
  connect(&workbench.input(), &InputModel::frame_changed, this, &CalibrateDialog::show_state);
  show_state();
  resize(1000, 480);
}

QPushButton* CalibrateDialog::make_button(const QString& name, const QString& text,
                                          const std::function<void()>& run) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setAutoDefault(false);
  connect(button, &QPushButton::clicked, this, run);
  return button;
}

void CalibrateDialog::lay_out() {
  auto* side = new QVBoxLayout;
  side->addWidget(form_);
  side->addWidget(make_button("save_board", "Save Board as &PDF…", [this] { ask_to_save_board(); }));
  side->addWidget(pairs_, 1);
  pairs_->setFixedWidth(260);
  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {collect_, start_, start_over_}) buttons->addWidget(button);
  buttons->addStretch();
  for (QPushButton* button :
       {save_, save_for_ros_, make_button("close_calibration", "Close", [this] { hide(); })})
    buttons->addWidget(button);
  auto* main = new QVBoxLayout;
  main->addWidget(banner_);
  main->addWidget(picture_, 1);
  main->addWidget(guidance_);
  main->addLayout(buttons);
  auto* both = new QHBoxLayout(this);
  both->addLayout(side);
  both->addLayout(main, 1);
}

void CalibrateDialog::list_pairs() {
  banner_->hide();
  pairs_->clear();
  for (const BoardPair& pair : model_.boards().pairs) {
    QStringList verdict;
    if (pair.observation.empty()) verdict << "no board";
    if (std::isfinite(pair.error_px)) verdict << QString::number(pair.error_px, 'f', 2) + " px";
    if (!pair.observation.empty() && !pair.left_out.empty()) verdict << "left out";
    auto* row = new QTreeWidgetItem(pairs_, {to_qt(pair.name), verdict.join(", ")});
    for (int column = 0; column < 2 && !pair.left_out.empty(); ++column) {
      row->setToolTip(column, tooltip_of(to_qt("Left out: " + pair.left_out)));
      row->setForeground(column, palette().brush(QPalette::Disabled, QPalette::Text));
    }
  }
  pairs_->setCurrentItem(pairs_->topLevelItem(model_.is_collecting() ? pairs_->topLevelItemCount() - 1 : 0));
  picture_->show_coverage(model_.boards());
}

void CalibrateDialog::show_state() {
  const std::vector<BoardPair>& pairs = model_.boards().pairs;
  const auto row = static_cast<size_t>(pairs_->currentIndex().row());
  picture_->show_pair(model_.is_collecting() || row >= pairs.size() ? model_.in_sight() : pairs[row]);
  guidance_->setText(guidance());
  const bool is_working = !model_.activity().isEmpty();
  collect_->setVisible(model_.is_live());
  collect_->setEnabled(!is_working);
  collect_->setText(model_.is_collecting() ? "St&op Collecting" : "C&ollect Poses");
  start_->setText(is_working ? "Stop" : "&Calibrate");
  start_->setEnabled(!model_.is_live() || !pairs.empty());
  start_over_->setVisible(model_.is_live());
  start_over_->setEnabled(!pairs.empty());
  for (QPushButton* button : {save_, save_for_ros_}) button->setEnabled(model_.calibration().has_value());
}

QString CalibrateDialog::guidance() const {
  if (!model_.activity().isEmpty()) return model_.activity();
  const BoardPairs& boards = model_.boards();
  if (boards.pairs.empty() && !model_.is_collecting()) {
    return model_.is_live()
               ? "Describe the board, and press Collect Poses."
               : "Open pairs that show a board in many poses, describe the board, and press Calibrate.";
  }
  QStringList lines;
  if (const std::optional<RigCalibration>& calibration = model_.calibration()) {
    lines << to_qt(calibration->summary());
    if (calibration->views_are_swapped)
      lines.back() += " The cameras were swapped, and are now in their true order.";
    for (const Finding& notice : calibration->notices) {
      // The window has swapped the views already, and the list of pairs shows the lesser notices.
      if (notice.severity == Severity::Warning && notice.id != "cameras_swapped")
        lines << to_qt(notice.message);
    }
  }
  const QString enough =
      model_.calibration() ? "The calibration is in use." : "These will do, so press Calibrate.";
  lines << (boards.pairs.empty()
                ? ""
                : QString("The poses cover %1 % of the picture, which is tinted green. ")
                      .arg(qRound(100 * covered_share(boards.observations(), boards.image)))) +
               (model_.advice().isEmpty() ? enough : "Next: " + model_.advice());
  if (const BoardPair& pair = picture_->pair(); !pair.left_out.empty() && !model_.is_collecting())
    lines << to_qt("This pair is left out: " + pair.left_out + (pair.left_out.ends_with('.') ? "" : "."));
  return lines.join('\n');
}

void CalibrateDialog::ask_to_save_board() {
  const QString file = ask_where_to_save(*this, "Save Board", "board", {"PDF (*.pdf)"});
  if (file.isEmpty()) return;
  const std::string failure =
      failure_of([&] { write_file(to_path(file), encode_board_pdf(form_->board())); });
  if (!failure.empty()) return banner_->show_error(to_qt(failure));
  banner_->show_hint("Print it at 100 %, glue it to something flat, and measure its squares.");
}

void CalibrateDialog::ask_to_save_rig() {
  const QString file = ask_where_to_save(*this, "Save Calibration", "rig",
                                         {"YAML (*.yaml *.yml)", "XML (*.xml)", "JSON (*.json)"});
  if (!file.isEmpty()) model_.save({.file = to_path(file)});
}

void CalibrateDialog::ask_to_save_for_ros() {
  const Path folder = to_path(ask_for_folder(*this, "Folder for left.yaml and right.yaml", "save"));
  if (folder.empty()) return;
  if ((is_existing_file(folder / "left.yaml") || is_existing_file(folder / "right.yaml")) &&
      QMessageBox::question(this, "Save for ROS", "Replace the left.yaml and right.yaml that are there?") !=
          QMessageBox::Yes)
    return;
  model_.save({.ros_folder = folder});
}

void CalibrateDialog::hideEvent(QHideEvent* event) {
  model_.set_collecting(false);
  QDialog::hideEvent(event);
}

}  // namespace vergence
