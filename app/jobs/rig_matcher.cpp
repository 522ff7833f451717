#include "app/jobs/rig_matcher.h"

#include "app/jobs/safeguards.h"

namespace vergence {
namespace {

/// When fewer pixels than this share of the examined pair's pass the left-right check, the rig may have
/// changed.
constexpr double kUsualConsistency = 0.9;

/// Checking the range takes longer than matching on a GPU. What lies outside it fails the left-right check,
/// so it is checked when this share of the pixels more than usual do.
constexpr double kSuspectLoss = 0.02;
constexpr double kRecoveryRate = 0.02;

double consistent_share_of(const cv::Mat1b& outliers) {
  constexpr int kRowStep = 16;
  int count = 0;
  for (int y = 0; y < outliers.rows; y += kRowStep) {
    const uint8_t* row = outliers[y];
    for (int x = 0, width = outliers.cols; x < width; ++x) count += row[x] == kConsistent ? 1 : 0;
  }
  return count / static_cast<double>(divide_up(outliers.rows, kRowStep) * outliers.cols);
}

}  // namespace

SharedResult RigMatcher::match_frame(const OpenFrame& frame, const Request& request, bool is_again) {
  const Settings& settings = request.settings;
  const Extras& extras = request.extras;
  notices_ = frame.all_notices();
  rig_ = frame.rig;
  if (extras.stays_on_device && settings.range_policy != RangePolicy::Fixed) {
    notices_.push_back({"copied_to_host",
                        "Until range.count is set, each pair is copied to the host to measure its range."});
  } else if (extras.stays_on_device && frame.rig->needs_host()) {
    notices_.push_back(
        {"copied_to_host", "Bayer mosaics and the views of a vertical rig are copied to the host."});
  }
  const Parameters parameters = frame.with_own_range(settings.parameters);
  return pipeline_.match_next({frame.pair, request.time_s, parameters.range(), frame.started},
                              {parameters, settings.range_policy, extras}, is_again);
}

RigMatcher::Submitted RigMatcher::submit(Request request, FramesInFlight* in_flight) {
  OpenFrame frame = prepare(request.stored, request.settings, request.options);
  if (in_flight != nullptr) {
    device_.wait();
    frame.started = start_match(*in_flight, frame.pair, frame.with_own_range(request.settings.parameters),
                                request.extras);
  }
  return {std::move(request), std::move(frame), rig_changes_};
}

SharedResult RigMatcher::receive(Submitted submitted) {
  const auto& [stored, settings, options, extras, time_s] = submitted.request;
  OpenFrame& frame = submitted.frame;
  if (submitted.rig_changes != rig_changes_) frame = prepare(stored, settings, options);
  SharedResult result = match_frame(frame, submitted.request, false);
  if (!options.corrections.check || extras.stays_on_device) return result;

  if (watched_rig_ == frame.rig &&
      consistent_share_of(result->outliers) < kUsualConsistency * consistent_share_) {
    forget_rig();
    ++rig_changes_;
    frame = prepare(stored, settings, options);
    result = match_frame(frame, submitted.request, true);
  }
  const double share = consistent_share_of(result->outliers);
  const bool is_new_rig = std::exchange(watched_rig_, frame.rig) != frame.rig;
  if (is_new_rig) consistent_share_ = share;
  if (is_new_rig || was_outgrown_ || share < share_within_range_ - kSuspectLoss) {
    const std::optional<Finding> outgrown = find_range_outgrown(frame, settings.parameters);
    if (outgrown) notices_.push_back(*outgrown);
    was_outgrown_ = outgrown.has_value();
    share_within_range_ = share;
  }
  share_within_range_ += kRecoveryRate * std::max(0.0, share - share_within_range_);
  return result;
}

OpenFrame RigMatcher::prepare(const SharedPair& stored, const Settings& settings,
                              const InputOptions& options) {
  // Until the pair has passed, the rig is not kept.
  SharedInput input = std::exchange(input_, nullptr);
  const bool is_one_rig = settings.range_policy == RangePolicy::Fixed;
  if (!input || !is_one_rig) {
    source_ = std::make_shared<PairInMemory>(nullptr);
    source_->is_live = is_one_rig;
    InputOptions sized = options;
    if (!sized.camera.typed_for && sized.camera.focal_px == first_camera_.focal_px)
      sized.camera.typed_for = first_camera_.typed_for;
    input = std::make_shared<const Input>(source_, sized);
  }
  source_->pair = stored;
  OpenFrame frame = with_range(input, input->frame(0), settings.range_policy);
  source_->pair = nullptr;
  notices_ = frame.all_notices();
  refuse_faulty(frame, settings);
  if (is_one_rig) input_ = input;
  rig_ = frame.rig;
  first_camera_ = frame.pair->camera;
  return frame;
}

}  // namespace vergence
