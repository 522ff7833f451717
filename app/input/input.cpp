#include "app/input/input.h"

#include <fmt/format.h>
#include <bit>
#include <map>
#include <mutex>

#include "app/core/failure.h"
#include "app/source/truth_lookup.h"
#include "app/stages/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// A few of the items: the first, and then others that are spread over the rest.
std::vector<size_t> samples_of(const std::vector<size_t>& items) {
  std::vector<size_t> samples;
  for (const int eighths : {0, 4, 2, 6, 1, 3, 5, 7, 8}) {
    const size_t item = items[(items.size() - 1) * eighths / 8];
    if (std::ranges::count(samples, item) == 0) samples.push_back(item);
  }
  return samples;
}

/// Pairs are frames of one rig only if they agree in this.
std::array<int, 8> format_of(const StereoPair& pair) {
  const cv::Size right = pair.size(1);
  return {pair.size().width,  pair.size().height,  right.width,     right.height,
          pair.left.channels, pair.right.channels, pair.left.depth, pair.right.depth};
}

DisparityRange covering_both(DisparityRange a, DisparityRange b) {
  const int min = std::min(a.min, b.min);
  return {min, std::min(std::max(a.max(), b.max()) - min + 1, kMaxDisparityCount)};
}

/// Only this frame's range grows, so that no frame's result depends on which others were matched.
RangeEstimate grown_to_fit(DisparityRange shared, const StereoPair& pair) {
  const std::optional<RangeEstimate> own = estimate_range_if_exceeded(pair, shared);
  const DisparityRange grown = own && own->is_measured ? covering_both(shared, own->range) : shared;
  if (grown == shared) return {shared, {}, true};
  return {grown,
          {{"range_widened",
            fmt::format("Frames that outgrow the sequence's disparity range, {} to {}, get a wider one.",
                        shared.min, shared.max())}},
          true};
}

}  // namespace

void check_frame_index(const Source& source, size_t index) {
  if (index >= source.size())
    throw Error(fmt::format("There is no frame {}; the last is {}.", index, source.size() - 1), {{"frame"}});
}

/// What a sequence works out once.
struct Input::Memo {
  struct KnownRig {
    SharedRig rig;
    unsigned frames = 0;  ///< Those that have come since the first which was not blank.
  };

  std::mutex rigs_mutex;
  std::map<std::pair<std::array<int, 8>, std::vector<Path>>, KnownRig> rigs;

  std::mutex size_mutex;
  std::optional<cv::Size> first_size;

  std::mutex range_mutex;
  bool has_measured_range = false;
  std::optional<DisparityRange> range;
  unsigned live_frames = 0;
};

Input::Input(SharedSource source, InputOptions options, size_t first)
    : source_(std::move(source)),
      options_(std::move(options)),
      first_(first),
      memo_(std::make_unique<Memo>()) {}

Input::~Input() = default;

cv::Size Input::first_size(const StereoPair& stored, const FrameInfo& info) const {
  const std::scoped_lock lock(memo_->size_mutex);
  std::optional<cv::Size>& known = memo_->first_size;
  for (size_t index = first_;
       !known && !source_->is_live && index < size() && source_->describe(index).name != info.name; ++index) {
    // A frame that cannot be read is reported when it is asked for.
    failure_of([&] { known = source_->read(index)->size(); });
  }
  if (!known) known = stored.size();
  return *known;
}

SharedRig Input::estimate_rig(const SharedPair& stored, const FrameInfo& info) const {
  Corrections corrections = options_.corrections;
  corrections.check &= !source_->has_one_view;
  corrections.order_is_given |= source_->is_ordered_by_format && !corrections.swap;
  CameraOptions camera = options_.camera;
  if (camera.focal_px && !camera.typed_for) camera.typed_for = first_size(*stored, info);
  Rig rig = Rig::estimate(*on_host(stored), info, camera, corrections);
  rig.description.corrections.check = options_.corrections.check;
  rig.description.corrections.order_is_given = options_.corrections.order_is_given;
  return std::make_shared<const Rig>(std::move(rig));
}

