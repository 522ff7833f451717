#include <QTest>
#include <opencv2/imgcodecs.hpp>

#include "app/evaluate/evaluation.h"
#include "app/input/input.h"
#include "app/io/image_file.h"
#include "app/io/pfm_file.h"
#include "app/io/weights_file.h"
#include "app/pipeline/pipeline.h"
#include "app/pipeline/strips.h"
#include "app/stages/stage_names.h"
#include "app/stages/transfer.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

class NeuralTest : public DeviceTest {
  Q_OBJECT

  Path case_ = kTestData / "network/refiner";
  /// A small network with random weights, for the tests that need no accuracy.
  Path stored_ = case_ / "refiner-v1.safetensors";

  Parameters with_stored_network(std::initializer_list<std::string> settings) const {
    Parameters parameters = preset_with_range("default", {0, 32});
    parameters.set_text(keys::kRefineWeights, stored_.string());
    parameters.set(keys::kFillLargestGuess, kGuessEverything);
    for (const std::string& setting : settings) parameters.assign(setting);
    return parameters;
  }

  static std::vector<std::string> stages_run(const SharedResult& result) {
    std::vector<std::string> names;
    for (const StageTime& stage : result->stages) {
      if (!stage.cached) names.push_back(stage.name);
    }
    return names;
  }

  static double share_apart(const cv::Mat1f& map, const cv::Mat1f& other, double limit) {
    return cv::countNonZero(cv::abs(map - other) > limit) / static_cast<double>(map.total());
  }

  /// What loading says once `from` in the stored file has become `to`.
  QString refusal(const std::string& from, const std::string& to) const {
    std::string bytes = read_file(stored_);
    for (size_t at = 0; (at = bytes.find(from, at)) != std::string::npos; at += to.size())
      bytes.replace(at, from.size(), to);
    return error_of([&] { decode_refiner("r.safetensors", bytes); });
  }

