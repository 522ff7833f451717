// What the classes of vergence.h hold, and what their files share.
#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "app/jobs/device_notices.h"
#include "app/jobs/rig_matcher.h"
#include "app/library/notices.h"
#include "app/library/vergence.h"
#include "app/sequence/drive.h"

namespace vergence {

using library::with_plain_errors;

struct StereoMatcher::State : std::enable_shared_from_this<State> {
  explicit State(const DeviceOptions& options) : device(options) {}

  /// Gives `work` this state to itself, and puts what it asks of the device on `stream`.
  template <class Work>
  auto use(const Work& work, StreamHandle stream = kOwnStream) {
    const std::scoped_lock lock(mutex);
    return with_plain_errors([&] {
      std::packaged_task<std::invoke_result_t<Work>()> task(work);
      device.backend().run_on(stream, std::ref(task));
      return task.get_future().get();
    });
  }

  /// Likewise for a change that makes all that was found out about the rig void.
  void change_options(const std::function<void()>& change) {
    use([&] {
      refuse_if_submitted();
      change();
      rig_matcher.forget_rig();
      last_input.reset();
    });
  }

  void refuse_if_submitted() const {
    if (!submitted.empty()) throw Error("Receive or discard the submitted pairs first.");
  }

  /// What is left to do for a pair when its turn comes.
  using Turn = std::function<std::shared_ptr<StereoResult::State>()>;
  /// With `ahead`, the work starts at once.
  Turn take_views(const Pixels& left, const Pixels& right, StreamHandle stream, std::optional<double> time_s,
                  const Extras& extras, bool ahead);
  Turn take_frame(const SharedSource& source, size_t index, const Extras& extras, bool ahead);
  Extras extras_with_depth(bool with_depth) const {
    Extras extras = of_sequence;
    extras.depth = with_depth;
    return extras;
  }

  SharedResult match(const OpenFrame& frame, const Settings& its_settings, const Extras& extras);
  void follow_skipped_frame(const Settings& its_settings);
  /// Throws Error unless there is a drive in metres, and the file can be written.
  const Drive& drive_to_save(const Path& file) const;

  InputOptions input_options() const { return given.over(settings.saved); }

  void note_pair(const Findings& of_pair, const SharedRig& its_rig) {
    notices = of_pair;
    add_new(notices, given.notices_of(settings.saved));
    rig = its_rig;
  }

  std::mutex mutex;
  Device device;
  SequencePipeline pipeline{device};
  RigMatcher rig_matcher{device, pipeline};
  Settings settings;
  GivenOptions given;
  SharedInput last_input;  ///< It remembers the rig and the range of a sequence of files.
  Findings notices = notices_of(device);
  SharedRig rig;               ///< That of the last pair.
  std::optional<Drive> drive;  ///< It is there once a sequence has been started.
  Extras of_sequence;
  SharedInput followed_input;
  std::optional<size_t> last_index;  ///< Its frame that was matched last.
  FramesInFlight in_flight{device.options()};
  std::deque<Turn> submitted;
};

struct StereoResult::State {
  std::shared_ptr<StereoMatcher::State> matcher;
  SharedResult result;
  StreamHandle stream;
  Findings notices = matcher->notices;
  SharedRig rig = matcher->rig;
  std::optional<double> time_s;
  std::optional<cv::Affine3d> pose;
  Settings settings = matcher->settings;
  SharedInput input;  ///< It is null for views in memory.
  SharedTruth truth;
  std::mutex notices_mutex;  ///< Reading the notices need not wait for the matcher.

  State(std::shared_ptr<StereoMatcher::State> source, SharedResult matched, StreamHandle used_stream)
      : matcher(std::move(source)), result(std::move(matched)), stream(used_stream) {
    add_new(notices, result->notices);
    if (!matcher->drive) return;
    matcher->drive->add(*result);
    pose = matcher->drive->trajectory().poses().back().to_world;
  }

  template <class Work>
  auto use(const Work& work) {
    return matcher->use(work, stream);
  }

  /// Matches the pair again, for what the first time left out. Stages that are still cached do not run.
  SharedResult with(const Extras& extras) const { return matcher->pipeline.complete(*result, extras); }

  const cv::Affine3d& sequence_pose() const {
    if (!pose) throw Error("This is known only for the frames of a sequence that was started before them.");
    return *pose;
  }

  void add_notices(const Findings& more) {
    const std::scoped_lock lock(notices_mutex);
    add_new(notices, more);
  }
};

struct StereoFrames::State {
  SharedSource source;
};

struct TrueDisparity::State {
  SharedTruth truth;
};

}  // namespace vergence
