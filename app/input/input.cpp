#include "app/input/input.h"

#include <fmt/format.h>
#include <map>
#include <mutex>

#include "app/core/failure.h"
#include "app/input/rig.h"
#include "app/source/truth_lookup.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

using SharedRig = std::shared_ptr<const Rig>;

/// A few of the items: the first, and then others that are spread over the rest.
std::vector<size_t> samples_of(const std::vector<size_t>& items) {
  std::vector<size_t> samples;
  for (const int eighths : {0, 4, 2, 6, 1, 3, 5, 7, 8}) {
    const size_t item = items[(items.size() - 1) * eighths / 8];
    if (std::ranges::count(samples, item) == 0) samples.push_back(item);
  }
  return samples;
}

/// Examines the same frames whichever one was asked for, so that every run and every shard agrees. A clip may
/// start with a black frame or a title, so one sound frame outweighs the others. The result is null if none
/// of them has this size.
SharedRig examine_sequence(const Source& source, const FrameInfo& info, cv::Size size,
                           const InputOptions& options) {
  std::vector<size_t> frames;
  for (size_t index = 0; index < source.size(); ++index) {
    if (source.describe(index).calibration == info.calibration) frames.push_back(index);
  }
  SharedRig verdict;
  for (const size_t index : samples_of(frames)) {
    RawViews raw;
    // A frame that cannot be read is reported when it is asked for.
    if (!failure_of([&] { raw = develop(source.read(index), options.corrections); }).empty()) continue;
    if (raw.pair.size() != size) continue;
    auto rig = std::make_shared<const Rig>(examine_rig(raw.pair, source.describe(index), options));
    if (!options.corrections.check || (rig->screening.has_evidence && !rig->screening.fault)) return rig;
    if (!verdict || (rig->screening.has_evidence && !verdict->screening.has_evidence)) verdict = rig;
  }
  return verdict;
}

DisparityRange covering_both(DisparityRange a, DisparityRange b) {
  const int min = std::min(a.min, b.min);
  return {min, std::min(std::max(a.max(), b.max()) - min + 1, kMaxDisparityCount)};
}

/// Only this frame's range grows, so that no frame's result depends on which others were matched.
RangeEstimate grown_to_fit(DisparityRange shared, const StereoPair& pair) {
  if (!seems_to_exceed(pair, shared)) return {shared, {}, true};
  const RangeEstimate own = estimate_range(pair);
  const DisparityRange grown = own.is_measured ? covering_both(shared, own.range) : shared;
  if (grown == shared) return {shared, {}, true};
  return {grown,
          fmt::format("Frames that outgrow the sequence's disparity range, {} to {}, get a wider one.",
                      shared.min, shared.max()),
          true};
}

}  // namespace

/// What a sequence works out once.
struct Input::Memo {
  std::mutex rigs_mutex;
  std::map<std::tuple<int, int, std::vector<Path>>, SharedRig> rigs;
  int unexamined_frames = 0;
  std::mutex range_mutex;
  bool has_measured_range = false;
  std::optional<DisparityRange> range;

  SharedRig rig_of_sequence(const Source& source, const FrameInfo& info, cv::Size size,
                            const InputOptions& options) {
    const std::scoped_lock lock(rigs_mutex);
    const std::tuple key(size.width, size.height, info.calibration);
    // A camera's first pictures may be black, so it is examined again now and then, until one tells.
    constexpr int kLivePatience = 30;
    if (source.is_live && options.corrections.check && rigs.contains(key) &&
        (!rigs[key] || !rigs[key]->screening.has_evidence) && ++unexamined_frames % kLivePatience == 0)
      rigs.erase(key);
    if (!rigs.contains(key)) rigs.emplace(key, examine_sequence(source, info, size, options));
    return rigs[key];
  }
};

Input::Input(SharedSource source, InputOptions options)
    : source_(std::move(source)), options_(std::move(options)), memo_(std::make_unique<Memo>()) {}

Input::~Input() = default;

