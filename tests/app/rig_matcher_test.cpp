#include "app/jobs/rig_matcher.h"

#include "app/stages/transfer.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"

namespace vergence::test {

/// On the CPU, "the device's memory" is the host's, so the way of a GPU's arrays is tested there too.
class RigMatcherTest : public DeviceTest {
  Q_OBJECT

  static Settings fixed_range() { return load_settings("default", "64"); }

  /// What a new matcher makes of this pair alone, on the CPU.
  static SharedResult examined(const ImagePair& views, const InputOptions& options) {
    Device cpu({.choice = DeviceChoice::Cpu});
    return Pipeline(cpu).match(open_input(views.pair(), options)->frame(0).pair, fixed_range().parameters);
  }

  StridedPixels on_device(const cv::Mat& view) {
    const cv::Mat dense = view.clone();
    Buffer<std::byte> bytes(device(), dense.total() * dense.elemSize());
    bytes.upload(dense.ptr<std::byte>());
    const SampleType type = dense.depth() == CV_8U ? SampleType::UInt8 : SampleType::UInt16;
    const auto steps = [](size_t step) { return static_cast<ptrdiff_t>(step); };
    return {buffers_.emplace_back(std::move(bytes)).data(),
            dense.cols,
            dense.rows,
            dense.channels(),
            type,
            steps(dense.step),
            steps(dense.elemSize()),
            steps(dense.elemSize1())};
  }

  std::vector<Buffer<std::byte>> buffers_;

 private slots:
  void cleanup() { buffers_.clear(); }

  void a_frame_that_outgrows_the_range_is_named_and_a_cameras_own_range_follows() {
    const ImagePair wall = shifted_noise({320, 160}, 8);
    const ImagePair with_box{wall.left.clone(), wall.right.clone()};
    const cv::Mat box = shifted_noise({45, 50}, 0).left;
    box.copyTo(with_box.left(cv::Rect({200, 50}, box.size())));
    box.copyTo(with_box.right(cv::Rect({120, 50}, box.size())));

    SequencePipeline pipeline(device());
    RigMatcher matcher(device(), pipeline);
    const auto cameras = std::make_shared<PairInMemory>(nullptr);
    cameras->is_live = true;
    const Input live(cameras, {});
    bool has_seen_box = false;
    for (const ImagePair* views : {&wall, &wall, &with_box, &with_box, &wall}) {
      matcher.match({views->pair(), fixed_range(), {}});
      QCOMPARE(std::ranges::count(matcher.notices(), "range_too_small", &Finding::id) == 1,
               views == &with_box);
      cameras->pair = views->pair();
      has_seen_box |= views == &with_box;
      const RangeEstimate own = live.range_for(live.frame(0), RangePolicy::Default).value_or(RangeEstimate{});
      QCOMPARE(own.range.max() > 80, has_seen_box);
    }
  }

  void later_frames_get_the_corrections_of_the_first() {
    const Scratch folder;
    const ImagePair views = sample_crop();
    const Path rig =
        folder.write("rig.json", R"({"K1": [300, 0, 130, 0, 300, 75, 0, 0, 1], "D1": [-0.2, 0, 0, 0, 0],
        "K2": [300, 0, 130, 0, 300, 75, 0, 0, 1], "D2": [0.3, 0, 0, 0, 0], "R": [0.01, 0, 0.02], "T": [-0.1, 0, 0]})");
    const std::vector<InputOptions> cases = {
        {.corrections = {.check = false}},
        {.corrections = {.swap = true, .shift = 1.25, .check = false}},
        {.corrections = {.check = false, .vertical = true}},
        {.camera = {{rig}}, .corrections = {.rectify = Rectify::Calibration, .shift = -0.5, .check = false}}};
    for (const InputOptions& options : cases) {
      const cv::Mat1f expected = examined(views, options)->disparity;
      SequencePipeline pipeline(device());
      RigMatcher matcher(device(), pipeline);
      matcher.match({uploaded_pair(device(), {views.right, views.left}), fixed_range(), options});
      QVERIFY(same_pixels(
          matcher.match({uploaded_pair(device(), {views.left, views.right}), fixed_range(), options})
              ->disparity,
          expected));

      matcher.match({imported_pair(device(), {on_device(views.right), on_device(views.left)}),
                     fixed_range(),
                     options,
                     {.stays_on_device = true}});
      const SharedResult result =
          matcher.match({imported_pair(device(), {on_device(views.left), on_device(views.right)}),
                         fixed_range(),
                         options,
                         {.stays_on_device = true}});
      QVERIFY(same_pixels(download(result->on_device->disparity), expected));
      QCOMPARE(result->pair->on_device == nullptr, options.corrections.vertical);
    }
  }

  void a_pair_on_the_device_is_matched_in_strips_if_it_must() {
    const ImagePair views = shifted_noise({400, 600}, 9, CV_16UC1);
    Device small(
        {.choice = device().is_cuda() ? DeviceChoice::Cuda : DeviceChoice::Cpu, .memory_limit = 30 << 20});
    SequencePipeline pipeline(small);
    RigMatcher matcher(small, pipeline);
    const std::array there = {on_device(views.left), on_device(views.right)};
    device().wait();
    for (int frame = 0; frame < 2; ++frame) {
      const SharedResult result = matcher.match({imported_pair(small, there),
                                                 fixed_range(),
                                                 {.corrections = {.check = false}},
                                                 {.stays_on_device = true}});
      QVERIFY(result->strips > 1);
      QCOMPARE(std::round(download(result->on_device->disparity)(500, 200)), 9);
    }
  }

  void views_of_two_depths_match_alike_in_every_frame() {
    ImagePair views = sample_crop();
    views.right.convertTo(views.right, CV_16U, 257);
    const cv::Mat1f expected = examined(sample_crop(), {})->disparity;
    SequencePipeline pipeline(device());
    RigMatcher matcher(device(), pipeline);
    for (int frame = 0; frame < 2; ++frame) {
      const InputOptions unchecked{.corrections = {.check = false}};
      QVERIFY(same_pixels(
          matcher.match({uploaded_pair(device(), {views.left, views.right}), fixed_range(), unchecked})
              ->disparity,
          expected));
    }
  }

  void a_black_frame_does_not_speak_for_the_rig() {
    const ImagePair views = sample_crop();
    const cv::Mat black = cv::Mat::zeros(views.left.size(), views.left.type());
    SequencePipeline pipeline(device());
    RigMatcher matcher(device(), pipeline);
    for (int frame = 0; frame < 6; ++frame)
      matcher.match({uploaded_pair(device(), {black, black}), fixed_range(), {}});
    VERIFY_CONTAINS(error_of([&] {
                      matcher.match({uploaded_pair(device(), {views.left, views.left}), fixed_range(), {}});
                    }),
                    "the same picture");
  }
};

VERGENCE_SUITE(RigMatcherTest, "rig_matcher");

}  // namespace vergence::test

#include "rig_matcher_test.moc"
