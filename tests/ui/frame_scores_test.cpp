#include <QHeaderView>

#include "tests/support/suite.h"
#include "tests/ui/tool_driver.h"
#include "ui/features/tune/frame_table.h"

namespace vergence::test {

class FrameScoresTest : public QObject {
  Q_OBJECT

  static constexpr int kBad1 = 2;
  static constexpr int kProxy = 4;

  static FrameTable& table(ToolDriver& user) { return user.control<FrameTable>("frames_table"); }
  static QString cell(ToolDriver& user, int row, int column) {
    return table(user).topLevelItem(row)->text(column);
  }

  static void score(ToolDriver& user) {
    user.press(QKeySequence("Ctrl+Shift+L"));
    user.finish("frame_scores");
  }

  static void click_row(ToolDriver& user, int row) {
    QTest::mouseClick(table(user).viewport(), Qt::LeftButton, {},
                      table(user).visualItemRect(table(user).topLevelItem(row)).center());
    user.settle();
  }

  static std::vector<Path> files_of(ToolDriver& user, size_t frame) {
    return user.workbench.input().frame()->input->source()->describe(frame).files;
  }

  static void overwrite(const Path& file, const Path& with) {
    std::filesystem::copy_file(with, file, std::filesystem::copy_options::overwrite_existing);
  }

 private slots:
  void the_worst_frame_is_first_and_a_click_goes_there() {
    ToolDriver user;
    user.drop({user.street(4)});
    overwrite(files_of(user, 2).back(), files_of(user, 2).front());
    score(user);
    QCOMPARE(cell(user, 1, 0), "000002");
    QVERIFY(table(user).isColumnHidden(kProxy));
    const ScoreKind& bad_1 = score_kind("bad_1");
    std::vector<double> scores;
    for (int row = 1; row <= 4; ++row) {
      click_row(user, row);
      QCOMPARE(QString::fromStdString(user.workbench.shown_frame()->name), cell(user, row, 0));
      QCOMPARE(cell(user, row, kBad1), bad_1.text(user.scores().bad_1));
      scores.push_back(user.scores().bad_1);
    }
    QVERIFY(std::ranges::is_sorted(scores, std::greater()));
    QCOMPARE(cell(user, 0, kBad1), bad_1.text((scores[0] + scores[1] + scores[2] + scores[3]) / 4));
    QTest::keyClick(&table(user), Qt::Key_Up);
    user.settle();
    QCOMPARE(user.scores().bad_1, scores[2]);

    QTest::mouseClick(table(user).header()->viewport(), Qt::LeftButton, {}, {20, 5});
    QCOMPARE(cell(user, 0, 0), "Mean");
    QCOMPARE(cell(user, 1, 0), "000000");
    QCOMPARE(cell(user, 4, 0), "000003");
  }

  void it_goes_out_of_date_and_keeps_the_earlier_mean() {
    ToolDriver user({}, RangePolicy::Default);
    user.drop({user.street(2)});
    score(user);
    const QString before = cell(user, 0, kBad1);
    user.press(Qt::Key_Period);
    QCOMPARE(user.note("frame_scores_warning"), "");
    user.type_value("sgm.p1", "0");
    user.type_value("range.count", "9");
    QCOMPARE(user.note("frame_scores_warning"), "Out of date: the range and P1 have changed.");
    score(user);
    QCOMPARE(user.note("frame_scores_warning"), "");
    QCOMPARE(cell(user, 1, 0), "Mean before");
    QCOMPARE(cell(user, 1, kBad1), before);
    QVERIFY(cell(user, 0, kBad1) != before);

    user.drop({user.left, user.right});
    QVERIFY(!table(user).isVisible());
    VERIFY_CONTAINS(user.note("frame_scores_warning"), "open a folder");
  }

  void a_bad_frame_has_its_reason_and_one_without_truth_the_proxy() {
    ToolDriver user;
    user.drop({user.street(3)});
    overwrite(files_of(user, 1).front(), user.folder.write("junk", "no picture"));
    std::filesystem::remove(user.workbench.truth()->files.disparity.parent_path() / "000002.pfm");
    score(user);
    VERIFY_CONTAINS(cell(user, 1, 0), "000001.png");
    QCOMPARE(cell(user, 0, kBad1), cell(user, 2, kBad1));
    click_row(user, 1);
    VERIFY_CONTAINS(user.banner(), "000001.png");
    click_row(user, 3);
    QCOMPARE(cell(user, 3, kBad1), "–");
    QVERIFY(!table(user).isColumnHidden(kProxy));
    QCOMPARE(cell(user, 3, kProxy), score_kind(kProxyScore).text(proxy_score(user.result())));
  }
};

VERGENCE_SUITE(FrameScoresTest, "frame_scores");

}  // namespace vergence::test

#include "frame_scores_test.moc"
