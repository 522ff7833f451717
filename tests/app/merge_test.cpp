#include "app/jobs/batch/merge.h"

#include "app/jobs/batch/batch.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class MergeTest : public QObject {
  Q_OBJECT

  /// Frame 1 failed, and the names hold all that CSV must quote.
  static std::string table_of(Shard shard, size_t frames = 5) {
    std::vector<BatchRow> rows;
    for (size_t index = shard.index; index < frames; index += shard.count) {
      rows.push_back({.index = index,
                      .name = "=a,\"b\"\r\n,failed," + std::to_string(index),
                      .status = index == 1 ? BatchRow::Status::Failed : BatchRow::Status::Done});
    }
    return encode_batch_table(rows);
  }

  static void write_shards(const Scratch& folder, const std::vector<size_t>& indices, size_t count) {
    for (const size_t index : indices)
      folder.write(Shard{index, count}.table_name(), table_of({index, count}));
  }

  static QString refusal(const std::vector<Path>& paths) {
    return error_of([&] { merge_shard_tables(paths); });
  }

 private slots:
  void any_split_gives_the_table_of_one_run() {
    for (const size_t count : {2, 3, 5, 12}) {
      const Scratch folder;
      for (size_t index = 0; index < count; ++index) write_shards(folder, {index}, count);
      const MergedTable merged = merge_shard_tables({folder / ""});
      QCOMPARE(merged.csv, table_of({}));
      QCOMPARE(merged.frames, 5);
      QCOMPARE(merged.failed, 1);
    }
  }

  void tables_may_lie_apart_and_be_saved_on_windows() {
    const Scratch one;
    const Scratch other;
    write_shards(one, {0}, 2);
    const QString windows =
        QString(table_of({1, 2}).c_str()).replace(",\n", ",\r\n").replace("error\n", "error\r\n");
    const Path saved = other.write("scores-1-of-2.csv", "\xEF\xBB\xBF" + windows.trimmed().toStdString());
    QCOMPARE(merge_shard_tables({saved, one / "", other / ""}).csv, table_of({}));
  }

  void missing_shards_are_named_as_slurm_takes_them() {
    const Scratch folder;
    VERIFY_CONTAINS(refusal({folder / ""}), "no shard has finished");
    write_shards(folder, {1, 3, 4, 8}, 11);
    VERIFY_CONTAINS(refusal({folder / ""}), "have not finished: 0,2,5-7,9-10.");
  }

  void tables_that_do_not_belong_together_are_refused() {
    const Scratch folder;
    const Scratch other;
    write_shards(folder, {0, 1}, 2);
    write_shards(other, {1}, 2);
    VERIFY_CONTAINS(refusal({folder / "", other / ""}), "of the same shard");
    VERIFY_CONTAINS(refusal({folder / "gone"}), "gone': no such file");
    VERIFY_CONTAINS(refusal({folder.write("scores.csv", table_of({}))}), "a name like");

    const auto with_second = [&](const std::string& bytes) {
      folder.write("scores-1-of-2.csv", bytes);
      return refusal({folder / ""});
    };
    const std::string whole = table_of({1, 2});
    VERIFY_CONTAINS(with_second(table_of({1, 2}, 3)), "1-of-2.csv': it lacks frame 3");
    VERIFY_CONTAINS(with_second(table_of({0, 2})), "row 1 is not the whole row");
    VERIFY_CONTAINS(with_second(whole.substr(0, whole.size() - 4)), "row 2 is not the whole row");
    VERIFY_CONTAINS(with_second(whole.substr(0, whole.rfind('"'))), "ends within a cell");
    VERIFY_CONTAINS(with_second("a,b\n"), "its columns");
    write_shards(folder, {0}, 3);
    VERIFY_CONTAINS(refusal({folder / ""}), "different splits");
  }

  void the_command_writes_the_table_and_tells_of_failed_frames() {
    const Scratch folder;
    write_shards(folder, {0, 1}, 2);
    const ProgramRun run = run_program("vergence-cli", {"merge", folder / "", "--json"});
    QCOMPARE(run.status, 1);
    QJsonObject report = run.json();
    QVERIFY(report.take("notices").isArray());
    QCOMPARE(report,
             (QJsonObject{
                 {"shards", 2}, {"frames", 5}, {"failed", 1}, {"table", (folder / "scores.csv").c_str()}}));
    QCOMPARE(read_file(folder / "scores.csv"), table_of({}));
    VERIFY_CONTAINS(
        run_program("vergence-cli", {"merge", folder / "", "-o", folder / "scores-0-of-2.csv"}).error,
        "one of the inputs");
  }
};

VERGENCE_SUITE(MergeTest, "merge");

}  // namespace vergence::test

#include "merge_test.moc"
