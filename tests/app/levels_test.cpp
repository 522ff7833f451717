#include "app/source/single_view.h"
#include "tests/app/source_fixtures.h"

namespace vergence::test {

class LevelsTest : public QObject {
  Q_OBJECT

  /// Returns noise from 0 to 255, times `scale` and plus `offset`.
  static cv::Mat stored_noise(int depth, double scale, double offset = 0) {
    cv::Mat1b noise(60, 80);
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
    cv::Mat stored;
    noise.convertTo(stored, depth, scale, offset);
    return stored;
  }

  /// Returns the largest difference from the noise in 8 bits, in its grey levels, below the first ten rows.
  static double error_of_view(const cv::Mat& stored) {
    const auto planes = [](const cv::Mat& image) {
      return make_single_view(image)->left.planes.rowRange(10, 60);
    };
    return cv::norm(planes(stored), planes(stored_noise(CV_8U, 1)), cv::NORM_INF) / 257;
  }

 private slots:
  void negative_values_survive() {
    for (const cv::Mat& stored : {stored_noise(CV_32F, 1 / 127.5, -1), stored_noise(CV_64F, 0.2, -80),
                                  stored_noise(CV_8S, 1, -128), stored_noise(CV_16S, 256, -32768),
                                  stored_noise(CV_16S, 4, -300), stored_noise(CV_32S, 1e5, -1e7)}) {
      QCOMPARE_LT(error_of_view(stored), 0.01);
    }
    const HostPicture view = make_single_view(stored_noise(CV_32F, 2, -10))->left;
    QCOMPARE(view.black, -10.0);
    QCOMPARE(view.gain, 510.0);
  }

  void hot_pixels_do_not_decide_the_scale() {
    for (const auto& [depth, hot] :
         {std::pair{CV_16U, 65535.0}, {CV_16U, 1500}, {CV_32F, 1e30}, {CV_32F, 1500}}) {
      cv::Mat stored = stored_noise(depth, 1023 / 255.0);
      stored(cv::Rect(3, 3, 2, 2)).setTo(hot);
      QCOMPARE_LT(error_of_view(stored), 0.2);
      QCOMPARE(make_single_view(stored)->left.planes(3, 3), UINT16_MAX);
    }
  }

  void a_value_for_no_data_does_not_either() {
    cv::Mat stored = stored_noise(CV_32F, 1);
    stored.rowRange(0, 10).setTo(-9999);
    QCOMPARE_LT(error_of_view(stored), 0.01);
  }

  void a_small_highlight_is_not_cut_off() {
    cv::Mat1f stored = stored_noise(CV_32F, 1);
    for (int x = 0; x < 6; ++x) stored(0, x) = 300.0F + 50.0F * x;
    QCOMPARE(make_single_view(stored)->left.gain, 550.0);
  }

  void a_clip_has_one_gain_whichever_frame_comes_first() {
    std::vector<cv::Mat> frames;
    for (const double scale : {2, 3, 14, 5, 1}) frames.push_back(stored_noise(CV_16U, scale));
    for (size_t index = 0; index < frames.size(); ++index)
      QCOMPARE(source_of_frames(frames)->read(index)->left.gain, 4095 / 65535.0);
  }

  void a_flash_that_the_samples_miss_is_not_cut_off() {
    std::vector<cv::Mat> frames(200, stored_noise(CV_16U, 4));
    frames[1] = stored_noise(CV_16U, 16);
    const SharedSource clip = source_of_frames(frames);
    QCOMPARE(clip->read(1)->left.gain, 4095 / 65535.0);
    QCOMPARE(clip->read(2)->left.gain, 1023 / 65535.0);
  }

  void unrelated_scenes_keep_their_own_gains() {
    const FileTree tree;
    for (const std::string side : {"left", "right"}) {
      tree.write_image("cave_" + side + ".png", stored_noise(CV_16U, 4));
      tree.write_image("snow_" + side + ".png", stored_noise(CV_16U, 257));
    }
    QCOMPARE(tree.open()->read(0)->left.gain, 1023 / 65535.0);
  }
};

VERGENCE_SUITE(LevelsTest, "levels");

}  // namespace vergence::test

#include "levels_test.moc"