/// Takes the same frames whichever one was asked for, so that every run and every shard agrees. A clip may
/// start with a black frame or a title, so one sound frame outweighs the others.
SharedRig Input::estimate_rig_from_samples(const StereoPair& like, const FrameInfo& info) const {
  std::vector<size_t> frames;
  for (size_t index = 0; index < size(); ++index) {
    if (source_->describe(index).calibration == info.calibration) frames.push_back(index);
  }
  const auto merit = [](const SharedRig& rig) {
    if (!rig || !rig->has_evidence) return rig ? 1 : 0;
    return rig->fault()                                                                   ? 2
           : std::ranges::count(rig->findings, "ambiguous_calibration", &Finding::id) > 0 ? 3
                                                                                          : 4;
  };
  SharedRig best;
  for (const size_t index : samples_of(frames)) {
    SharedPair sample;
    // A frame that cannot be read is reported when it is asked for.
    if (fault_of([&] { sample = source_->read(index); }) || format_of(*sample) != format_of(like)) continue;
    const SharedRig rig = estimate_rig(sample, source_->describe(index));
    if (merit(rig) > merit(best)) best = rig;
    if (merit(best) == 4) break;
  }
  return best;
}

SharedRig Input::shared_rig(const SharedPair& stored, const FrameInfo& info) const {
  if (!source_->is_live && (!source_->is_sequence || size() == 1)) return nullptr;
  const std::scoped_lock lock(memo_->rigs_mutex);
  Memo::KnownRig& known = memo_->rigs[{format_of(*stored), info.calibration}];

  if (!source_->is_live) {
    if (!known.rig) known.rig = estimate_rig_from_samples(*stored, info);
    return known.rig;
  }
  // A camera's first pictures may be black, so it is estimated again, less and less often, until one tells.
  constexpr unsigned kLongestWait = 32;
  const bool has_verdict = known.rig && !known.rig->was_blank;
  if (has_verdict) ++known.frames;
  const bool is_due = std::has_single_bit(known.frames) || known.frames % kLongestWait == 0;
  if (!has_verdict || (is_due && !known.rig->has_evidence)) known.rig = estimate_rig(stored, info);
  return known.rig;
}

Frame Input::frame(size_t index) const {
  check_frame_index(*source_, index);
  const auto [stored, info] = source_->read_described(index);
  Frame frame{index, info.name, nullptr, nullptr, shared_rig(stored, info)};
  if (!frame.rig) {
    frame.rig = estimate_rig(stored, info);
    frame.measured_range = frame.rig->measured_range;
  }
  frame.pair = frame.rig->apply(stored);
  frame.time_s = info.time_s;
  // Truth that lies beside the files is that of the left view as it was.
  if (!frame.rig->is_resampled || !options_.truth.disparity.empty()) {
    const PairTruth found = read_truth_of(*frame.pair, options_.truth);
    frame.truth = found.truth;
    frame.notices = found.notices;
  }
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

/// The range grows at once, but shrinks only now and then and by much, so that the colours stay calm.
RangeEstimate Input::live_range(const StereoPair& pair) const {
  constexpr unsigned kFramesBeforeShrinking = 64;
  const std::scoped_lock lock(memo_->range_mutex);
  std::optional<DisparityRange>& range = memo_->range;
  if (!range || ++memo_->live_frames % kFramesBeforeShrinking == 0) {
    RangeEstimate own = estimate_range(pair);
    if (own.is_measured && (!range || 2 * own.range.count < range->count)) range = own.range;
    if (!range) return own;
  }
  range = grown_to_fit(*range, pair).range;
  return {*range, {}, true};
}

std::optional<RangeEstimate> Input::range_for(const Frame& frame, RangePolicy policy) const {
  if (policy == RangePolicy::Fixed || source_->has_one_view) return std::nullopt;
  const bool is_given = policy == RangePolicy::Default && frame.rig->stated_range;
  // Some data sets, such as ETH3D, state the image's width where they mean that they know no range.
  if (is_given &&
      frame.rig->stated_range->count < std::min<double>(0.9 * frame.pair->size().width, kMaxDisparityCount))
    return RangeEstimate{*frame.rig->stated_range};
  if (source_->is_live) return live_range(along_rows(*frame.pair));
  if (const std::optional<DisparityRange> shared = shared_range())
    return grown_to_fit(*shared, along_rows(*frame.pair));
  RangeEstimate own =
      frame.measured_range ? *frame.measured_range : estimate_range(along_rows(*on_host(frame.pair)));
  if (is_given && own.is_measured)
    own.notices = {{"range_measured",
                    "The data set's disparity range is only the image's width, so the range was measured."}};
  return own;
}

}  // namespace vergence
