#include "app/io/disparity_file.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class CliScoringTest : public QObject {
  Q_OBJECT

  Scratch in_;
  Path result_ =
      in_.write("result.pfm", encode_disparity("a.pfm", cv::Mat1f({1, 4}, {5, INFINITY, 6.5F, 300})));
  Path truth_ = in_.write_image("truth.png", cv::Mat1b(1, 4, 20));
  Path mask_ = in_.write_image("mask.png", cv::Mat1b({1, 4}, {255, 255, 128, 128}));
  Path left_ = in_.write_image("im0.png", shifted_noise({120, 48}, 6).left);
  Path right_ = in_.write_image("im1.png", shifted_noise({120, 48}, 6).right);

  static ProgramRun cli(const std::vector<std::string>& arguments) {
    return run_program("vergence-cli", arguments);
  }

 private slots:
  void eval_reports_the_non_occluded_pixels_when_it_has_a_mask() {
    const QJsonObject all = cli({"eval", result_, truth_, "--truth-scale", "4", "--json"}).json();
    for (const char* key : {"d1", "bad_2", "bad_4"}) QCOMPARE(all[key], 25);
    for (const char* key : {"bad_0.5", "bad_1"}) QCOMPARE(all[key], 50);
    QCOMPARE(all["mean_error"], 296.5 / 4);
    QCOMPARE(all["density"], 75);

    const QJsonObject masked =
        cli({"eval", result_, truth_, "--truth-scale", "4", "--mask", mask_, "--holes", "bad", "--json"})
            .json();
    QCOMPARE(masked["bad_1"], 50);
    QCOMPARE(masked["rms"], 0);
    QCOMPARE(masked["all"]["bad_1"], 75);
    VERIFY_CONTAINS(cli({"eval", result_, truth_, "--truth-scale", "4"}).out, "25.00 %");
  }

  void convert_goes_through_every_format() {
    const Scratch out;
    QCOMPARE(cli({"convert", truth_, out / "a.png", "--scale", "8"}).status, 0);
    Path last = out / "a.png";
    for (const char* name : {"a.tiff", "a.exr", "a.npy", "a.pfm"}) {
      QCOMPARE(cli({"convert", last, out / name, "--json"}).json()["width"], 4);
      last = out / name;
    }
    QVERIFY(same_pixels(read_disparity(last), cv::Mat1f(1, 4, 2.5F)));
  }

  void match_scores_against_found_truth_and_survives_a_bad_one() {
    const Scratch out;
    const Path truth = in_.write("disp0GT.pfm", encode_disparity("a.pfm", cv::Mat1f(48, 120, 6)));
    const QJsonObject matched =
        cli({"match", left_, right_, "-o", out / "d.npy", "--error", out / "m.png", "--json"}).json();
    const QJsonObject scored = cli({"eval", out / "d.npy", truth, "--error", out / "e.png", "--json"}).json();
    QVERIFY(matched["bad_1"].toDouble(100) < 10);
    QCOMPARE(matched["all"], scored["all"]);
    QVERIFY(read_file(out / "m.png") == read_file(out / "e.png"));
    VERIFY_CONTAINS(cli({"match", left_, right_, "-o", truth}).error, "one of the inputs");

    write_file(truth, "hello");
    const ProgramRun run = cli({"match", left_, right_, "-o", out / "d.pfm", "--json"});
    QCOMPARE(run.status, 0);
    QVERIFY(!run.json().contains("d1"));
    VERIFY_CONTAINS(run.error, "disp0GT.pfm': it is not a PFM");
  }

  void bad_input_gets_one_sentence_and_no_file() {
    const Scratch out;
    const std::string png = out / "x.png";
    struct Case {
      std::vector<std::string> arguments;
      int status;
      QString cause;
    };
    const std::vector<Case> cases = {
        {{"eval", result_, truth_, "--error", png}, 1, "Give --truth-scale"},
        {{"eval", result_, left_, "--truth-scale", "1", "--error", png}, 1, "it is 4×1 and the truth"},
        {{"eval", result_, result_, "--mask", mask_, "--error", mask_}, 1, "one of the inputs"},
        {{"eval", result_, truth_, "--truth-scale", "0"}, 2, "positive number"},
        {{"convert", result_, png}, 1, "so use .pfm"},
        {{"convert", truth_, png}, 1, "Give --scale"},
        {{"convert", result_, result_}, 1, "one of the inputs"},
        {{"convert", result_, png, "--from", "nope"}, 2, "nope"},
        {{"match", left_, right_, "-o", png, "--truth", result_},
         1,
         "result.pfm' as ground truth: it is 4×1"},
        {{"match", right_, left_, "--no-swap", "-o", out / "d.pfm", "--error", png}, 1, "Give --truth"},
        {{"match", right_, left_, "-o", png, "--mask", mask_}, 1, "Give --truth"}};
    for (const Case& bad : cases) {
      const ProgramRun run = cli(bad.arguments);
      VERIFY_CONTAINS(run.error, bad.cause);
      QCOMPARE(run.error.count('\n'), 1);
      QCOMPARE(run.status, bad.status);
      QCOMPARE(out.names(), {});
    }
  }
};

VERGENCE_SUITE(CliScoringTest, "cli_scoring");

}  // namespace vergence::test

#include "cli_scoring_test.moc"
