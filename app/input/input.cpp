#include "app/input/input.h"

#include <fmt/format.h>
#include <mutex>

#include "app/input/camera_setup.h"
#include "app/io/truth_lookup.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

SharedPair read_in_order(const Source& source, size_t index, const Corrections& corrections) {
  const SharedPair pair = source.read(index);
  return corrections.swap ? swapped(*pair) : pair;
}

DisparityRange covering_both(DisparityRange a, DisparityRange b) {
  const int min = std::min(a.min, b.min);
  return {min, std::min(std::max(a.max(), b.max()) - min + 1, kMaxDisparityCount)};
}

}  // namespace

/// What a sequence works out once.
struct Input::Memo {
  std::mutex camera_mutex;
  std::shared_ptr<const CameraSetup> camera;
  std::pair<cv::Size, std::vector<Path>> camera_key;
  std::mutex range_mutex;
  std::optional<RangeEstimate> range;

  std::shared_ptr<const CameraSetup> camera_for(const Input& input, const StereoPair& pair, size_t index);
};

std::shared_ptr<const CameraSetup> Input::Memo::camera_for(const Input& input, const StereoPair& pair,
                                                           size_t index) {
  const Source& source = *input.source();
  const FrameInfo info = source.describe(index);
  if (!source.is_sequence)
    return std::make_shared<const CameraSetup>(set_up_camera(pair, info, input.options()));

  const std::scoped_lock lock(camera_mutex);
  const std::pair key(pair.size(), info.calibration);
  if (camera && key == camera_key) return camera;
  // The rig's first good frame decides, so that every run and every shard rectifies alike.
  SharedPair first;
  for (size_t earlier = 0; earlier < index && !first; ++earlier) {
    if (source.describe(earlier).calibration != info.calibration) continue;
    try {
      first = read_in_order(source, earlier, input.options().corrections);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is reported when it is asked for.
    }
  }
  camera = std::make_shared<const CameraSetup>(
      set_up_camera(first && first->size() == pair.size() ? *first : pair, info, input.options()));
  camera_key = key;
  return camera;
}

Input::Input(SharedSource source, InputOptions options)
    : source_(std::move(source)), options_(std::move(options)), memo_(std::make_unique<Memo>()) {}

Input::~Input() = default;

Frame Input::frame(size_t index) const {
  if (index >= size()) {
    throw Error(
        fmt::format("There is no frame {}, so give --frame a number from 0 to {}.", index, size() - 1));
  }
  const SharedPair raw = read_in_order(*source_, index, options_.corrections);
  const std::shared_ptr<const CameraSetup> camera = memo_->camera_for(*this, *raw, index);
  StereoPair pair = camera->warp ? warped(*raw, *camera->warp) : *raw;
  if (options_.corrections.shift != 0)
    pair = warped(pair, shifting_warp(options_.corrections.shift, pair.size()));
  pair.geometry = camera->geometry;
  pair.corrections = options_.corrections;
  pair.other_files = camera->files;

  Frame frame{index,           source_->describe(index).name, nullptr,        nullptr, camera->range,
              camera->has_rig, camera->rectification,         camera->notices};
  // Truth that lies beside the files is that of the left view as it was.
  if (!camera->warp || !options_.truth.disparity.empty()) {
    const PairTruth found = read_truth_of(pair, options_.truth);
    frame.truth = found.truth;
    if (!found.notice.empty()) frame.notices.push_back(found.notice);
  }
  frame.pair = std::make_shared<const StereoPair>(std::move(pair));
  return frame;
}

RangeEstimate Input::automatic_range(const Frame& frame) const {
  if (!source_->is_sequence || size() == 1) return estimate_range(*frame.pair);

  const std::scoped_lock lock(memo_->range_mutex);
  if (memo_->range) return *memo_->range;
  const size_t samples = std::min<size_t>(size(), 4);
  for (size_t sample = 0; sample < samples; ++sample) {
    const size_t index = sample * (size() - 1) / (samples - 1);
    try {
      const RangeEstimate found = estimate_range(*(index == frame.index ? frame : this->frame(index)).pair);
      if (!found.notice.empty()) continue;
      memo_->range = {memo_->range ? covering_both(memo_->range->range, found.range) : found.range};
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the other frames will do.
    }
  }
  if (!memo_->range) memo_->range = estimate_range(*frame.pair);
  return *memo_->range;
}

std::optional<RangeEstimate> Input::range_for(const Frame& frame, RangePolicy policy) const {
  if (policy == RangePolicy::Fixed || source_->has_one_view) return std::nullopt;
  if (policy == RangePolicy::Default && frame.given_range) return RangeEstimate{*frame.given_range};
  return automatic_range(frame);
}

}  // namespace vergence
