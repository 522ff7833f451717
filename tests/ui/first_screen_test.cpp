#include <QDialog>
#include <QListWidget>
#include <QScrollArea>
#include <QScrollBar>
#include <QSpinBox>
#include <QTabBar>

#include "app/io/files.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/panels/parameter_row.h"

namespace vergence::test {

class FirstScreenTest : public QObject {
  Q_OBJECT

  static QStringList listed_keys(WindowDriver& user) {
    QStringList listed;
    for (const ParameterRow* row : user.window.findChildren<ParameterRow*>()) {
      if (row->isVisible()) listed << row->objectName();
    }
    return listed;
  }
  static QStringList visible_tabs(WindowDriver& user) {
    const auto& tabs = user.control<QTabBar>("views");
    QStringList titles;
    for (int index = 0; index < tabs.count(); ++index) {
      if (tabs.isTabVisible(index) && tabs.rect().contains(tabs.tabRect(index).center()))
        titles << tabs.tabText(index);
    }
    return titles;
  }

 private slots:
  void a_small_screen_has_few_tabs_and_controls() {
    WindowDriver user;
    user.window.resize(1366, 740);
    QCOMPARE(visible_tabs(user), (QStringList{"Depth", "Quality", "Stixels", "Input", "3D", "Compare"}));
    user.drop({user.street(2)});
    QCOMPARE(visible_tabs(user),
             (QStringList{"Depth", "Quality", "Error", "Stixels", "Input", "3D", "Compare"}));
    for (const char* quality : {"accurate", "neural", "fast"}) {
      user.click(quality);
      QVERIFY2(listed_keys(user).size() <= 9, quality);
      QVERIFY(!user.control<QScrollArea>("parameter_list").verticalScrollBar()->isVisible());
    }
    user.press(Qt::Key_6);
    QCOMPARE(listed_keys(user).filter("stixels.").size(), 3);
  }

  void the_rest_is_one_click_or_a_search_away() {
    WindowDriver user;
    QVERIFY(!listed_keys(user).contains("filter.median"));
    user.click("all_parameters");
    QVERIFY(listed_keys(user).contains("filter.median"));
    user.click("all_parameters");
    QTest::keyClicks(&user.control<QWidget>("parameter_search"), "sgm.paths");
    QCOMPARE(listed_keys(user), QStringList{"sgm.paths"});
  }

  void a_banner_moves_nothing() {
    WindowDriver user;
    const auto places = [&] {
      return QList{user.pane(1).mapTo(&user.window, QPoint()), user.pane(1).rect().bottomRight(),
                   user.control<QWidget>("ruler_tool").mapTo(&user.window, QPoint())};
    };
    const QList<QPoint> before = places();
    user.drop({user.folder.write("broken.json", "{")});
    VERIFY_CONTAINS(user.banner(), "broken.json");
    QCOMPARE(places(), before);
  }

  void what_was_tuned_for_one_input_does_not_leak_into_the_next() {
    WindowDriver user;
    user.drop({user.street(1)});
    user.type_value("sgm.p1", "25");
    Parameters tuned = user.parameters();
    tuned.set(keys::kSgmP2, 333);
    user.workbench.model().replace_by_tuned(tuned, "Auto-tune");
    user.drop({user.left, user.right});
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 140);
    QCOMPARE(user.result().parameters.integer(keys::kSgmP1), 25);
    user.click("Keep It");
    QCOMPARE(user.result().parameters.integer(keys::kSgmP2), 333);
  }

  void the_ruler_measures_on_the_picture() {
    WindowDriver user;
    // A wall at 200 px × 0.1 m / 10 px = 2 m, where a pixel is 10 mm wide.
    const ImagePair wall = shifted_noise({200, 100}, 10);
    user.drop({user.folder.write_image("wall_left.png", wall.left),
               user.folder.write_image("wall_right.png", wall.right)});
    user.workbench.input().edit_options(
        [](InputOptions& options) { options.camera = {.focal_px = 200, .baseline = 0.1}; });
    user.settle();
    user.press(Qt::Key_D);
    ImagePane& pane = user.pane(1);
    WindowDriver::drag(pane, pane.image_transform().map(QPointF(80.5, 50.5)),
                       pane.image_transform().map(QPointF(130.5, 50.5)));
    user.settle();
    VERIFY_CONTAINS(user.window.panes().viewport().ruler().value().reading,
                    QRegularExpression("^(49[5-9]|50[0-5]) ± [12][0-9] mm$"));
    QVERIFY(user.control<QWidget>("depth_profile").isVisible());
  }

  void export_starts_from_the_view_and_then_remembers() {
    WindowDriver user;
    user.drop({user.street(3)});
    const auto first_offer = [&] {
      QString offer;
      user.answer_next<QDialog>([&](QDialog& dialog) {
        offer = dialog.findChild<QListWidget*>("export_kinds")->currentItem()->text() + ", " +
                dialog.findChild<QLabel*>("export_size")->text();
        if (dialog.findChild<QSpinBox*>("last")->isEnabled())
          offer += ", to " + dialog.findChild<QSpinBox*>("last")->text();
        dialog.reject();
      });
      user.trigger("Export…");
      user.activate();
      return offer;
    };
    user.press(Qt::Key_2);
    QCOMPARE(first_offer(), "Outlier Map, 320×120 px");
    const Scratch out;
    user.start_export("Depth", 0, 1, {}, out / "");
    user.settle();
    user.activate();
    QCOMPARE(first_offer(), "Depth, 320×120 px, to 2");
    // No view has asked for stixels.
    user.export_file("Stixels", out / "stixels.json");
    VERIFY_CONTAINS(read_file(out / "stixels.json").c_str(), "distance_m");
  }
};

VERGENCE_SUITE(FirstScreenTest, "first_screen");

}  // namespace vergence::test

#include "first_screen_test.moc"
