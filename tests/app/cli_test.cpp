#include <QJsonArray>
#include <QRegularExpression>
#include <opencv2/imgcodecs.hpp>

#include "gpu/runtime/portable.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CliTest : public QObject {
  Q_OBJECT

  Scratch inputs_;
  Path left_ = inputs_.write_image("left view.png", shifted_noise({120, 48}, -6).left);
  Path right_ = inputs_.write_image("right view.png", shifted_noise({120, 48}, -6).right);

  static ProgramRun cli(const std::vector<std::string>& arguments) {
    return run_program("vergence-cli", arguments);
  }

 private slots:
  void match_writes_its_files_and_reports() {
    const Scratch out;
    const ProgramRun run =
        cli({"match", left_, right_, "--disparities", "-16:3", "-o", out / "d.pfm", "--color", out / "c.png",
             "--outliers", out / "o.png", "--set", "refine.subpixel=false", "--json"});
    QCOMPARE(run.status, 0);
    QCOMPARE(run.json()["width"], 120);
    QCOMPARE(run.json()["height"], 48);
    QCOMPARE(run.json()["disparity_range"].toArray(), (QJsonArray{-16, 3}));
    QVERIFY(run.json()["total_ms"].toDouble() > 0 && !run.json()["device"].toString().isEmpty());
    QCOMPARE(cv::imread(out / "d.pfm", cv::IMREAD_UNCHANGED).at<float>(20, 50), -6.0F);
    QCOMPARE(cv::imread(out / "o.png", cv::IMREAD_UNCHANGED).at<uint8_t>(20, 50), 255);
    QCOMPARE(out.names(), (QStringList{"c.png", "d.pfm", "o.png"}));
  }

  void version_names_the_build_the_device_and_the_driver() {
    const QStringList lines = cli({"--version"}).out.split('\n');
    const ProgramRun bench = cli({"bench", "match", left_, right_, "--runs", "1", "--json"});
    QVERIFY(QRegularExpression("^vergence-cli \\d+\\.\\d+\\.\\d+$").match(lines.value(0)).hasMatch());
    VERIFY_CONTAINS(lines.value(1), kBuiltWithCuda ? "for compute capability" : "without CUDA");
    VERIFY_CONTAINS(lines.value(2), "Device: " + bench.json()["device"].toString("none"));
    VERIFY_CONTAINS(lines.value(3), "Driver: ");
  }

  void a_small_pair_does_not_wait_for_a_gpu_unless_its_method_is_heavy() {
    const Scratch out;
    const auto match_with = [&](const char* preset) {
      return cli({"match", left_, right_, "--disparities", "-16:3", "--preset", preset, "-o", out / "d.pfm",
                  "--json"});
    };
    const ProgramRun light = match_with("default");
    QCOMPARE(light.json()["device"], "CPU");
    VERIFY_CONTAINS(light.error, "before a GPU has started");
    const ProgramRun heavy = match_with("accurate");
    VERIFY_CONTAINS(cli({"--version"}).out, "Device: " + heavy.json()["device"].toString("none"));
    QVERIFY(!heavy.error.contains("before a GPU has started"));
  }

  void a_full_standard_output_is_a_failure() {
    QProcess process;
    process.setStandardOutputFile("/dev/full");
    start_program(process, "vergence-cli", {"params", "--preset", "bp"});
    QVERIFY(process.waitForFinished(-1));
    QCOMPARE(process.exitCode(), 1);
    VERIFY_CONTAINS(process.readAllStandardError(), "Cannot write the standard output");
  }

  void bad_input_gets_one_sentence_and_no_file() {
    const Scratch out;
    const std::string png = read_file(left_);
    struct Case {
      std::vector<std::string> arguments;
      int status;
      QString cause;
    };
    const std::vector<Case> cases = {
        {{inputs_ / "gone.png", right_}, 1, "gone.png': no such file"},
        {{left_, inputs_.write("empty.png", "")}, 1, "empty.png': the file is empty"},
        {{left_, inputs_.write("cut.png", png.substr(0, png.size() / 2))},
         1,
         "cut.png': the image is truncated"},
        {{left_, inputs_.write("text.png", "hello")}, 1, "text.png': it is not a PNG"},
        {{left_, inputs_.write_image("small.png", cv::Mat1b::zeros(2, 2))}, 1, "the same size"},
        {{left_, right_, "--color", out / "no/c.png"}, 1, "its folder does not exist"},
        {{left_, right_, "--color", left_}, 1, "one of the inputs"},
        {{left_, right_, "--disparities", "-16:3"}, 1, "so use .pfm"},
        {{left_, right_, "--memory", "1", "--disparities", "256"}, 1, "too little memory"},
        {{left_, right_, "--preset", "nope"}, 1, "neither a file nor a preset"},
        {{left_, right_, "--set", "nope=1"}, 2, "no parameter 'nope'"},
        {{left_, right_, "--set", "sgm.p1=-1"}, 2, "sgm.p1 must be"},
        {{left_, right_, "--disparities", "5000"}, 2, "beyond the limits of 2048"},
        {{left_, right_, "--device", "abacus"}, 2, "abacus"},
    };
    for (Case bad : cases) {
      bad.arguments.insert(bad.arguments.begin(),
                           {"match", "--no-swap", "-o", out / "d.png", "--outliers", out / "o.png"});
      const ProgramRun run = cli(bad.arguments);
      VERIFY_CONTAINS(run.error, bad.cause);
      // The decoder has a line of its own for a damaged file.
      QCOMPARE(QString(run.error).remove(QRegularExpression("^libpng .*\n")).count('\n'), 1);
      QCOMPARE(run.status, bad.status);
      QCOMPARE(out.names(), {});
    }
  }

  void params_prints_a_file_that_it_reads_back() {
    const ProgramRun printed = cli({"params", "--set", "sgm.p1=9", "--disparities", "50"});
    QCOMPARE(printed.json()["sgm.p1"], 9);
    QCOMPARE(cli({"params", "--preset", inputs_.write("p.json", printed.out.toStdString())}).out,
             printed.out);
    QCOMPARE(cli({"params", "--json"}).json()["parameters"][0]["key"], "range.min");
  }

  void the_manual_lists_the_present_parameters() {
    QCOMPARE(cli({"params", "--markdown"}).out,
             QString::fromStdString(read_file(VERGENCE_SOURCE_DIR "/docs/parameters.md")));
  }

  void bench_reports_every_stage() {
    const QJsonObject report =
        cli({"bench", "match", "--size", "96x48", "--disparities", "20", "--runs", "1", "--json"}).json();
    QCOMPARE(report["width"], 96);
    QVERIFY(report["stages"].toObject().contains("optimise") &&
            !report["stages"].toObject().contains("upload"));
    for (const char* key : {"total_ms", "with_transfers_ms", "peak_mib", "opencv_sgbm_ms"})
      QVERIFY2(report[key].toDouble() > 0, key);
    QVERIFY(cli({"bench", "match", "--size", "1x1", "--json"}).json()["opencv_sgbm_ms"].isNull());
  }

  void an_option_of_two_numbers_leaves_the_next_word_alone() {
    QCOMPARE(cli({"calibration", "--size", "1482x1000", kSampleFolder / "calib.txt"}).status, 0);
    VERIFY_CONTAINS(cli({"batch", "--shard", "0/2", "nowhere", "-o", "out"}).error,
                    "'nowhere': no such file");
    VERIFY_CONTAINS(cli({"bench", "match", "--size", "9x9", "nowhere"}).error, "excludes");
  }

  void every_command_has_an_example() {
    for (const char* command :
         {"match", "check", "calibration", "batch", "stixels", "eval", "convert", "bench", "params"})
      VERIFY_CONTAINS(cli({command, "--help"}).out, "Example:");
    QCOMPARE(cli({}).status, 2);
  }
};

VERGENCE_SUITE(CliTest, "cli");

}  // namespace vergence::test

#include "cli_test.moc"
