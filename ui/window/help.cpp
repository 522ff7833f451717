#include "ui/window/help.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QVBoxLayout>

namespace vergence {

void show_shortcuts(QWidget& window, const std::vector<Action>& table) {
  QStringList cells;
  const auto add = [&cells](const QString& key, const QString& what) {
    cells << "<td align=right nowrap>&nbsp;&nbsp;&nbsp;&nbsp;<b>" + key.toHtmlEscaped() +
                 "</b></td><td nowrap>&nbsp;&nbsp;" + what + "</td>";
  };
  add("Wheel", "Zoom about the pointer");
  add("Drag, arrows", "Pan; in 3D, orbit");
  add("Shift+drag", "Outline a region; in 3D, pan");
  add("Click", "Probe a pixel; in 3D, measure");
  add("Ctrl+click", "Probe a pixel and pin it");
  add("Double click", "Fit");
  for (const Action& action : table) {
    if (action.keys.isEmpty()) continue;
    add(action.keys.front().toString(QKeySequence::NativeText), QString(action.text).remove('&').remove("…"));
  }
  // One column would be taller than a small screen.
  const qsizetype rows = (cells.size() + 1) / 2;
  QString lines;
  for (qsizetype row = 0; row < rows; ++row) lines += "<tr>" + cells[row] + cells.value(rows + row) + "</tr>";
  QDialog dialog(&window);  // A message box would wrap the lines.
  dialog.setWindowTitle("Keys and Mouse");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  auto* layout = new QVBoxLayout(&dialog);
  layout->addWidget(new QLabel("<table>" + lines + "</table>"));
  layout->addWidget(buttons);
  dialog.exec();
}

void show_about(QWidget& window) {
  QMessageBox::about(
      &window, "About Vergence",
      "<h3>Vergence " + QCoreApplication::applicationVersion() +
          "</h3><p>A workbench for stereo vision, under the MIT licence.</p>"
          "<p>The sample is Motorcycle, from the Middlebury 2014 data sets by Nesic, Westling, "
          "Wang, Kitajima, Krathwohl and Scharstein.</p>");
}

}  // namespace vergence
