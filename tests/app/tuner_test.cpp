#include "app/tune/tuner.h"

#include <QJsonArray>
#include <QTest>

#include "app/io/image_file.h"
#include "app/io/pfm_file.h"
#include "app/jobs/tune.h"
#include "app/params/presets.h"
#include "app/tune/search.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class TunerTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  Device device_{{.choice = DeviceChoice::Cpu}};
  std::vector<std::string> bad_start_ = {"sgm.p1=2", "sgm.p2=8", "cost.census_width=3",
                                         "cost.census_height=3"};

  TuneRequest request(const std::string& score, int trials) const {
    const Parameters start = Preset{"", "", bad_start_}.parameters({0, 64});
    return {read_trial_scenes(open_input({{scratch_ / "set"}}), {0, 1, 2}, {start, RangePolicy::Fixed}, {}),
            start,
            usual_tuning_keys(start),
            score,
            1e6,
            trials};
  }

  double true_score(const TuneRequest& made, const Parameters& parameters) {
    const Frame& frame = made.scenes.at(1).frame;
    return score_named("bad_1", *Pipeline(device_).match(frame.pair, parameters), frame.truth);
  }

 private slots:
  void initTestCase() {
    const cv::Mat left = read_image(kSampleFolder / "im0.png");
    const cv::Mat right = read_image(kSampleFolder / "im1.png");
    const cv::Mat truth = decode_pfm("", read_file(kSampleFolder / "disp0GT.pfm"));
    for (int i = 0; i < 3; ++i) {
      const std::string folder = "set/s" + std::to_string(i);
      const cv::Rect area(0, 60 + 150 * i, left.cols, 40);
      std::filesystem::create_directories(scratch_ / folder);
      scratch_.write_image(folder + "/im0.png", left(area));
      scratch_.write_image(folder + "/im1.png", right(area));
      scratch_.write(folder + "/disp0GT.pfm", encode_pfm(truth(area)));
    }
  }

  void the_search_finds_the_floor_of_a_bowl() {
    const auto bowl = [](const Parameters& p) {
      return std::abs(p.value(keys::kSgmP1) - 57) + std::abs(p.value(keys::kSgmP2) - 33) +
             p.value(keys::kSgmEnabled);
    };
    Parameters best;
    int trials = 0;
    const auto trial = [&](const Parameters& p) {
      return ++trials < 300 ? std::optional(bowl(p)) : std::nullopt;
    };
    PatternSearch({"sgm.p1", "sgm.p2"}, 0, trial, [&](const Parameters& p, double) {
      best = p;
    }).run({}, bowl({}));
    QCOMPARE_LE(bowl(best), 3);
  }

  void it_recovers_on_a_scene_that_it_has_not_seen() {
    const TuneRequest made = request("bad_1", 60);
    const TuneState state = tune(device_, made, {}, false);
    QCOMPARE(state.held_out, std::vector<std::string>{"s1"});
    QCOMPARE(state.held_out_after.value(), true_score(made, state.best));
    QCOMPARE_LT(state.held_out_after.value(), 0.6 * state.held_out_before.value());
    QCOMPARE(tune(device_, made, {}, false).best, state.best);
  }

  void the_proxy_helps_without_truth() {
    const TuneRequest made = request("proxy", 60);
    TuneRequest blind = made;
    for (TrialScene& scene : blind.scenes) scene.frame.truth = nullptr;
    QCOMPARE(usual_score(made.scenes), "bad_1");
    QCOMPARE(usual_score(blind.scenes), "proxy");
    const Parameters best = tune(device_, blind, {}, false).best;
    QCOMPARE_LT(true_score(made, best), 0.7 * true_score(made, made.start));
    QCOMPARE(best.values_for(Stage::Check), made.start.values_for(Stage::Check));
  }

  void a_damaged_frame_is_left_out() {
    std::filesystem::copy(scratch_ / "set", scratch_ / "damaged", std::filesystem::copy_options::recursive);
    scratch_.write("damaged/s0/im1.png", "not a picture");
    std::string said;
    const SharedInput input = open_input({{scratch_ / "damaged"}});
    QCOMPARE(read_trial_scenes(input, spread_frames(*input, 9), {},
                               [&](const Finding& notice) { said = notice.message; })
                 .size(),
             2U);
    VERIFY_CONTAINS(QString::fromStdString(said), "s0/im1.png");
  }

  void stopping_keeps_the_best() {
    std::atomic<bool> stop = false;
    const TuneState state = tune(
        device_, request("bad_1", 1000), [&](const TuneState& now) { stop = now.history.size() == 3; }, stop);
    QCOMPARE(state.history.size(), 3U);
    QCOMPARE(state.after, state.history.back().y);
    QCOMPARE_LT(state.after, state.before);
  }

  void the_command_writes_a_file_without_a_range() {
    const Path file = scratch_ / "tuned.json";
    const ProgramRun run =
        run_program("vergence-cli", {"tune", scratch_ / "set", "--set", "sgm.p2=8", "--keys", "sgm.p2",
                                     "--trials", "5", "-o", file, "--json"});
    QCOMPARE_LT(run.json()["after"].toDouble(), run.json()["before"].toDouble());
    QCOMPARE(run.json()["changed"].toObject().keys(), QStringList{"sgm.p2"});
    QCOMPARE(load_preset(file).parameters.integer(keys::kSgmP2),
             run.json()["changed"].toObject()["sgm.p2"].toInt());
    QVERIFY(!load_preset(file).has_range);
    QVERIFY(run_program("vergence-cli", {"tune", scratch_ / "set", "--keys", "range.count", "-o", file})
                .error.contains("cannot be tuned"));
  }
};

VERGENCE_SUITE(TunerTest, "tuner");

}  // namespace vergence::test

#include "tuner_test.moc"