  static QString error_of(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

 private slots:
  void two_passes_of_version_1_match_pytorchs() {
    const auto stored_map = [&](const char* name) {
      return cv::Mat1f(decode_pfm(name, read_file(case_ / name)));
    };
    const SharedPair pair = make_stereo_pair(cv::imread(case_ / "left.png"), cv::imread(case_ / "right.png"));
    const DisparityRange range{-4, 24};
    const auto weights = load_refiner(stored_);
    const DeviceNetwork features = upload_network(device(), weights->network.features);
    const DeviceUNet network = upload_unet(device(), weights->network.unet);
    const Picture left = upload(device(), pair->left.planes, 3);
    const Picture right = upload(device(), pair->right.planes, 3);
    const Picture left_grey = to_grey(device(), left);
    const Picture right_grey = to_grey(device(), right);
    const Similarity similarity =
        compute_similarity(device(), compute_features(device(), features, left_grey),
                           compute_features(device(), features, right_grey), range);
    const Appearance appearance = describe_views(device(), left, right, grey_moments(device(), left_grey),
                                                 grey_moments(device(), right_grey));
    const cv::Mat1b classes = cv::imread(case_ / "classes.png", cv::IMREAD_GRAYSCALE);
    const InitialMaps initial =
        close_holes(device(), upload(device(), stored_map("initial.pfm")), upload(device(), classes), range);

    const RefinedMaps first =
        refine_once(device(), network, {similarity, appearance, initial, {}, {}, {}, false});
    const RefinedMaps second =
        refine_once(device(), network, {similarity, appearance, initial, {}, {}, first, false});
    // Rounding can tip a pixel's best disparity, which moves that pixel and its neighbours.
    const double limit = 0.1;
    QCOMPARE_LT(share_apart(download(first.disparity), stored_map("pass1.pfm"), limit), 0.01);
    QCOMPARE_LT(share_apart(download(second.disparity), stored_map("pass2.pfm"), limit), 0.01);
    QCOMPARE_LT(share_apart(download(second.confidence), stored_map("confidence2.pfm"), limit / 5), 0.01);
  }

  void the_passes_lower_the_error_and_know_where_it_is() {
    const Frame frame = Input(open_source({kSampleFolder}), {}).frame(0);
    const cv::Mat1f truth = frame.truth->disparity(cv::Rect(330, 110, 260, 150));
    const SharedResult result =
        Pipeline(device()).match(sample_crop().pair(), preset_with_range("neural", {0, 64}),
                                 {.confidence = true, .map_after = stages::kMedian});
    const cv::Mat1b known = truth < FLT_MAX;
    const cv::Mat1b wrong = known & (cv::abs(result->disparity - truth) > 1);
    QCOMPARE_LT(cv::countNonZero(wrong),
                0.85 * cv::countNonZero(known & (cv::abs(result->stage_map - truth) > 1)));
    QCOMPARE_LT(cv::mean(result->confidence, wrong)[0] + 0.2,
                cv::mean(result->confidence, known & ~wrong)[0]);
  }

  void a_wide_range_is_refined_from_coarse_to_fine_also_in_strips() {
    const SharedPair pair = shifted_noise({301, 131}, -70).pair();
    const Parameters parameters = preset_with_range("neural", {-90, 170});
    const SharedResult result =
        Pipeline(device()).match(pair, parameters, {.probes = {{100, 130}}, .map_after = "level 1/4"});
    const cv::Rect seen(0, 0, 220, 131);
    QCOMPARE_LT(share_apart(result->disparity(seen), cv::Mat1f(seen.size(), -70), 0.5), 0.01);
    QCOMPARE_LT(share_apart(result->stage_map(seen), cv::Mat1f(seen.size(), -70), 2), 0.05);
    const std::vector<PixelProbe::Value>& values = result->probes.at(0).values;
    const auto level = std::ranges::find(values, "level 1/2", &PixelProbe::Value::stage);
    QVERIFY(level != values.end() && std::abs(level->disparity + 70) < 1);
    QCOMPARE(std::ranges::count(stages_run(result), "pass 2 at 1/4"), 1);

    StageCache cache(device(), 0);
    const MatchResult strips = match_in_strips({cache, device(), parameters}, *pair, {.margin = true});
    QCOMPARE_LT(share_apart(strips.disparity(seen), result->disparity(seen), 0.5), 0.01);
    QCOMPARE_LT(cv::mean(strips.margin(seen))[0], 0.5);

    // Version 1 knows no coarser level.
    const SharedResult single =
        Pipeline(device()).match(pair, with_stored_network({"refine.passes=1", "range.count=100"}));
    QVERIFY(std::ranges::none_of(single->map_stages, stages::is_level));
  }

  void leaving_the_network_gives_its_memory_back() {
    const SharedPair pair = sample_crop().pair();
    Pipeline pipeline(device());
    pipeline.match(pair, preset_with_range("neural", {0, 64}));
    const size_t with_network = device().memory().held_bytes();
    pipeline.match(pair, preset_with_range("default", {0, 64}));
    QCOMPARE_LT(device().memory().held_bytes(), with_network / 2);
  }

  void the_devices_nearly_agree() {
    if (!device().is_cuda()) return;
    Device cpu({.choice = DeviceChoice::Cpu});
    const SharedPair pair = read_stereo_pair(kSampleFolder / "im0.png", kSampleFolder / "im1.png");
    const Parameters neural = preset_with_range("neural", {0, 70});
    QCOMPARE_LT(share_apart(Pipeline(device()).match(pair, neural)->disparity,
                            Pipeline(cpu).match(pair, neural)->disparity, 0.1),
                0.01);
  }

  void it_follows_any_matcher_on_any_picture_and_range() {
    using Case = std::tuple<std::string, int, int, DisparityRange>;
    for (const auto& [preset, type, shift, range] :
         {Case{"neural", CV_8UC1, -9, {-20, 18}}, Case{"bp", CV_8UC3, 6, {2, 9}},
          Case{"default", CV_16UC1, 0, {-3, 150}}}) {
      Parameters parameters = preset_with_range(preset, range);
      parameters.set(keys::kRefinePasses, 1);
      const cv::Mat1f map =
          Pipeline(device()).match(shifted_noise({61, 23}, shift, type).pair(), parameters)->disparity;
      QVERIFY(cv::checkRange(map, true, nullptr, range.min, range.max() + 1e-3));
      QCOMPARE_LT(cv::norm(cv::Mat1f(map.colRange(12, 49) - shift), cv::NORM_INF), 0.5);
    }
    const SharedResult speck =
        Pipeline(device()).match(shifted_noise({1, 1}, 0).pair(), preset_with_range("neural", {3, 1}));
    QCOMPARE(speck->disparity(0, 0), 3.0F);
  }

  void one_more_pass_runs_only_that_pass() {
    const SharedPair pair = shifted_noise({50, 20}, 4).pair();
    Pipeline pipeline(device());
    using Names = std::vector<std::string>;
    const SharedResult two = pipeline.match(pair, with_stored_network({"refine.passes=2"}));
    const SharedResult three = pipeline.match(pair, with_stored_network({"refine.passes=3"}),
                                              {.confidence = true, .map_after = "pass 2"});
    QCOMPARE(stages_run(three), (Names{"pass 3", "drop doubtful"}));
    QVERIFY(same_pixels(three->stage_map, two->disparity));
    QCOMPARE(stages_run(pipeline.match(pair, with_stored_network({"refine.passes=1"}))),
             Names{"drop doubtful"});
    QCOMPARE(stages_run(pipeline.match(pair, with_stored_network({"refine.passes=1", "filter.median=3"}))),
             (Names{"median", "close holes", "pass 1", "drop doubtful"}));
  }

  void the_cost_shares_its_features_only_with_a_refiner_that_has_the_same() {
    const SharedPair pair = shifted_noise({40, 16}, 4).pair();
    Parameters parameters = preset_with_range("neural", {0, 8});
    const auto runs_its_own = [&] {
      return std::ranges::count(stages_run(Pipeline(device()).match(pair, parameters)),
                                stages::kRefinerFeatures);
    };
    QVERIFY(load_weights({})->network == load_refiner({})->network.features);
    QCOMPARE(runs_its_own(), 0);
    parameters.set_text(keys::kRefineWeights, stored_.string());
    QCOMPARE(runs_its_own(), 1);
  }

  void holes_and_borders_stay_invalid_and_the_threshold_adds_more() {
    StereoPair bordered = *sample_crop().pair();
    bordered.left.valid = cv::Mat1b(bordered.size(), UINT8_MAX);
    bordered.left.valid.rowRange(0, 9) = 0;
    const auto pair = std::make_shared<const StereoPair>(bordered);
    Parameters parameters = with_stored_network({"fill.mismatches=off"});
    Pipeline pipeline(device());
    const cv::Mat1b holes = pipeline.match(pair, parameters)->disparity > FLT_MAX;
    QCOMPARE_GT(cv::countNonZero(holes), 10 * holes.cols);

    parameters.set(keys::kRefinePasses, 1);
    const SharedResult refined =
        pipeline.match(pair, parameters, {.confidence = true, .map_after = "pass 1"});
    QVERIFY(same_pixels(refined->disparity > FLT_MAX, holes));
    QVERIFY(same_pixels(refined->confidence == 0, holes));
    QVERIFY(same_pixels(refined->stage_map, refined->disparity));

    const auto least = static_cast<float>(cv::mean(refined->confidence, ~holes)[0]);
    parameters.set(keys::kRefineMinConfidence, least);
    const SharedResult sure = pipeline.match(pair, parameters, {.confidence = true, .probes = {{100, 50}}});
    QVERIFY(same_pixels(sure->disparity > FLT_MAX, refined->confidence < least));
    QVERIFY(same_pixels(sure->confidence, refined->confidence));
    QCOMPARE(sure->probes.at(0).confidence, sure->confidence(50, 100));
  }

  void a_changed_weights_file_is_read_again() {
    const Scratch scratch;
    const SharedPair pair = shifted_noise({40, 16}, 4).pair();
    Parameters parameters = preset_with_range("neural", {0, 8});
    Pipeline pipeline(device());
    const cv::Mat1f bundled = pipeline.match(pair, parameters)->disparity;
    parameters.set_text(keys::kRefineWeights, scratch.write("r.safetensors", read_file(stored_)).string());
    QVERIFY(!same_pixels(pipeline.match(pair, parameters)->disparity, bundled));
    scratch.write("r.safetensors", read_file(VERGENCE_SOURCE_DIR "/resources/network/refiner.safetensors"));
    QVERIFY(same_pixels(pipeline.match(pair, parameters)->disparity, bundled));
  }

  void other_files_are_refused_with_the_reason() {
    QCOMPARE(refusal("stem", "stem"), "");
    QCOMPARE(refusal("stem.bias", "stem.base"), "Cannot read 'r.safetensors': it has no tensor 'stem.bias'.");
    VERIFY_CONTAINS(refusal("[32,88,1,1]", "[32,44,2,1]"),
                    "'stem.weight' has the shape [32,44,2,1], and not [32,88,1,1]");
    VERIFY_CONTAINS(refusal("[64]", "[48]"), "'down.1' must have a multiple of 32 outputs");
    VERIFY_CONTAINS(refusal("encoder.2.1", "encoder.2.5"), "such as 'encoder.2.5.first.bias'");
    VERIFY_CONTAINS(refusal("version\":\"1", "version\":\"3"), "newer Vergence");
    VERIFY_CONTAINS(error_of([] { load_refiner(kTestData / "network/weights-v1.safetensors"); }),
                    "as cost.weights");
    VERIFY_CONTAINS(error_of([&] { load_weights(stored_); }), "as refine.weights");
  }
};

VERGENCE_SUITE(NeuralTest, "neural");

}  // namespace vergence::test

#include "neural_test.moc"
