#include <QTest>

#include "app/io/image_file.h"
#include "app/pipeline/preview.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

class StripsTest : public DeviceTest {
  Q_OBJECT

  SharedPair sample_ = read_stereo_pair(kSampleFolder / "im0.png", kSampleFolder / "im1.png");

  DeviceOptions with_mib(size_t mib) {
    return {.choice = device().is_cuda() ? DeviceChoice::Cuda : DeviceChoice::Cpu, .memory_limit = mib << 20};
  }

  static int pixels_apart(const cv::Mat1f& a, const cv::Mat1f& b, double limit) {
    return cv::countNonZero(cv::abs(a - b) > limit);
  }

 private slots:
  void strips_leave_no_seam() {
    using Case = std::tuple<std::string, size_t, std::vector<std::string>>;
    for (const auto& [preset, mib, settings] :
         {Case{"default", 64, {"prepare.equalize=on", "sgm.edge_deviations=0.3"}},
          Case{"default", 110, {"sgm.paths=8"}}, Case{"accurate", 200, {}}, Case{"learned", 330, {}},
          Case{"bp", 70, {}}}) {
      Parameters parameters = preset_with_range(preset, {0, 70});
      for (const std::string& setting : settings) parameters.assign(setting);
      const cv::Mat1f whole = Pipeline(device()).match(sample_, parameters)->disparity;
      Device small(with_mib(mib));
      const SharedResult result = Pipeline(small).match(sample_, parameters);
      QVERIFY2(result->strips > 1, preset.c_str());
      QCOMPARE_LT(pixels_apart(result->disparity, whole, 1), 0.005 * static_cast<double>(whole.total()));
      for (int y = 0; y < whole.rows; ++y)
        QCOMPARE_LT(pixels_apart(result->disparity.row(y), whole.row(y), 1), whole.cols / 20);
    }
  }

  void every_row_and_extra_lands_in_its_place() {
    const SharedPair pair = shifted_noise({120, 701}, 5).pair();
    const Parameters parameters = preset_with_range("default", {0, 64});
    const Extras extras{
        .confidence = true, .stixels = false, .probes = {{60, 650}, {60, 2}}, .map_after = "cost"};
    const SharedResult whole = Pipeline(device()).match(pair, parameters, extras);
    Device small(with_mib(12));
    const SharedResult result = Pipeline(small).match(pair, parameters, extras);
    QCOMPARE_GT(result->strips, 3);
    QVERIFY(same_pixels(result->stage_map, whole->stage_map));
    QCOMPARE(result->confidence.size(), pair->size());
    QCOMPARE(result->probes.size(), 2U);
    QCOMPARE(result->probes[0].region_box, whole->probes[0].region_box);
    QCOMPARE(result->probes[0].values.back().disparity, result->disparity(650, 60));
    QCOMPARE(Pipeline(small).match(pair, parameters, {.stixels = true})->stixels->stixels.size(),
             Pipeline(device()).match(pair, parameters, {.stixels = true})->stixels->stixels.size());
  }

  void a_preview_has_the_pairs_size_and_units() {
    const Parameters parameters = preset_with_range("default", {-5, 80});
    const cv::Mat1f full = Pipeline(device()).match(sample_, parameters)->disparity;
    const SharedResult preview = PreviewPipeline(device()).match(sample_, parameters, {}, 3);
    QCOMPARE(preview->reduction, 3);
    QCOMPARE(preview->parameters, parameters);
    QCOMPARE(preview->outliers.size(), full.size());
    QCOMPARE_LT(pixels_apart(preview->disparity, full, 3), 0.15 * static_cast<double>(full.total()));
  }
};

VERGENCE_SUITE(StripsTest, "strips");

}  // namespace vergence::test

#include "strips_test.moc"
