#include <QJsonArray>

#include "app/io/image_file.h"
#include "app/synthetic/street.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CliStixelsTest : public QObject {
  Q_OBJECT

  Scratch inputs_;
  Path street_ = inputs_ / "street";

  static ProgramRun cli(const std::vector<std::string>& arguments) {
    return run_program("vergence-cli", arguments);
  }
  static QJsonObject json_in(const Path& file) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(read_file(file))).object();
  }

 private slots:
  void initTestCase() { write_street(street_, {400, 150}, 2); }

  void it_writes_the_file_and_the_overlay_as_batch_does() {
    const Scratch out;
    const ProgramRun run =
        cli({"stixels", street_, "-o", out / "s.json", "--overlay", out / "s.png", "--json"});
    QVERIFY(std::abs(run.json().value("ground")["height_m"].toDouble() - kStreetCameraHeight) < 0.05);
    QCOMPARE(json_in(out / "s.json")["ground"], run.json()["ground"]);
    QCOMPARE(json_in(out / "s.json").value("stixels")[0].toObject().keys(),
             (QStringList{"bottom", "class", "disparity", "distance_m", "height_m", "top", "width", "x"}));
    QCOMPARE(read_image(out / "s.png").cols, 400);
    QCOMPARE(cli({"batch", street_, "-o", out / "all", "--stixels", "json"}).status, 0);
    QVERIFY(read_file(out / "all/000000.stixels.json") == read_file(out / "s.json"));
  }

  void it_starts_from_another_tools_map_with_or_without_images() {
    const Scratch out;
    const Path map = street_ / "truth/000000.pfm";
    QCOMPARE(cli({"stixels", street_, "--disparity", map, "--set", "stixels.plain_contrast=0", "-o",
                  out / "a.csv"})
                 .status,
             0);
    QCOMPARE(
        cli({"stixels", "--disparity", map, "--calib", street_ / "calib.txt", "-o", out / "b.csv"}).status,
        0);
    QVERIFY(read_file(out / "a.csv") == read_file(out / "b.csv"));
    VERIFY_CONTAINS(read_file(out / "a.csv").c_str(), "object,200,5,");

    const ProgramRun bare = cli({"stixels", "--disparity", map, "-o", out / "c.json", "--json"});
    VERIFY_CONTAINS(bare.error, "no calibration");
    QVERIFY(bare.json().value("ground")["found"].toBool() &&
            bare.json().value("ground")["height_m"].isNull());
  }

  void bad_input_is_refused() {
    const Scratch out;
    VERIFY_CONTAINS(cli({"stixels", street_, "-o", out / "s.txt"}).error, "must end in .json or .csv");
    VERIFY_CONTAINS(
        cli({"stixels", street_, "--disparity", kSampleFolder / "disp0GT.pfm", "-o", out / "s.csv"}).error,
        "it is 741×500 and the images are 400×150");
    QCOMPARE(cli({"stixels", "-o", out / "s.csv"}).status, 2);
    QCOMPARE(out.names(), {});
  }

  void bench_times_only_the_stixel_stages() {
    const QJsonObject report = cli({"bench", "stixels", "--size", "200x80", "--runs", "2", "--json"}).json();
    QCOMPARE(report["stages"].toObject().keys(), (QStringList{"ground", "stixels"}));
  }
};

VERGENCE_SUITE(CliStixelsTest, "cli_stixels");

}  // namespace vergence::test

#include "cli_stixels_test.moc"
