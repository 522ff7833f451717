#include "app/jobs/frame_loop.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <QThread>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <thread>
#include <unordered_set>

#include "app/cli/options.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class FrameLoopTest : public QObject {
  Q_OBJECT

  Scratch folder_;

  FrameLoop loop_over_six_frames() const {
    return {
        open_input({{folder_ / "left", folder_ / "right"}}), frames_between(0, 5), {{}, RangePolicy::Fixed}};
  }

 private slots:
  void initTestCase() {
    const ImagePair pair = shifted_noise({40, 20}, 3);
    for (const char* side : {"left", "right"}) std::filesystem::create_directory(folder_ / side);
    for (int frame = 0; frame < 6; ++frame) {
      folder_.write_image(fmt::format("left/{}.png", frame), pair.left);
      folder_.write_image(fmt::format("right/{}.png", frame), pair.right);
    }
    folder_.write("right/1.png", "not a picture");
  }

  void the_threads_option_bounds_the_loop_opencv_and_every_device() {
    const int opencv_threads = cv::getNumThreads();
    const int device_threads = Device({DeviceChoice::Cpu}).threads();
    {
      CLI::App command;
      DeviceOptions options;
      add_device_options(command, options);
      command.parse("--threads 1");

      std::mutex mutex;
      std::unordered_set<std::thread::id> threads;
      const auto note_thread = [&](const auto&...) {
        QThread::msleep(5);  // Any other thread gets time to take a share.
        const std::scoped_lock lock(mutex);
        threads.insert(std::this_thread::get_id());
      };
      FrameLoop loop = loop_over_six_frames();
      loop.finish = loop.report = note_thread;
      for_each_frame(loop);
      QCOMPARE(threads.size(), 1U);
      cv::parallel_for_({0, 8}, std::function<void(const cv::Range&)>(note_thread));
      QCOMPARE(threads.size(), 1U);
      Device unasked({DeviceChoice::Cpu});  // The input check makes one like it.
      unasked.parallel_for(8, note_thread);
      QCOMPARE(threads.size(), 1U);
      QCOMPARE(unasked.threads(), 1);
    }
    QCOMPARE(cv::getNumThreads(), opencv_threads);
    QCOMPARE(Device({DeviceChoice::Cpu}).threads(), device_threads);
  }

  void a_frame_that_fails_in_any_step_is_reported_in_order_and_skipped() {
    FrameLoop loop = loop_over_six_frames();
    loop.match = [](const OpenFrame& frame, const Parameters&) {
      if (frame.index == 2) throw Error("No memory.");
      return std::make_shared<const MatchResult>();
    };
    loop.finish = [](const FrameOutcome& outcome) {
      if (outcome.index == 4) throw Error("No space.");
    };
    std::string story;
    loop.report = [&](const FrameOutcome& outcome) {
      story += fmt::format("{}:{} ", outcome.index, outcome.failure.substr(0, 9));
    };
    for_each_frame(loop);
    QCOMPARE(story, "0: 1:Cannot re 2:No memory 3: 4:No space. 5: ");
  }

  void cancelling_ends_the_loop() {
    FrameLoop loop = loop_over_six_frames();
    size_t last_matched = 0;
    loop.match = [&](const OpenFrame& frame, const Parameters&) {
      last_matched = frame.index;
      if (frame.index == 2) throw Cancelled();
      return SharedResult();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, for_each_frame(loop));
    QCOMPARE(last_matched, 2U);
  }
};

VERGENCE_SUITE(FrameLoopTest, "frame_loop");

}  // namespace vergence::test

#include "frame_loop_test.moc"
