#include <QAbstractButton>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QTextDocument>
#include <QTimer>
#include <QTreeWidget>
#include <QWindow>

#include "app/io/disparity_file.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "ui/features/tune/tool_page.h"
#include "ui/model/text.h"

namespace vergence::test {

class OddNamesTest : public QObject {
  Q_OBJECT

  /// Its middle survives any mangling, and so tells where the name is shown. The underscore keeps
  /// the random letters of a temporary folder from spelling it.
  static inline const QString kName = "<b>&lt;&%1Q_z'[*]";
  static inline const QString kMiddle = "Q_z";

  static QString as_shown(const QString& text, Qt::TextFormat format = Qt::AutoText) {
    if (format == Qt::PlainText || (format == Qt::AutoText && !Qt::mightBeRichText(text))) return text;
    QTextDocument document;
    document.setHtml(text);
    return document.toPlainText();
  }

  static QString as_in_menu(QString text) { return text.replace(QRegularExpression("&(.)"), "\\1"); }

  static QStringList texts_of(const QWidget& widget) {
    QStringList texts = {as_shown(widget.toolTip())};
    if (const auto* label = qobject_cast<const QLabel*>(&widget))
      texts << as_shown(label->text(), label->textFormat());
    if (const auto* button = qobject_cast<const QAbstractButton*>(&widget))
      texts << as_in_menu(button->text());
    for (const QAction* action : widget.actions()) texts << as_in_menu(action->text());
    if (widget.windowHandle() != nullptr) texts << widget.windowHandle()->title();
    if (const auto* tree = qobject_cast<const QTreeWidget*>(&widget)) {
      for (int row = 0; row < tree->topLevelItemCount(); ++row) {
        for (int column = 0; column < tree->columnCount(); ++column)
          texts << tree->topLevelItem(row)->text(column)
                << as_shown(tree->topLevelItem(row)->toolTip(column));
      }
    }
    return texts;
  }

  /// Wherever the name shows, it must be whole, and these are some of the places: by object name or class.
  static void check_name_in(const QWidget& window, const QStringList& places) {
    QStringList found;
    QList<const QWidget*> widgets = window.findChildren<const QWidget*>();
    widgets << &window;
    for (const QWidget* widget : widgets) {
      for (const QString& text : texts_of(*widget).filter(kMiddle)) {
        QVERIFY2(text.count(kName) == text.count(kMiddle), qPrintable(widget->objectName() + ": " + text));
        for (const QObject* place = widget; place != nullptr; place = place->parent())
          found << place->objectName() << place->metaObject()->className();
      }
    }
    for (const QString& place : places) QVERIFY2(found.contains(place), qPrintable(place));
  }

  /// Holds the next dialog of this class to the same rule, and cancels it.
  template <class Dialog>
  static void check_next_dialog(WindowDriver& user, int& checked) {
    user.answer_next<Dialog>([&checked](Dialog& dialog) {
      check_name_in(dialog, {dialog.metaObject()->className()});
      ++checked;
      QTest::keyClick(&dialog, Qt::Key_Escape);
    });
  }

 private slots:
  void a_name_stays_text_in_labels_tooltips_tables_menus_and_the_title() {
    CompareDriver user;
    const std::string name = kName.toStdString();
    const Path street = user.folder / name;
    std::filesystem::rename(user.street(3), street);
    for (const std::string part : {"left/%.png", "right/%.png", "truth/%.pfm"}) {
      for (const QString& frame : QStringList{"0", "1", "2"})
        std::filesystem::rename(street / to_path(to_qt(part).replace('%', "00000" + frame)),
                                street / to_path(to_qt(part).replace('%', kName + frame)));
    }
    write_file(street / "left" / (name + "2.png"), "damaged");
    std::filesystem::copy(street / "calib.txt", user.folder / (name + ".txt"));
    user.drop({street, user.folder / (name + ".txt")});
    user.trigger("Camera…");
    user.workbench.model().set_file(parameter_named("superres.motion_file"),
                                    to_qt((user.folder / name).string()));
    user.trigger_with_file("Snapshot from File…", street / "truth" / (name + "0.pfm"));
    user.trigger("Score All Frames");
    QTRY_VERIFY_WITH_TIMEOUT(!user.control<ToolPage>("frame_scores").job().is_running(), kPatience);
    user.trigger_with_file("Save Project", user.folder / (name + ".vergence"));
    user.window.files().fill_recent_menu(*new QMenu(&user.window));
    check_name_in(user.window, {"frame_name", "truth_source", "camera", "superres.motion_file", "snapshots",
                                "compare_table", "frames_table", "QMenu"});
    QCOMPARE(user.window.windowHandle()->title().count(kName), 2);

    user.click("delete_snapshot");
    check_name_in(user.window, {"vergence::Banner"});
  }

  void a_name_stays_text_in_dialogs() {
    CompareDriver user;
    const std::string name = kName.toStdString();
    int checked = 0;
    user.trigger_with_file("Save Project", user.folder / (name + ".vergence"));
    user.type_value("sgm.p1", "11");
    check_next_dialog<QMessageBox>(user, checked);
    user.window.close();
    QCOMPARE(checked, 1);

    // The question before a file is replaced, after which the file dialog is still there.
    check_next_dialog<QMessageBox>(user, checked);
    QTimer::singleShot(0, &user.window, [&] {
      auto* dialog = user.window.findChild<QFileDialog*>();
      QTest::keyClick(dialog->findChild<QLineEdit*>("fileNameEdit"), Qt::Key_Return);
      dialog->reject();
    });
    user.trigger("Save Project As…");
    QCOMPARE(checked, 2);

    check_next_dialog<QDialog>(user, checked);
    user.workbench.input().open_truth({user.folder.write_image(name + ".png", cv::Mat1b(150, 260, 40))});
    QTRY_COMPARE_WITH_TIMEOUT(checked, 3, kPatience);

    const Path street = user.street(1);
    std::filesystem::rename(street / "left", street / "port");
    std::filesystem::rename(street / "right", street / "bow");
    std::filesystem::rename(street, user.folder / name);
    check_next_dialog<QDialog>(user, checked);
    user.drop({user.folder / name});
    QTRY_COMPARE_WITH_TIMEOUT(checked, 4, kPatience);
  }
};

VERGENCE_SUITE(OddNamesTest, "odd_names");

}  // namespace vergence::test

#include "odd_names_test.moc"
