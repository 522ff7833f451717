#include <algorithm>

#include "app/jobs/rig_matcher.h"
#include "app/params/parameter_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class TypedCameraTest : public QObject {
  Q_OBJECT

  const cv::Size full_{200, 100};
  const cv::Size half_{100, 50};
  const InputOptions typed_{.camera = {.focal_px = 200, .baseline = 0.2}, .corrections = {.check = false}};

  static SharedPair pair_of(cv::Size size) { return shifted_noise(size, 4).pair(); }

  static std::string verdict_on(const Frame& frame) {
    if (frame.pair->geometry) return "metres";
    return std::ranges::count(frame.rig->findings, frame.pair->why_no_metres) == 1
               ? frame.pair->why_no_metres.id
               : "unsaid";
  }

 private slots:
  void a_parameter_file_keeps_the_size() {
    const Scratch folder;
    const auto saved = [&](const CameraOptions& camera) {
      const Path file = folder.write("p.json", encode_parameters({}, typed_.corrections, camera));
      return InputOptions{read_parameter_file(file, {}).camera, typed_.corrections};
    };
    const InputOptions sized = saved(open_input(pair_of(full_), typed_)->frame(0).pair->camera);
    QVERIFY(sized.camera.typed_for == full_);
    QCOMPARE(verdict_on(open_input(pair_of({197, 99}), sized)->frame(0)), "metres");
    QCOMPARE(verdict_on(open_input(pair_of(half_), sized)->frame(0)), "focal_for_other_size");
    // Older files name no size.
    QCOMPARE(verdict_on(open_input(pair_of(half_), saved(typed_.camera))->frame(0)), "metres");
    const Path damaged = folder.write("p.json", R"({"version": 1, "camera": {"typed_for": [1e30, 2]}})");
    VERIFY_CONTAINS(error_of([&] { read_parameter_file(damaged, {}); }), "[width, height]");
  }

  void in_a_folder_it_holds_for_the_frame_that_is_opened() {
    const Scratch folder;
    for (const std::string side : {"left", "right"}) {
      make_folder(folder / "in" / side);
      folder.write_image("in/" + side + "/0.png", shifted_noise(full_, 4).left);
      folder.write_image("in/" + side + "/1.png", shifted_noise(half_, 4).left);
    }
    OpenRequest request{.paths = {folder / "in"}, .options = typed_};
    const SharedInput input = open_input(request);
    QCOMPARE(verdict_on(input->frame(1)), "focal_for_other_size");
    QCOMPARE(verdict_on(input->frame(0)), "metres");
    request.frame = 1;
    QCOMPARE(verdict_on(open_input(request)->frame(1)), "metres");
  }

  void live_input_holds_to_its_first_size() {
    const auto camera = std::make_shared<PairInMemory>(pair_of(full_));
    camera->is_live = true;
    const Input input(camera, typed_);
    QCOMPARE(verdict_on(input.frame(0)), "metres");
    camera->pair = pair_of(half_);
    QCOMPARE(verdict_on(input.frame(0)), "focal_for_other_size");
  }

  void a_matcher_holds_to_its_first_size_until_it_is_typed_anew() {
    Device cpu({.choice = DeviceChoice::Cpu});
    SequencePipeline pipeline(cpu);
    for (const Settings& settings : {load_settings("default"), load_settings("default", "16")}) {
      RigMatcher matcher(cpu, pipeline);
      const auto verdict_at = [&](cv::Size size) {
        return verdict_on(matcher.prepare(pair_of(size), settings, typed_));
      };
      QCOMPARE(verdict_at(full_), "metres");
      matcher.forget_rig();
      QCOMPARE(verdict_at(half_), "focal_for_other_size");
      QCOMPARE(verdict_at(full_), "metres");
      matcher.forget_rig();
      matcher.forget_size();
      QCOMPARE(verdict_at(half_), "metres");
    }
  }
};

VERGENCE_SUITE(TypedCameraTest, "typed_camera");

}  // namespace vergence::test

#include "typed_camera_test.moc"
