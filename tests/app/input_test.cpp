#include "app/input/input.h"

#include <atomic>
#include <opencv2/imgproc.hpp>

#include "app/input/read_ahead.h"
#include "app/synthetic/street.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {
namespace {

/// Frames whose one pixel is their number; frame 3 is bad.
class CountingSource : public Source {
 public:
  size_t size() const override { return 10'000; }
  FrameInfo describe(size_t index) const override { return {std::to_string(index), {}}; }
  SharedPair read(size_t index) const override {
    ++reads;
    if (index == 3) throw Error("Frame 3 is bad.");
    const cv::Mat1b pixel(1, 1, static_cast<uint8_t>(index));
    return make_stereo_pair(pixel, pixel);
  }

  mutable std::atomic<int> reads = 0;
};

/// A rig whose right camera has its principal point this many rows lower.
std::string rig_with_row_offset(double rows) {
  const auto matrix = [](const std::string& name, int height, int width, const std::string& values) {
    return name + ": !!opencv-matrix\n  rows: " + std::to_string(height) +
           "\n  cols: " + std::to_string(width) + "\n  dt: d\n  data: [" + values + "]\n";
  };
  const auto lens = [&](const std::string& number, double cy) {
    return matrix("M" + number, 3, 3, "300, 0, 130, 0, 300, " + std::to_string(cy) + ", 0, 0, 1") +
           matrix("D" + number, 1, 5, "0, 0, 0, 0, 0");
  };
  return "%YAML:1.0\n---\n" + lens("1", 75) + lens("2", 75 + rows) +
         matrix("R", 3, 3, "1, 0, 0, 0, 1, 0, 0, 0, 1") + matrix("T", 3, 1, "-0.1, 0, 0");
}

cv::Mat moved_down(const cv::Mat& image, double rows) {
  cv::Mat moved;
  cv::warpAffine(image, moved, cv::Matx23d(1, 0, 0, 0, 1, rows), image.size(), cv::INTER_LINEAR,
                 cv::BORDER_REPLICATE);
  return moved;
}

}  // namespace

class InputTest : public QObject {
  Q_OBJECT

  Scratch folder_;
  Path left_ = folder_.write_image("l.png", sample_crop().left);
  Path right_ = folder_.write_image("r.png", sample_crop().right);
  Path low_right_ = folder_.write_image("low.png", moved_down(sample_crop().right, 6));
  Scratch elsewhere_;  ///< A calibration beside the views would be applied unasked.
  Path rig_ = elsewhere_.write("rig.yml", rig_with_row_offset(6));

  static Frame open(const std::vector<Path>& paths, const InputOptions& options = {}) {
    return Input(open_source(paths), options).frame(0);
  }

 private slots:
  void a_scene_comes_with_its_truth_geometry_and_range() {
    const Frame frame = open({kSampleFolder});
    QVERIFY(frame.truth != nullptr);
    QCOMPARE(frame.rig->stated_range, (DisparityRange{0, 64}));
    QCOMPARE(frame.pair->geometry.value().doffs, 31.086);
    QCOMPARE(frame.rig->rectification, "");
  }

  void swapping_puts_the_views_and_their_truth_in_order() {
    const std::vector<Path> wrong_way = {kSampleFolder / "im1.png", kSampleFolder / "im0.png"};
    QVERIFY(open(wrong_way).truth == nullptr);
    const Frame frame = open(wrong_way, {.corrections = {.swap = true}});
    QVERIFY(frame.truth != nullptr);
    QVERIFY(same_pixels(frame.pair->left.planes, open({kSampleFolder}).pair->left.planes));
  }

  void a_shift_undoes_an_offset_and_leaves_an_invalid_border() {
    const Frame frame = open({left_, low_right_}, {.corrections = {.shift = -6}});
    QVERIFY(same_pixels(frame.pair->right.to_bgr().rowRange(0, 140), sample_crop().right.rowRange(0, 140)));
    QCOMPARE(frame.pair->right.valid(149, 100), 0);
  }

  void a_raw_pair_is_rectified_and_a_rectified_one_is_not() {
    const Frame raw = open({left_, low_right_}, {.camera = {.calibration = {rig_}}});
    VERIFY_CONTAINS(raw.rig->rectification.c_str(), "Rectified with the calibration");
    QVERIFY(row_misalignment(*raw.pair).value() < 0.5);

    const Frame ready = open({left_, right_}, {.camera = {.calibration = {rig_}}});
    VERIFY_CONTAINS(ready.rig->rectification.c_str(), "Not rectified again");
    QVERIFY(same_pixels(ready.pair->right.to_bgr(), sample_crop().right));
    const Frame forced =
        open({left_, right_}, {.camera = {.calibration = {rig_}},
                               .corrections = {.rectify = Rectify::Calibration, .shift_is_given = true}});
    QVERIFY(row_misalignment(*forced.pair).value() > 4);
  }

  void typed_geometry_gives_metres() {
    const Frame frame = open({left_, right_}, {.camera = {.focal_px = 500, .baseline = 0.2}});
    QCOMPARE(frame.pair->geometry.value().depth_of(25), 4.0F);
  }

  void a_bad_calibration_stops_the_pair_only_if_it_was_given() {
    const Scratch scene;
    const std::vector<Path> views = {scene.write_image("im0.png", sample_crop().left),
                                     scene.write_image("im1.png", sample_crop().right)};
    const Path calibration = scene.write("calib.txt", "cam0=[1 0 1; 0 1 1; 0 0 1]\n");
    VERIFY_CONTAINS(open(views).rig->findings.at(0).message.c_str(),
                    "The calibration beside this pair is left out");
    VERIFY_CONTAINS(error_of([&] { open(views, {.camera = {.calibration = {calibration}}}); }), "calib.txt");
    VERIFY_CONTAINS(error_of([&] { Input(open_source(views), {}).frame(1); }), "There is no frame 1");
  }

  void a_sequence_has_one_automatic_range() {
    const Scratch street;
    write_street(street / "s", {320, 120}, 3);
    const SharedSource source = open_source({street / "s"});
    const Input forward(source, {});
    const Input backward(source, {});
    const DisparityRange range = forward.range_for(forward.frame(0), RangePolicy::Automatic).value().range;
    QCOMPARE(backward.range_for(backward.frame(2), RangePolicy::Automatic).value().range, range);
    QVERIFY(range.min <= 1 && range.max() >= 21);
    QVERIFY(forward.frame(1).truth != nullptr && forward.frame(1).pair->geometry.has_value());
  }

  void reading_ahead_decodes_each_frame_once_and_no_others() {
    const auto source = std::make_shared<CountingSource>();
    {
      ReadAhead reader(std::make_shared<Input>(source, InputOptions{}), 3);
      for (size_t index = 0; index < 20; ++index) {
        const auto get = [&] {
          return reader.get(index, {index + 1, index + 2}).pair->left.planes(0, 0) / 257U;
        };
        if (index == 3) {
          QCOMPARE(error_of(get), "Frame 3 is bad.");
        } else {
          QCOMPARE(get(), index);
        }
      }
    }
    QVERIFY(source->reads >= 20 && source->reads <= 22);
  }
};

VERGENCE_SUITE(InputTest, "input");

}  // namespace vergence::test

#include "input_test.moc"
