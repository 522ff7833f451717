#include <QDockWidget>
#include <QTabBar>

#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

namespace vergence::test {

class ReachTest : public QObject {
  Q_OBJECT

 private slots:
  void no_two_actions_share_a_key() {
    WindowDriver user;
    QMap<QKeySequence, QString> owners;
    for (const QAction* action : user.window.findChildren<QAction*>()) {
      for (const QKeySequence& key : action->shortcuts()) {
        QVERIFY2(owners.value(key, action->text()) == action->text(),
                 qPrintable(key.toString() + ": " + owners.value(key) + " and " + action->text()));
        owners[key] = action->text();
      }
    }
    QVERIFY(owners.size() > 30);
  }

  void every_view_has_its_tab_in_sight_between_the_docks_of_a_small_screen() {
    WindowDriver user;
    user.window.resize(1366, 720);
    for (QDockWidget* dock : user.window.docks()) dock->show();
    user.settle();
    const auto& tabs = user.control<QTabBar>("views");
    QVERIFY(tabs.isVisible());
    for (int tab = 0; tab < tabs.count(); ++tab) QVERIFY(tabs.tabRect(tab).right() < tabs.width());
  }

  void no_view_widens_the_window_beside_a_dock() {
    for (const char* dock : {"P", "Ctrl+T"}) {
      WindowDriver user;
      const QSize size = user.window.size();
      user.drop({user.street(3)});
      for (const char* key : {dock, "S"}) user.press(QKeySequence(key));
      // Each follows the two widest views, whose minimum must not outlast them.
      for (const char* widest : {"0", "6"}) {
        for (const char view : std::string("1234567890")) {
          user.press(QKeySequence(widest));
          user.press(QKeySequence(QString(view)));
          QVERIFY2(user.window.size() == size, qPrintable(QString("%1, %2, %3").arg(dock, widest).arg(view)));
        }
      }
    }
  }

  void the_tools_and_the_compare_view_fit_a_small_screen_together() {
    WindowDriver user;
    const QSize size = user.window.size();
    for (const char* key : {"Ctrl+T", "P", "S", "0"}) user.press(QKeySequence(key));
    QCOMPARE(user.window.size(), size);
    QVERIFY(user.control<QDockWidget>("Probe").height() > size.height() / 2);
    QVERIFY(user.control<QWidget>("compare_pane").width() > size.width() / 3);
  }
};

VERGENCE_SUITE(ReachTest, "reach");

}  // namespace vergence::test

#include "reach_test.moc"