Frame Input::frame(size_t index) const {
  if (index >= size())
    throw Error(
        fmt::format("There is no frame {}, so give --frame a number from 0 to {}.", index, size() - 1));
  InputOptions options = options_;
  if (source_->has_one_view) options.corrections.check = false;
  if (source_->is_ordered_by_format && !options.corrections.swap) options.corrections.order_is_given = true;

  const FrameInfo info = source_->describe(index);
  const RawViews raw = develop(source_->read(index), options.corrections);
  SharedRig rig = source_->is_live || (source_->is_sequence && size() > 1)
                      ? memo_->rig_of_sequence(*source_, info, raw.pair.size(), options)
                      : nullptr;
  const bool stands_alone = !rig;
  if (stands_alone) rig = std::make_shared<const Rig>(examine_rig(raw.pair, info, options));
  const CameraSetup& camera = rig->camera;

  StereoPair pair = rig->apply_to(raw.pair);
  pair.camera = options_.camera;
  pair.corrections = options_.corrections;
  pair.corrections.shift = rig->shift;

  Frame frame{index,
              info.name,
              nullptr,
              nullptr,
              camera.range,
              camera.has_rig,
              camera.rectification,
              camera.notices,
              rig->screening.fault};
  frame.rig = rig;
  if (stands_alone) frame.measured_range = rig->screening.range;
  if (raw.was_mosaic && options.corrections.bayer == Bayer::Auto)
    frame.notices.emplace_back(
        "The views are Bayer mosaics, and were developed to grey. Name the pattern with --bayer for colour.");
  if (raw.has_black_border)
    frame.notices.emplace_back("The black border around the views is taken as invalid.");
  if (const double found = rig->shift - options_.corrections.shift; found != 0) {
    frame.notices.push_back(
        pair.is_vertical
            ? fmt::format("The columns did not line up, so the lower view was moved {} by {:g} px.",
                          found > 0 ? "right" : "left", std::abs(found))
            : fmt::format("The rows did not line up, so the right view was moved {} by {:g} px.",
                          found > 0 ? "down" : "up", std::abs(found)));
  }
  // Truth that lies beside the files is that of the left view as it was.
  if (!camera.warp || !options_.truth.disparity.empty()) {
    const PairTruth found = read_truth_of(pair, options_.truth);
    frame.truth = found.truth;
    for (const Finding& notice : found.notices) frame.notices.push_back(notice.message);
  }
  frame.pair = std::make_shared<const StereoPair>(std::move(pair));
  return frame;
}

std::optional<DisparityRange> Input::shared_range() const {
  if (!source_->is_sequence || size() == 1) return std::nullopt;
  const std::scoped_lock lock(memo_->range_mutex);
  const size_t samples = memo_->has_measured_range ? 0 : std::min<size_t>(size(), 4);
  for (size_t sample = 0; sample < samples; ++sample) {
    // The other samples will do if this one cannot be read.
    failure_of([&] {
      const RangeEstimate found =
          estimate_range(along_rows(*frame(sample * (size() - 1) / (samples - 1)).pair));
      if (found.is_measured) memo_->range = covering_both(memo_->range.value_or(found.range), found.range);
    });
  }
  memo_->has_measured_range = true;
  return memo_->range;
}

std::optional<RangeEstimate> Input::range_for(const Frame& frame, RangePolicy policy) const {
  if (policy == RangePolicy::Fixed || source_->has_one_view) return std::nullopt;
  const bool is_given = policy == RangePolicy::Default && frame.given_range;
  // Some data sets, such as ETH3D, state the image's width where they mean that they know no range.
  if (is_given &&
      frame.given_range->count < std::min<double>(0.9 * frame.pair->size().width, kMaxDisparityCount))
    return RangeEstimate{*frame.given_range};
  if (const std::optional<DisparityRange> shared = shared_range())
    return grown_to_fit(*shared, along_rows(*frame.pair));
  RangeEstimate own = frame.measured_range ? *frame.measured_range : estimate_range(along_rows(*frame.pair));
  if (is_given && own.is_measured)
    own.notice = "The data set's disparity range is only the image's width, so the range was measured.";
  return own;
}

}  // namespace vergence
