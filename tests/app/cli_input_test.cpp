#include <QJsonArray>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "app/io/disparity_file.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CliInputTest : public QObject {
  Q_OBJECT

  Path left_ = kSampleFolder / "im0.png";
  Path right_ = kSampleFolder / "im1.png";

  static ProgramRun cli(const std::vector<std::string>& arguments) {
    return run_program("vergence-cli", arguments);
  }

 private slots:
  void the_json_has_all_that_went_to_standard_error() {
    const Scratch out;
    const ImagePair views = sample_crop();
    const Path left = out.write_image("a.png", views.left.rowRange(0, 140));
    const Path right = out.write_image("b.png", views.right.rowRange(4, 144));
    for (const char* command : {"match", "stixels"}) {
      const ProgramRun run = cli({command, left, right, "-o",
                                  out / (command == std::string("match") ? "d.pfm" : "s.csv"), "--json"});
      QString said;
      QStringList ids;
      for (const auto& notice : run.json()["notices"].toArray()) {
        said += notice.toObject()["message"].toString() + '\n';
        ids << notice.toObject()["id"].toString();
      }
      QCOMPARE(said, run.error);
      QVERIFY(ids.contains("vertical_offset"));
    }
  }

  void each_finding_names_an_option_that_cures_it() {
    const Scratch folder;
    cv::Mat lowered;
    cv::warpAffine(cv::imread(right_), lowered, cv::Matx23d(1, 0, 0, 0, 1, 2), {741, 500}, cv::INTER_LINEAR,
                   cv::BORDER_REPLICATE);
    const std::vector<std::pair<QString, std::vector<std::string>>> cases = {
        {"swapped", {right_, left_}},
        {"vertical_offset", {left_, folder.write_image("low.png", lowered)}},
        {"range_too_small",
         {left_, right_, "--preset", folder.write("p.json", R"({"version": 1, "range.count": 30})")}}};
    for (auto [id, arguments] : cases) {
      arguments.insert(arguments.begin(), {"check", "--json"});
      const QJsonArray findings = cli(arguments).json()["findings"].toArray();
      QCOMPARE(findings.size(), 1);
      QCOMPARE(findings[0]["id"], id);
      for (const QString& word : findings[0]["fix"].toString().split(' '))
        arguments.push_back(word.toStdString());
      QCOMPARE(cli(arguments).json().value("findings"), QJsonValue(QJsonArray()));
    }
  }

  void the_range_is_the_data_sets_or_else_automatic() {
    const Scratch folder;
    const auto range_of = [&](std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), {"match", "--json", "-o", folder / "d.pfm"});
      return cli(arguments).json()["disparity_range"].toArray();
    };
    QCOMPARE(range_of({kSampleFolder}), (QJsonArray{0, 63}));
    QCOMPARE(range_of({kSampleFolder, "--set", "range.count=20"}), (QJsonArray{0, 19}));
    const QJsonArray automatic = range_of({kSampleFolder, "--disparities", "auto"});
    QVERIFY(automatic[0].toInt() <= 8 && automatic[1].toInt() >= 58 && automatic[1].toInt() < 100);
    std::filesystem::copy(left_, folder / "a.png");
    std::filesystem::copy(right_, folder / "b.png");
    QCOMPARE(range_of({folder / "a.png", folder / "b.png"}), automatic);
  }

  void depth_follows_the_calibration_or_is_refused() {
    const Scratch out;
    QCOMPARE(
        cli({"match", kSampleFolder, "-o", out / "d.pfm", "--depth", out / "z.pfm", "--cloud", out / "c.ply"})
            .status,
        0);
    const float disparity = read_disparity(out / "d.pfm", {})(250, 400);
    QVERIFY(std::abs(read_disparity(out / "z.pfm", {})(250, 400) -
                     994.978 * 0.193001 / (disparity + 31.086)) < 1e-4);

    const Path plain = out.write_image("plain.png", sample_crop().left);
    const Path other = out.write_image("other.png", sample_crop().right);
    const ProgramRun refused = cli({"match", plain, other, "-o", out / "e.pfm", "--depth", out / "y.pfm"});
    VERIFY_CONTAINS(refused.error, "Give --calib; or --focal and --baseline.");
    QCOMPARE(out.names(), (QStringList{"c.ply", "d.pfm", "other.png", "plain.png", "z.pfm"}));
  }

  void a_parameter_file_brings_its_corrections() {
    const Scratch out;
    const Path saved = out.write("p.json", R"({"version": 1, "corrections": {"swap": true, "shift": 0.25}})");
    QCOMPARE(cli({"match", right_, left_, "--preset", saved, "-o", out / "a.pfm"}).status, 0);
    QCOMPARE(cli({"match", right_, left_, "--swap", "--shift", "0.25", "-o", out / "b.pfm"}).status, 0);
    QVERIFY(read_file(out / "a.pfm") == read_file(out / "b.pfm"));
  }

  void calibration_reports_what_it_read() {
    const QJsonObject report =
        cli({"calibration", kSampleFolder / "calib.txt", "--size", "1482x1000", "--json"}).json();
    QCOMPARE(report["focal_px"].toDouble(), 2 * 994.978);
    QCOMPARE(report["baseline_m"].toDouble(), 0.193001);
    QCOMPARE(report["doffs"].toDouble(), 2 * 31.086);
    QCOMPARE(report["rectified"], true);
  }
};

VERGENCE_SUITE(CliInputTest, "cli_input");

}  // namespace vergence::test

#include "cli_input_test.moc"
