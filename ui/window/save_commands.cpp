#include "ui/window/save_commands.h"

#include <QMessageBox>
#include <QPushButton>
#include "app/jobs/safeguards.h"
#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {
namespace {

const QString kParameterFilter = "Parameters (*.json)";

}  // namespace

void ask_to_load_parameters(QWidget& window, Workbench& workbench) {
  const QString file = ask_for_file(window, "Load Parameters", kParameterFilter, "save");
  if (!file.isEmpty()) workbench.load_parameters(to_path(file));
}

void ask_to_save_parameters(QWidget& window, Workbench& workbench) {
  const QString file = ask_where_to_save(window, "Save Parameters", "parameters", {kParameterFilter});
  if (!file.isEmpty()) workbench.save_parameters(to_path(file));
}

FaultAnswer ask_about_fault(QWidget& window, Workbench& workbench) {
  const std::optional<Finding> fault = unsettled_fault(*workbench.shown_frame(), workbench.settings());
  if (!fault) return FaultAnswer::NoFault;
  QMessageBox box(QMessageBox::Warning, "Export", to_qt(fault->message), QMessageBox::Cancel, &window);
  box.setTextFormat(Qt::PlainText);
  box.setInformativeText("The map is most likely wrong.");
  const QPushButton* anyway = box.addButton("Export Anyway", QMessageBox::AcceptRole);
  box.setDefaultButton(QMessageBox::Cancel);
  box.exec();
  return box.clickedButton() == anyway ? FaultAnswer::ExportAnyway : FaultAnswer::Cancel;
}

}  // namespace vergence
