#include <QTest>
#include <opencv2/imgcodecs.hpp>

#include "app/evaluate/evaluation.h"
#include "app/input/input.h"
#include "app/io/npy_file.h"
#include "app/io/weights_file.h"
#include "app/pipeline/pipeline.h"
#include "app/stages/transfer.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

class WeightsTest : public DeviceTest {
  Q_OBJECT

  Path stored_ = kTestData / "network/weights-v1.safetensors";
  Parameters learned_ = preset_with_range("learned", {0, 64});

  /// What loading says once `from` in the stored file has become `to`.
  QString refusal(const std::string& from, const std::string& to, size_t length = std::string::npos) const {
    std::string bytes = read_file(stored_).substr(0, length);
    bytes.replace(bytes.find(from), from.size(), to);
    try {
      decode_weights("w.safetensors", bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

 private slots:
  void features_match_pytorchs() {
    const SharedPair picture =
        make_single_view(cv::imread(kTestData / "network/picture.png", cv::IMREAD_GRAYSCALE));
    const Features features =
        compute_features(device(), upload_network(device(), load_weights(stored_)->network),
                         upload(device(), picture->left.planes));
    const cv::Mat expected = decode_npy("", read_file(kTestData / "network/features.npy"));
    QCOMPARE_LT(cv::norm(cv::Mat1f(download_features(device(), features), true).reshape(1, 7), expected,
                         cv::NORM_INF),
                1e-3);
  }

  void the_preset_beats_accurate_on_the_sample() {
    const Frame frame = Input(open_source({kSampleFolder}), {}).frame(0);
    const auto bad_1 = [&](const std::string& preset) {
      const SharedResult result =
          Pipeline(device()).match(frame.pair, preset_with_range(preset, frame.rig->stated_range.value()));
      return evaluate(result->disparity, frame.truth)->scores.headline().bad_1;
    };
    QCOMPARE_LT(bad_1("learned"), bad_1("accurate"));
  }

  void the_devices_nearly_agree() {
    Device cpu({.choice = DeviceChoice::Cpu, .threads = 1});
    const SharedPair pair = sample_crop().pair();
    const cv::Mat1f apart = cv::abs(Pipeline(device()).match(pair, learned_)->disparity -
                                    Pipeline(cpu).match(pair, learned_)->disparity);
    QCOMPARE_LT(cv::countNonZero(apart > 0.5), 0.005 * static_cast<double>(apart.total()));
  }

  void features_are_cached_until_the_weights_change() {
    const Scratch scratch;
    const SharedPair pair = sample_crop().pair();
    Pipeline pipeline(device());
    const auto reuses_features = [&](const Parameters& parameters) {
      const std::vector<StageTime> stages = pipeline.match(pair, parameters)->stages;
      return std::ranges::find(stages, "features", &StageTime::name)->cached;
    };
    Parameters parameters = learned_;
    const cv::Mat1f bundled = pipeline.match(pair, parameters)->disparity;
    parameters.set(keys::kCostCap, 11);
    QVERIFY(reuses_features(parameters));

    parameters = learned_;
    parameters.set_text(keys::kCostWeights, scratch.write("w.safetensors", read_file(stored_)).string());
    QVERIFY(!same_pixels(pipeline.match(pair, parameters)->disparity, bundled));
    QVERIFY(reuses_features(parameters));
    scratch.write("w.safetensors", read_file(VERGENCE_SOURCE_DIR "/resources/network/weights.safetensors"));
    QVERIFY(same_pixels(pipeline.match(pair, parameters)->disparity, bundled));
  }

  void damaged_and_mismatched_files_are_refused_with_the_reason() {
    QCOMPARE(refusal("{", "{"), "");
    QCOMPARE(refusal("{", "P"), "Cannot read 'w.safetensors': it is not a safetensors file.");
    QVERIFY(refusal("{", "{", 100).contains("ends within its header"));
    QVERIFY(refusal("{", "{", 3000).contains("ends within 'layers.1"));
    QVERIFY(refusal("{", "{{").contains("header is damaged"));
    QVERIFY(refusal("version\":\"1", "version\":\"2").contains("newer Vergence"));
    QVERIFY(refusal("version", "edition").contains("not weights for Vergence"));
    QVERIFY(refusal("1 2 1", "1 0 1").contains("dilations"));
    QVERIFY(refusal("1 2 1", "1 2  ").contains("more tensors"));
    QVERIFY(refusal("[32]", "[48]").contains("32 or 64 channels"));
    QVERIFY(refusal("[32,32,3,3]", "[32,32,1,9]").contains("has the shape [32,32,1,9], and not [32,32,3,3]"));
    QVERIFY(refusal("F16", "I16").contains("neither F16 nor F32"));
    QVERIFY(refusal("F16", "F32").contains("do not fit its shape"));
    QVERIFY(refusal(read_file(stored_).substr(5000, 8), std::string(8, '\xFF')).contains("not a number"));
  }
};

VERGENCE_SUITE(WeightsTest, "weights");

}  // namespace vergence::test

#include "weights_test.moc"
