#include "app/pipeline/frames_in_flight.h"

#include <thread>

#include "app/camera/depth_file.h"
#include "app/jobs/benchmark.h"
#include "app/jobs/rig_matcher.h"
#include "app/stages/transfer.h"
#include "tests/app/input_check_scenes.h"
#include "tests/support/device_test.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class FramesInFlightTest : public DeviceTest {
  Q_OBJECT

  const Parameters parameters_ = preset_with_range("default", {0, 32});

  SharedResult take(const SharedStart& started, const SharedPair& pair, const Extras& extras = {}) {
    return take_started(started, device(), *pair, parameters_, extras);
  }

 private slots:
  void each_pair_gets_its_own_map_from_another_thread() {
    FramesInFlight in_flight(device().options());
    std::vector<std::pair<SharedPair, SharedStart>> started;
    for (int disparity = 1; disparity <= 12; ++disparity) {
      const SharedPair pair = shifted_noise({96 + 8 * (disparity % 3), 40}, disparity).pair();
      started.emplace_back(pair, in_flight.start(pair, parameters_, {}));
    }
    for (int disparity = 0; const auto& [pair, start] : started) {
      const SharedResult result = take(start, pair);
      QVERIFY(result && result->thread != std::this_thread::get_id());
      QCOMPARE(cvRound(result->disparity(20, 60)), ++disparity);
      QVERIFY(same_pixels(result->disparity, Pipeline(device()).match(pair, parameters_)->disparity));
      QVERIFY(!take(start, pair));
    }
  }

  void a_match_is_taken_only_for_what_it_was_started_with() {
    FramesInFlight in_flight(device().options());
    const SharedPair pair = shifted_noise({96, 40}, 5).pair();
    const SharedStart started = in_flight.start(pair, parameters_, {});
    QVERIFY(!take(started, shifted_noise({96, 40}, 5).pair()));
    QVERIFY(!take(started, pair, {.confidence = true}));
    QVERIFY(!take_started(started, device(), *pair, preset_with_range("default", {0, 16}), {}));
    QVERIFY(take(started, pair));
  }

  void after_a_failure_the_pairs_take_their_turns() {
    FramesInFlight in_flight(device().options());
    const SharedPair pair = shifted_noise({96, 40}, 5).pair();
    Parameters outside = parameters_;
    outside.set(keys::kWorkCropX, 500);
    const SharedStart failing = in_flight.start(pair, outside, {});
    QVERIFY(!take_started(failing, device(), *pair, outside, {}));
    QVERIFY(!in_flight.start(pair, parameters_, {}));
  }

  void nothing_starts_under_a_limit_of_memory_or_threads() {
    const SharedPair pair = shifted_noise({96, 40}, 5).pair();
    QVERIFY(!FramesInFlight({.memory_limit = size_t{1} << 30}).start(pair, parameters_, {}));
    QVERIFY(!FramesInFlight({.threads = 1}).start(pair, parameters_, {}));
  }

  void maps_on_the_device_outlive_their_lane() {
    const SharedPair pair = make_benchmark_street({128, 48});
    const Extras extras{.keeps_device_maps = true, .depth = true};
    SharedResult result;
    {
      FramesInFlight in_flight(device().options());
      result = take(in_flight.start(pair, parameters_, extras), pair, extras);
    }
    QVERIFY(same_pixels(download(result->on_device->disparity), result->disparity));
    QVERIFY(same_pixels(on_host(result->pair)->left.planes, pair->left.planes));
    QVERIFY(same_pixels(result->depth, depth_map(result->disparity, pair->geometry.value())));
  }

  void a_steadied_stream_gives_the_bytes_of_a_loop() {
    Parameters steady = parameters_;
    steady.set(keys::kTemporalFrames, 2);
    const Extras extras{.stixels = true, .flicker = true};
    FramesInFlight in_flight(device().options());
    std::vector<Moment> moments;
    for (int frame = 0; frame < 6; ++frame) {
      const SharedPair pair = make_benchmark_street({320, 120}, frame);
      moments.push_back({.pair = pair, .started = start_match(in_flight, pair, steady, extras)});
    }
    SequencePipeline stream(device());
    SequencePipeline loop(device());
    for (const Moment& moment : moments) {
      const SharedResult ahead = stream.match_next(moment, {steady, RangePolicy::Fixed, extras});
      const SharedResult plain = loop.match_next({moment.pair}, {steady, RangePolicy::Fixed, extras});
      QVERIFY(ahead->thread != plain->thread);
      QCOMPARE(ahead->sequence.steadied_by, std::min<int>(2, ahead->sequence.number));
      QVERIFY(same_pixels(ahead->disparity, plain->disparity));
      QCOMPARE(ahead->sequence.flicker, plain->sequence.flicker);
      QCOMPARE(ahead->stixels->stixels.size(), plain->stixels->stixels.size());
    }
  }

  void a_rig_that_is_knocked_is_corrected_in_the_pairs_in_flight() {
    const ImagePair level = sample_crop();
    const ImagePair knocked{level.left, moved_view(level.right, {0, 4})};
    const Settings settings{preset_with_range("default", {0, 64}), RangePolicy::Fixed};
    SequencePipeline pipeline(device());
    RigMatcher matcher(device(), pipeline);
    FramesInFlight in_flight(device().options());
    std::vector<RigMatcher::Submitted> submitted;
    for (const ImagePair& views : {level, knocked, knocked})
      submitted.push_back(
          matcher.submit({uploaded_pair(device(), {views.left, views.right}), settings, {}}, &in_flight));
    for (size_t frame = 0; frame < submitted.size(); ++frame)
      QCOMPARE(std::abs(cvRound(matcher.receive(submitted[frame])->pair->corrections.shift)),
               frame == 0 ? 0 : 4);
  }
};

VERGENCE_SUITE(FramesInFlightTest, "frames_in_flight");

}  // namespace vergence::test

#include "frames_in_flight_test.moc"
