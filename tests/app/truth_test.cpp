#include "app/evaluate/evaluation.h"
#include "app/source/truth_lookup.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class TruthTest : public QObject {
  Q_OBJECT

  static Path put(const Scratch& folder, const std::string& name, const cv::Mat& values) {
    std::filesystem::create_directories((folder / name).parent_path());
    return values.depth() == CV_32F ? folder.write(name, encode_disparity(name, values))
                                    : folder.write_image(name, values);
  }

  static SharedPair pair_at(const Path& left, const Path& right, cv::Size size = {3, 1}) {
    return make_stereo_pair(cv::Mat1b(size, 0), cv::Mat1b(size, 0), {left, right});
  }

 private slots:
  void masks_tell_seen_from_occluded_and_unknown() {
    const Scratch folder;
    const cv::Mat1f map(1, 3, 5);
    const Path truth = put(folder, "t.pfm", map);
    const auto counts = [&](const std::string& name, const cv::Mat& mask) {
      const ScoreSheet sheet =
          evaluate(map, read_truth({truth, put(folder, name, mask)}, map.size()))->scores;
      return QString("%1 of %2").arg(sheet.non_occluded.value().pixels).arg(sheet.all.value().pixels);
    };
    QCOMPARE(counts("m.png", cv::Mat1b({1, 3}, {255, 128, 0})), "1 of 2");
    QCOMPARE(counts("m.png", cv::Mat1b({1, 3}, {255, 255, 0})), "2 of 3");
    QCOMPARE(counts("m.npy", cv::Mat1f({1, 3}, {1, 0, INFINITY})), "1 of 3");
    VERIFY_CONTAINS(error_of([&] { counts("m.png", cv::Mat1b(1, 3, 1)); }), "no pixel to score");
    VERIFY_CONTAINS(error_of([&] { counts("m.png", cv::Mat1b(2, 3, 255)); }), "m.png' as a mask: it is 3×2");
  }

  void middlebury_and_eth3d_are_found_but_not_for_swapped_views() {
    const Scratch folder;
    const SharedPair pair =
        pair_at(folder / "two_view_training/a/im0.png", folder / "two_view_training/a/im1.png");
    QVERIFY(find_truth(*pair).paths().empty());
    const Path truth = put(folder, "two_view_training_gt/a/disp0GT.pfm", cv::Mat1f(1, 3, 5));
    const Path mask = put(folder, "two_view_training_gt/a/mask0nocc.png", cv::Mat1b(1, 3, 255));
    QCOMPARE(find_truth(*pair).paths(), (std::vector{truth, mask}));
    const Path beside = put(folder, "two_view_training/a/disp0.pfm", cv::Mat1f(1, 3, 5));
    QCOMPARE(find_truth(*pair).paths(), (std::vector{beside, mask}));
    QVERIFY(find_truth(swapped(*pair)).paths().empty());
  }

  void middlebury_2006_takes_its_scale_from_the_size() {
    const Scratch folder;
    const auto found_at = [&](cv::Size size, const TruthFiles& given = {}) {
      put(folder, "disp1.png", cv::Mat1b(size, 60));
      return read_truth_of(*pair_at(folder / "view1.png", folder / "view5.png", size), given);
    };
    QCOMPARE(found_at({427, 370}).truth->disparity(0, 0), 20.0F);
    QCOMPARE(found_at({641, 555}).truth->disparity(0, 0), 30.0F);
    QCOMPARE(found_at({50, 50}, {.encoding = {.scale = 6}}).truth->disparity(0, 0), 10.0F);
    const PairTruth unclear = found_at({50, 50});
    QVERIFY(!unclear.truth);
    QCOMPARE(unclear.notices.at(0).remedies.at(0).setting, "truth-scale");
  }

  void other_data_sets_give_their_truth_in_pixels() {
    using Deep = cv::Mat_<uint16_t>;
    const cv::Mat1f pixels = cv::Mat1f({1, 3}, {12.5, INFINITY, 40});
    const std::vector<std::pair<std::array<std::string, 3>, cv::Mat>> sets = {
        {{"frames_finalpass/TEST/A/0/left/6.png", "frames_finalpass/TEST/A/0/right/6.png",
          "disparity/TEST/A/0/left/6.pfm"},
         pixels},
        {{"7/left.png", "7/right.png", "7/left_disp.png"}, Deep({1, 3}, {1250, 0, 4000})},
        {{"train-left-image/a/1.jpg", "train-right-image/a/1.jpg", "train-disparity-map/a/1.png"},
         Deep({1, 3}, {3200, 0, 10240})},
        {{"left-image-half-size/1.jpg", "right-image-half-size/1.jpg", "disparity-map-half-size/1.png"},
         Deep({1, 3}, {3200, 0, 10240})},
        {{"camera_00/im3.png", "camera_02/im3.png", "disp_00.npy"}, cv::Mat1f({1, 3}, {12.5, 0, 40})},
        {{"image_left/0_left.png", "image_right/0_right.png", "depth_left/0_left_depth.npy"},
         cv::Mat1f({1, 3}, {6.4, 0, 2})}};
    for (const auto& [names, stored] : sets) {
      const Scratch folder;
      put(folder, names[2], stored);
      const SharedTruth truth = read_truth_of(*pair_at(folder / names[0], folder / names[1])).truth;
      QVERIFY2(truth, names[2].c_str());
      QVERIFY2(std::abs(truth->disparity(0) - 12.5) < 1e-4 && std::isinf(truth->disparity(1)) &&
                   std::abs(truth->disparity(2) - 40) < 1e-4,
               names[2].c_str());
    }
  }

  void kitti_scores_each_region_by_its_own_file() {
    for (const auto& [left, right, suffix] : std::vector<std::array<std::string, 3>>{
             {"image_2", "image_3", "_0"}, {"image_0", "image_1", ""}, {"colored_0", "colored_1", ""}}) {
      const Scratch folder;
      const SharedPair pair = pair_at(folder / left / "0_10.png", folder / right / "0_10.png");
      const cv::Mat1f map(1, 3, 5);
      put(folder, "disp_noc" + suffix + "/0_10.png", cv::Mat1f({1, 3}, {5, INFINITY, INFINITY}));
      QVERIFY(!evaluate(map, read_truth_of(*pair).truth)->scores.all);
      put(folder, "disp_occ" + suffix + "/0_10.png", cv::Mat1f({1, 3}, {6, 8, INFINITY}));
      const ScoreSheet sheet = evaluate(map, read_truth_of(*pair).truth)->scores;
      QCOMPARE(sheet.non_occluded.value().mean_error, 0.0);
      QCOMPARE(sheet.all.value().mean_error, 2.0);
      QVERIFY(!read_truth_of(*pair_at(folder / left / "0_11.png", folder / right / "0_11.png")).truth);
    }
  }
};

VERGENCE_SUITE(TruthTest, "truth");

}  // namespace vergence::test

#include "truth_test.moc"
