#include "ui/features/calibrate/calibrate_feature.h"

#include "ui/features/calibrate/calibrate_dialog.h"

namespace vergence {

void add_calibrating(MainWindow& window) {
  auto* dialog = new CalibrateDialog(window.workbench(), window);
  const auto reveal = [dialog] {
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
  };
  window.add_actions({{"&Tools", "Cal&ibrate…", shortcuts("Ctrl+B"), reveal}});
}

}  // namespace vergence
