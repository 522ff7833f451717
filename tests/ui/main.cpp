#include <QApplication>
#include <QLoggingCategory>
#include <QTemporaryDir>

#include "tests/support/suite.h"
#include "ui/window/theme.h"

int main(int argc, char** argv) {
  // No display is needed, and the user's own settings and autosaves are left alone.
  const QTemporaryDir home;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
  qputenv("XDG_DATA_HOME", home.path().toUtf8());
  qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
  QLoggingCategory::setFilterRules("default.warning=false");
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Vergence");
  vergence::set_theme(vergence::Theme::System);
  return vergence::test::run_suites(QApplication::arguments());
}
