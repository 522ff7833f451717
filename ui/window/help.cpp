#include "ui/window/help.h"

#include <QCoreApplication>
#include <QMessageBox>

namespace vergence {

void show_shortcuts(QWidget& window, const std::vector<Action>& table) {
  const auto line = [](const QString& key, const QString& what) {
    return "<tr><td align=right><b>" + key + "</b></td><td>&nbsp;&nbsp;" + what + "</td></tr>";
  };
  QString lines = line("Wheel", "Zoom about the pointer") + line("Drag, arrows", "Pan") +
                  line("Double click", "Fit") + line("Shift+drag", "Select a region to super-resolve");
  for (const Action& action : table) {
    if (action.keys.isEmpty()) continue;
    lines += line(action.keys.front().toString(QKeySequence::NativeText),
                  QString(action.text).remove('&').remove("…"));
  }
  QMessageBox(QMessageBox::NoIcon, "Keys and Mouse", "<table>" + lines + "</table>", QMessageBox::Close,
              &window)
      .exec();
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
