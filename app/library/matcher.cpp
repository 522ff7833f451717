#include "app/core/beside.h"
#include "app/core/failure.h"
#include "app/export/exports.h"
#include "app/io/files.h"
#include "app/jobs/open_clip.h"
#include "app/jobs/safeguards.h"
#include "app/library/arguments.h"
#include "app/library/states.h"
#include "app/superres/superres_file.h"

namespace vergence {
namespace {

/// cudaStreamLegacy, which is what a null stream means to a program that does not say otherwise.
constexpr StreamHandle kDefaultStream = 1;

Disparities copy_of_maps(const StereoResult& result) {
  const Pixels map = result.disparity();
  const Pixels classes = result.outliers();
  const size_t count = static_cast<size_t>(map.width) * map.height;
  return {map.width,
          map.height,
          {map.values<float>(), map.values<float>() + count},
          {classes.values<uint8_t>(), classes.values<uint8_t>() + count}};
}

Pixels pixels_of_rows(const PixelRows& rows, const std::string& view) {
  Pixels pixels{rows.data, rows.width, rows.height, rows.channels};
  if (rows.stride == 0) return pixels;
  pixels.steps = {static_cast<ptrdiff_t>(rows.stride), rows.channels, 1};
  if (pixels.steps->row < ptrdiff_t{rows.width} * rows.channels)
    throw Failure(library::notices_of(
        {finding_of(Error("Cannot use the " + view + " view: its stride is shorter than a row."))})[0]);
  return pixels;
}

std::optional<Camera> camera_of(const ClipOptions& options) {
  return library::choice_of<Camera>("camera", kCameraNames, options.camera);
}

Pixels rebuild(Device& device, const SharedSource& clip, const Parameters& parameters,
               const ClipOptions& options, Findings& notices) {
  SuperresRequest request{clip, camera_of(options).value_or(Camera::Left),
                          options.reference.value_or(clip->size() / 2), parameters};
  if (options.region) {
    const auto [x, y, width, height] = *options.region;
    request.region = {x, y, width, height};
    if (request.region.empty()) throw Error("The region's width and height must be at least 1.");
  }
  const SharedSuperres result = SuperResolver(device).resolve(request);
  add_new(notices, result->notices);
  return library::pixels_of(superres_values(*result, result->depth));
}

}  // namespace

StereoMatcher::StereoMatcher(const std::string& device)
    : state_(with_plain_errors([&] { return std::make_shared<State>(device_named(device)); })) {}

StereoMatcher::StereoMatcher(StereoMatcher&&) noexcept = default;
StereoMatcher& StereoMatcher::operator=(StereoMatcher&&) noexcept = default;
StereoMatcher::~StereoMatcher() = default;

std::string StereoMatcher::device() const {
  return state_->device.name();
}

void StereoMatcher::load_preset(const std::string& name_or_file) {
  state_->change_options([&] { state_->settings = load_settings(name_or_file); });
}

void StereoMatcher::set(const std::string& key, const std::string& value) {
  const std::scoped_lock lock(state_->mutex);
  with_plain_errors([&] { state_->settings.set(parameter_named(key), value); });
}

void StereoMatcher::set_network(const Path& file, const std::string& python) {
  state_->use([&] { state_->settings.use_network(file, python); });
}

void StereoMatcher::set_view_options(const ViewOptions& options) {
  state_->change_options([&] {
    GivenOptions given = library::given_options_of(options);
    given.skips_check = state_->given.skips_check;
    state_->given = given;
    state_->rig_matcher.forget_size();
  });
}

void StereoMatcher::set_input_check(bool is_on) {
  state_->change_options([&] { state_->given.skips_check = !is_on; });
}

void StereoMatcher::set_stop_check(std::function<bool()> should_stop) {
  const std::scoped_lock lock(state_->mutex);
  state_->device.set_cancel_check(std::move(should_stop));
}

std::vector<std::string> StereoMatcher::notices() const {
  return library::texts_of(findings());
}

std::vector<Notice> StereoMatcher::findings() const {
  const std::scoped_lock lock(state_->mutex);
  return library::notices_of(state_->notices);
}

std::optional<RectifiedCamera> StereoMatcher::camera() const {
  const std::scoped_lock lock(state_->mutex);
  return library::camera_of(state_->rig);
}

StereoResult StereoMatcher::run(const Pixels& left, const Pixels& right, void* stream,
                                std::optional<double> time_s) {
  State& state = *state_;
  const StreamHandle handle =
      left.is_on_gpu ? std::max(reinterpret_cast<StreamHandle>(stream), kDefaultStream) : kOwnStream;
  const auto work = [&] {
    state.refuse_if_submitted();
    Extras extras = state.of_sequence;
    extras.stays_on_device = left.is_on_gpu;
    return state.take_views(left, right, handle, time_s, extras, false)();
  };
  return StereoResult(state.use(work, handle));
}

StereoResult StereoMatcher::run(const StereoFrames& frames, size_t index) {
  State& state = *state_;
  return StereoResult(state.use([&] {
    state.refuse_if_submitted();
    return state.take_frame(frames.state_->source, index, state.of_sequence, false)();
  }));
}

void StereoMatcher::submit(const Pixels& left, const Pixels& right, std::optional<double> time_s,
                           bool with_depth) {
  State& state = *state_;
  state.use([&] {
    if (left.is_on_gpu)
      throw Error("Views on the GPU are not submitted, since matching them does not wait anyway.");
    state.submitted.push_back(
        state.take_views(left, right, kOwnStream, time_s, state.extras_with_depth(with_depth), true));
  });
}

void StereoMatcher::submit(const StereoFrames& frames, size_t index, bool with_depth) {
  State& state = *state_;
  state.use([&] {
    state.submitted.push_back(
        state.take_frame(frames.state_->source, index, state.extras_with_depth(with_depth), true));
  });
}

StereoResult StereoMatcher::receive() {
  State& state = *state_;
  return StereoResult(state.use([&] {
    if (state.submitted.empty()) throw Error("No pair has been submitted.");
    const State::Turn turn = std::move(state.submitted.front());
    state.submitted.pop_front();
    return turn();
  }));
}

void StereoMatcher::discard_submitted() {
  state_->use([&] { state_->submitted.clear(); });
}

size_t StereoMatcher::frames_in_flight() {
  return kFramesInFlight;
}

void StereoMatcher::start_sequence(const SequenceOptions& options) {
  State& state = *state_;
  state.use([&] {
    state.refuse_if_submitted();
    if (options.voxel_m && !(*options.voxel_m > 0)) throw Error("A voxel's size must be above 0.");
    state.pipeline.restart();
    state.drive.emplace(options.voxel_m);
    state.last_index.reset();
    state.of_sequence = extras_for_drive(options.scene);
    state.of_sequence.flicker = true;
    state.of_sequence.stixels = state.of_sequence.obstacles = options.objects || options.scene;
  });
}

void StereoMatcher::save_poses(const Path& file, const std::string& format) {
  State& state = *state_;
  state.use([&] {
    const Trajectory& path = state.drive_to_save(file).trajectory();
    const auto chosen =
        library::choice_of<PoseFormat>("format", kPoseFormatNames, format).value_or(PoseFormat::Kitti);
    write_file(file, path.encode(chosen, state.settings.parameters.value(keys::kObjectsRate)));
    state.notices = path.notices();
  });
}

void StereoMatcher::save_scene(const Path& file) {
  State& state = *state_;
  state.use([&] {
    check_export_extension({&exports::kCloud, file});
    if (!state.of_sequence.still) fail_to_write(file, "no sequence was started with its scene");
    const Drive& drive = state.drive_to_save(file);
    write_file(file, drive.encode_scene());
    state.notices = drive.scene_notices();
  });
}

StereoMatcher::State::Turn StereoMatcher::State::take_views(const Pixels& left, const Pixels& right,
                                                            StreamHandle stream, std::optional<double> time_s,
                                                            const Extras& extras, bool ahead) {
  const SharedPair pair = library::pair_of(left, right, device, settings.range_policy == RangePolicy::Fixed);
  return [this, stream,
          waiting = rig_matcher.submit({pair, settings, input_options(), extras, time_s},
                                       ahead ? &in_flight : nullptr)] {
    const SharedResult result = rig_matcher.receive(waiting);
    note_pair(rig_matcher.notices(), rig_matcher.rig());
    auto outcome = std::make_shared<StereoResult::State>(shared_from_this(), result, stream);
    outcome->time_s = waiting.request.time_s;
    return outcome;
  };
}

StereoMatcher::State::Turn StereoMatcher::State::take_frame(const SharedSource& source, size_t index,
                                                            const Extras& extras, bool ahead) {
  if (!last_input || last_input->source() != source)
    last_input = std::make_shared<const Input>(source, input_options());
  const auto read = [this, input = last_input, index, its_settings = settings, extras, ahead] {
    OpenFrame frame = with_range(input, input->frame(index), its_settings.range_policy);
    if (ahead)
      frame.started =
          start_match(in_flight, frame.pair, frame.with_own_range(its_settings.parameters), extras);
    return frame;
  };
  // Image files are decoded side by side, but a video's frames must be read in their order.
  const bool reads_beside = ahead && !source->reads_in_order;
  const std::shared_future<OpenFrame> reading =
      reads_beside ? start_beside(read) : std::async(std::launch::deferred, read);
  if (!reads_beside) reading.wait();

  return [this, reading, its_settings = settings, extras] {
    const OpenFrame& frame = reading.get();
    note_pair(frame.all_notices(), frame.rig);
    refuse_faulty(frame, its_settings);
    if (std::exchange(followed_input, frame.input) != frame.input) last_index.reset();
    if (drive && last_index) {
      if (frame.index <= *last_index)
        throw Error(fmt::format("Frame {} cannot follow frame {} in one sequence; start another.",
                                frame.index, *last_index));
      // Frames that were left out are still followed, so that the poses stay right.
      while (*last_index + 1 < frame.index) follow_skipped_frame(its_settings);
    }
    auto outcome = std::make_shared<StereoResult::State>(shared_from_this(),
                                                         match(frame, its_settings, extras), kOwnStream);
    outcome->input = frame.input;
    outcome->truth = frame.truth;
    outcome->time_s = frame.time_s;
    return outcome;
  };
}

SharedResult StereoMatcher::State::match(const OpenFrame& frame, const Settings& its_settings,
                                         const Extras& extras) {
  SharedResult result = pipeline.match(
      frame.input, frame, {frame.with_own_range(its_settings.parameters), its_settings.range_policy, extras});
  last_index = frame.index;
  return result;
}

void StereoMatcher::State::follow_skipped_frame(const Settings& its_settings) {
  const size_t index = last_index.value() + 1;
  const auto follow = [&] {
    const OpenFrame frame =
        with_range(followed_input, followed_input->frame(index), its_settings.range_policy);
    drive.value().add(*match(frame, its_settings, of_sequence));
  };
  if (fault_of(follow)) drive.value().skip();
  last_index = index;
}

const Drive& StereoMatcher::State::drive_to_save(const Path& file) const {
  if (!drive || drive->trajectory().poses().empty())
    fail_to_write(file, "no frame of a sequence has been matched");
  if (!library::camera_of(rig)) fail_to_write(file, "it needs a calibration", {{"calib"}, {"focal"}});
  check_outputs({file}, last_input ? files_in_use(*last_input, settings) : std::vector{settings.file});
  return *drive;
}

std::array<Pixels, 2> StereoMatcher::rectify(const Pixels& left, const Pixels& right) {
  State& state = *state_;
  return state.use([&] {
    const SharedPair stored = make_stereo_pair(library::host_image_of(left, "the left view"),
                                               library::host_image_of(right, "the right view"));
    const OpenFrame frame = state.rig_matcher.prepare(stored, state.settings, state.input_options());
    state.note_pair(state.rig_matcher.notices(), frame.rig);
    return library::pixels_of(frame.pair);
  });
}

Pixels StereoMatcher::super_resolve(const std::vector<Pixels>& frames, const ClipOptions& options) {
  State& state = *state_;
  return state.use([&] {
    std::vector<cv::Mat> images;
    images.reserve(frames.size());
    for (const Pixels& frame : frames)
      images.push_back(library::host_image_of(frame, fmt::format("frame {}", images.size())));
    state.notices.clear();
    return rebuild(state.device, open_clip(images), state.settings.parameters, options, state.notices);
  });
}

Pixels StereoMatcher::super_resolve(const std::vector<Path>& inputs, const ClipOptions& options) {
  State& state = *state_;
  return state.use([&] {
    OpenClip clip = open_clip(inputs, {options.layout}, camera_of(options).has_value());
    state.notices = std::move(clip.notices);
    return rebuild(state.device, clip.source, state.settings.parameters, options, state.notices);
  });
}

Disparities StereoMatcher::match(const Path& left, const Path& right) {
  return copy_of_maps(run(StereoFrames({left, right})));
}

Disparities StereoMatcher::match(const PixelRows& left, const PixelRows& right) {
  state_->use([&] {
    if (state_->input_options().corrections.check) state_->rig_matcher.forget_rig();
  });
  return copy_of_maps(run(pixels_of_rows(left, "left"), pixels_of_rows(right, "right")));
}

}  // namespace vergence
