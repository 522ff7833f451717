#include "app/jobs/batch/batch.h"

#include <fstream>

#include <QDir>
#include <QJsonArray>

#include "app/io/image_file.h"
#include "app/jobs/batch/digest.h"
#include "app/synthetic/street.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

namespace fs = std::filesystem;

class BatchTest : public QObject {
  Q_OBJECT

  Scratch inputs_;
  Path street_ = inputs_ / "street";

  /// "done skipped failed status".
  static QString batch(const Path& input, const Path& output, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"batch", input, "-o", output, "--json"});
    const ProgramRun run = run_program("vergence-cli", more);
    return QString::asprintf("%d %d %d %d", run.json()["done"].toInt(), run.json()["skipped"].toInt(),
                             run.json()["failed"].toInt(), run.status);
  }

  static QStringList table_of(const Path& file) {
    return QString::fromStdString(read_file(file)).split('\n', Qt::SkipEmptyParts);
  }

  static QString names_in(const Path& folder) {
    return QDir(folder.c_str()).entryList(QDir::Files, QDir::Name).join(' ');
  }

 private slots:
  void initTestCase() { write_street(street_, {192, 72}, 5); }

  void it_writes_what_match_writes_with_its_scores() {
    const Scratch out;
    QCOMPARE(batch(street_, out / "all"), "5 0 0 0");
    const ProgramRun one =
        run_program("vergence-cli", {"match", street_, "--frame", "3", "-o", out / "one.pfm", "--json"});
    QVERIFY(read_file(out / "one.pfm") == read_file(out / "all/000003.pfm"));
    const QStringList table = table_of(out / "all/scores.csv");
    QCOMPARE(table.size(), 6);
    QCOMPARE(table[4].split(',')[table[0].split(',').indexOf("bad_1")],
             QString::number(one.json()["bad_1"].toDouble(), 'f', 3));
  }

  void it_writes_any_export_and_gives_the_means() {
    const Scratch out;
    const std::vector<std::string> words = {
        "batch", street_, "-o", out / "o", "--also", "depth.png,confidence,rectified-left", "--json"};
    const QJsonObject first = run_program("vergence-cli", words).json();
    run_program("vergence-cli", {"match", street_, "--frame", "3", "-o", out / "d.pfm", "--depth",
                                 out / "z.png", "--confidence", out / "c.png"});
    QVERIFY(read_file(out / "z.png") == read_file(out / "o/000003.depth.png"));
    QVERIFY(read_file(out / "c.png") == read_file(out / "o/000003.confidence.png"));
    QVERIFY(same_pixels(read_image(out / "o/000003.rectified-left.png"),
                        read_image(street_ / "left/000003.png")));

    const QStringList table = table_of(out / "o/scores.csv");
    double sum = 0;
    for (int row = 1; row <= 5; ++row)
      sum += table[row].split(',')[table[0].split(',').indexOf("all_bad_3")].toDouble();
    QVERIFY(sum > 0 && std::abs(first["mean"]["all"]["bad_3"].toDouble() - sum / 5) < 1e-3);
    const QJsonObject resumed = run_program("vergence-cli", words).json();
    QCOMPARE(resumed["skipped"].toInt(), 5);
    QCOMPARE(resumed["mean"], first["mean"]);
    QCOMPARE(resumed["left_out"], QJsonValue(QJsonArray()));
    VERIFY_CONTAINS(error_of([] { further_export("mesh"); }), "depth, cloud");
    VERIFY_CONTAINS(error_of([] { further_export("cloud.png"); }), "must end in .ply");
  }

  void a_folder_of_release_0_2_merges_and_is_brought_up_to_date() {
    const Scratch out;
    write_street(out / "clip", {96, 48}, 2);
    for (const std::string side : {"clip/left/", "clip/right/"}) {
      for (const char* name : {"0.png", "1.png"})
        fs::rename(out / (side + "00000" + name), out / (side + name));
    }
    const Path folder = out / "maps";
    fs::copy(kTestData / "batch-0.2.0", folder, fs::copy_options::recursive);
    const auto merge = [&] { return run_program("vergence-cli", {"merge", folder}); };
    QCOMPARE(merge().status, 0);
    QCOMPARE(table_of(folder / "scores.csv").size(), 3);
    QCOMPARE(batch(out / "clip", folder), "0 0 0 1");

    // With its own input, the frames are made again, and shards of the two versions do not mix.
    QString record = read_file(folder / ".vergence/run.json").c_str();
    write_file(folder / ".vergence/run.json",
               record.replace("/tmp/clip", with_links_followed(out / "clip").c_str()).toStdString());
    QCOMPARE(batch(out / "clip", folder, {"--shard", "0/2"}), "1 0 0 0");
    VERIFY_CONTAINS(merge().error, "have not finished: 1");
    QCOMPARE(names_in(folder), "0.pfm scores-0-of-2.csv");
    QCOMPARE(batch(out / "clip", folder, {"--shard", "1/2"}), "1 0 0 0");
    QCOMPARE(merge().status, 0);
    QCOMPARE(batch(out / "clip", folder), "0 2 0 0");
  }

  void a_second_batch_removes_what_is_stale_and_its_own() {
    const Scratch out;
    write_street(out / "in", {96, 48}, 2);
    QCOMPARE(batch(out / "in", out / "o", {"--also", "depth,cloud", "--shard", "0/2"}), "1 0 0 0");
    // With the same settings, the other files are still right.
    QCOMPARE(batch(out / "in", out / "o"), "2 0 0 0");
    QCOMPARE(names_in(out / "o"), "000000.cloud.ply 000000.depth.pfm 000000.pfm 000001.pfm scores.csv");

    for (const char* name : {"o/000000.cloud.ply", "o/000000.notes.txt", "o/scores-1-of-3.csv"})
      out.write(name, "mine");
    const std::vector<std::string> other = {"--format", "png", "--set", "sgm.p1=9"};
    const QString mine = "000000.cloud.ply 000000.notes.txt 000000.png ";
    QCOMPARE(batch(out / "in", out / "o", other), "2 0 0 0");
    QCOMPARE(names_in(out / "o"), mine + "000001.png scores-1-of-3.csv scores.csv");

    // A frame that fails keeps no map of what it was before.
    fs::resize_file(out / "in/right/000001.png", 200);
    QCOMPARE(batch(out / "in", out / "o", other), "0 1 1 1");
    QCOMPARE(names_in(out / "o"), mine + "scores-1-of-3.csv scores.csv");
  }

  void results_whose_frames_are_gone_are_removed_only_on_request() {
    const Scratch out;
    write_street(out / "in", {96, 48}, 3);
    QCOMPARE(batch(out / "in", out / "o"), "3 0 0 0");
    for (const char* name : {"left/000002.png", "right/000002.png"}) fs::remove(out / "in" / name);
    QCOMPARE(batch(out / "in", out / "o"), "0 0 0 1");
    QVERIFY(fs::exists(out / "o/000002.pfm"));
    QCOMPARE(batch(out / "in", out / "o", {"--overwrite"}), "0 2 0 0");
    QCOMPARE(names_in(out / "o"), "000000.pfm 000001.pfm scores.csv");
  }

  void digests_are_those_of_rfc_1321() { QCOMPARE(digest_of("abc"), "900150983cd24fb0d6963f7d28e17f72"); }

  void it_resumes_and_trusts_no_damaged_file() {
    const Scratch out;
    QCOMPARE(batch(street_, out / "o"), "5 0 0 0");
    const std::string table = read_file(out / "o/scores.csv");
    const std::string whole = read_file(out / "o/000001.pfm");
    QCOMPARE(batch(street_, out / "o"), "0 5 0 0");
    QCOMPARE(read_file(out / "o/scores.csv"), table);

    const Path journal = out / "o/.vergence/batch/done.jsonl";
    fs::resize_file(out / "o/000001.pfm", 100);
    fs::remove(out / "o/000002.pfm");
    std::ofstream(journal, std::ios::app) << "{\"stamp\": \"cut sho";
    out.write("o/.vergence/batch/000004.pfm", "half");
    QCOMPARE(batch(street_, out / "o"), "2 3 0 0");
    QVERIFY(read_file(out / "o/000001.pfm") == whole);
    QVERIFY(!fs::exists(out / "o/.vergence/batch/000004.pfm"));
    QCOMPARE(batch(street_, out / "o", {"--set", "sgm.p1=9"}), "5 0 0 0");
  }

  void retrained_weights_make_it_start_again() {
    const Scratch out;
    std::string weights = read_file(kTestData / "network/weights-v1.safetensors");
    const std::vector<std::string> learned = {"--preset", "learned", "--set",
                                              "cost.weights=" + out.write("w", weights).string()};
    QCOMPARE(batch(street_, out / "o", learned), "5 0 0 0");
    QCOMPARE(batch(street_, out / "o", learned), "0 5 0 0");
    weights[weights.size() - 2] ^= 1;
    out.write("w", weights);
    QCOMPARE(batch(street_, out / "o", learned), "5 0 0 0");
  }

  void other_cameras_or_truth_make_it_start_again() {
    const Scratch out;
    fs::copy(street_, out / "in", fs::copy_options::recursive);
    QCOMPARE(batch(out / "in", out / "o"), "5 0 0 0");
    fs::remove(out / "in/truth/000001.pfm");
    fs::copy(out / "o/000002.pfm", out / "in/truth/000002.pfm", fs::copy_options::overwrite_existing);
    QCOMPARE(batch(out / "in", out / "o"), "2 3 0 0");
    QCOMPARE(batch(out / "in", out / "o", {"--focal", "100", "--baseline", "0.5"}), "5 0 0 0");
    QCOMPARE(batch(out / "in", out / "o", {"--focal", "100", "--baseline", "0.4"}), "5 0 0 0");

    fs::create_directory(out / "rig");
    const std::string calibration = read_file(street_ / "calib.txt");
    for (const std::string& text : {calibration, calibration + "# again\n"}) {
      out.write("rig/calib.txt", text);
      QCOMPARE(batch(out / "in", out / "o", {"--calib", out / "rig"}), "5 0 0 0");
    }
  }

  void it_goes_on_after_a_kill() {
    const Scratch out;
    fs::create_directory(out / "o");
    const Path older_table = out.write("o/scores.csv", "of a run with other settings");
    QProcess process;
    start_program(process, "vergence-cli",
                  {"batch", street_.c_str(), "-o", (out / "o").c_str(), "--preset", "bp"});
    QTRY_VERIFY_WITH_TIMEOUT(fs::exists(out / "o/000000.pfm"), 60'000);
    process.kill();
    process.waitForFinished();
    QVERIFY(!fs::exists(older_table) || table_of(older_table).size() == 6);
    QVERIFY(batch(street_, out / "o", {"--preset", "bp"}).endsWith(" 0 0"));
    QCOMPARE(batch(street_, out / "fresh", {"--preset", "bp"}), "5 0 0 0");
    for (const char* name : {"000000.pfm", "000002.pfm", "000004.pfm"})
      QVERIFY(read_file(out / "o" / name) == read_file(out / "fresh" / name));
  }

  void a_bad_pair_fails_only_its_own_row() {
    const Scratch out;
    fs::copy(street_, out / "in", fs::copy_options::recursive);
    fs::resize_file(out / "in/right/000000.png", 200);
    QCOMPARE(batch(out / "in", out / "o"), "4 0 1 1");
    VERIFY_CONTAINS(table_of(out / "o/scores.csv")[1], "truncated or damaged");
    QVERIFY(!fs::exists(out / "o/000000.pfm"));
  }

  void inputs_are_never_replaced() {
    const Scratch out;
    fs::copy(street_, out / "in", fs::copy_options::recursive);
    QCOMPARE(batch(out / "in", out / "in/left", {"--format", "png"}), "0 0 0 1");
    QVERIFY(read_file(out / "in/left/000002.png") == read_file(street_ / "left/000002.png"));
  }

  void shards_cover_every_frame_once() {
    const Scratch out;
    QCOMPARE(batch(street_, out / "o", {"--shard", "0/2"}), "3 0 0 0");
    QCOMPARE(batch(street_, out / "o", {"--shard", "1/2"}), "2 0 0 0");
    QCOMPARE(table_of(out / "o/scores-1-of-2.csv")[2].left(9), "3,000003,");
    QCOMPARE(run_program("vergence-cli", {"merge", out / "o", "-o", out / "merged.csv"}).status, 0);
    QCOMPARE(batch(street_, out / "o"), "0 5 0 0");
    QCOMPARE(read_file(out / "merged.csv"), read_file(out / "o/scores.csv"));
    QCOMPARE(batch(street_, out / "o", {"--shard", "7/9"}), "0 0 0 0");
    QCOMPARE(batch(street_, out / "o", {"--shard", "2/2"}), "0 0 0 2");
  }

  void names_stay_text_in_the_table() {
    const std::string table = encode_batch_table({{.name = "=1+1", .error = R"(say "no", twice)"}});
    VERIFY_CONTAINS(table.c_str(), R"(0,'=1+1,failed,,,,,,,,,,,,,"say ""no"", twice")");
  }
};

VERGENCE_SUITE(BatchTest, "batch");

}  // namespace vergence::test

#include "batch_test.moc"
