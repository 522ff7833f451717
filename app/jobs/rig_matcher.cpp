#include "app/jobs/rig_matcher.h"

#include "app/jobs/safeguards.h"
#include "app/source/bayer.h"
#include "app/stages/transfer.h"

namespace vergence {
namespace {

/// When fewer pixels than this share of the examined pair's pass the left-right check, the rig may have
/// changed.
constexpr double kUsualConsistency = 0.9;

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

SharedResult RigMatcher::match(const ViewsInMemory& views, const Settings& settings,
                               const InputOptions& options, Extras extras) {
  extras.stays_on_device = std::holds_alternative<GpuViews>(views);
  const bool is_watched = options.corrections.check && !extras.stays_on_device;
  if (knows(views)) {
    SharedResult result = pipeline_.match(corrected(views), settings.parameters, extras);
    if (!is_watched || consistent_share_of(result->outliers) >= kUsualConsistency * known_->consistent_share)
      return result;
  }
  const OpenFrame frame = examine(views, settings, options);
  SharedResult result = pipeline_.match(frame.pair, frame.with_own_range(settings.parameters), extras);
  if (known_ && is_watched) known_->consistent_share = consistent_share_of(result->outliers);
  return result;
}

SharedPair RigMatcher::prepare(const ViewsInMemory& views, const Settings& settings,
                               const InputOptions& options) {
  return knows(views) ? corrected(views) : examine(views, settings, options).pair;
}

RigMatcher::Format RigMatcher::format_of(const ViewsInMemory& views) {
  if (const auto* host = std::get_if<HostViews>(&views)) {
    const auto& [left, right] = *host;
    return {left.cols, left.rows, left.channels(), right.channels(), left.depth(), 0};
  }
  const auto& [left, right] = std::get<GpuViews>(views);
  return {left.width, left.height, left.channels, right.channels, static_cast<int>(left.type), 1};
}

OpenFrame RigMatcher::examine(const ViewsInMemory& views, const Settings& settings,
                              const InputOptions& options) {
  known_.reset();
  const SharedPair stored = stored_pair(views);
  const SharedInput input = open_input(stored, options);
  OpenFrame frame = with_range(input, input->frame(0), settings.range_policy);
  notices_ = frame.all_notices();
  refuse_faulty_in_program(frame, settings);

  const bool is_on_gpu = std::holds_alternative<GpuViews>(views);
  if (settings.range_policy != RangePolicy::Fixed) {
    if (is_on_gpu)
      notices_.push_back({"copied_to_host",
                          "Until range.count is set, each pair is copied to the host to measure its range."});
    return frame;
  }
  // A black frame says nothing about its rig.
  if (options.corrections.check && !frame.rig->screening.has_evidence) return frame;

  known_ =
      std::make_unique<KnownRig>(KnownRig{format_of(views), frame, develop(stored, options.corrections)});
  const bool needs_host = known_->raw.was_mosaic || frame.pair->is_vertical;
  // Only the host keeps hot pixels out of the levels of deeper images, so those that are there stay there.
  const bool suits_gpu = is_on_gpu || (device_.is_cuda() && std::get<HostViews>(views)[0].depth() == CV_8U);
  if (suits_gpu && !needs_host) known_->on_device.emplace(device_, frame);
  if (is_on_gpu && needs_host)
    notices_.push_back(
        {"copied_to_host", "Bayer mosaics and the views of a vertical rig are copied to the host."});
  return frame;
}

SharedPair RigMatcher::corrected(const ViewsInMemory& views) {
  if (known_->on_device) return known_->on_device->apply_to(imported(views));
  const StereoPair& first = *known_->frame.pair;
  SharedPair stored = stored_pair(views);
  if (known_->raw.was_mosaic) stored = demosaiced(stored, first.corrections.bayer);
  StereoPair raw = first.corrections.swap ? *swapped(*stored) : *stored;
  raw.left.valid = known_->raw.pair.left.valid;
  raw.right.valid = known_->raw.pair.right.valid;
  raw.camera = first.camera;
  raw.corrections = first.corrections;
  return std::make_shared<const StereoPair>(known_->frame.rig->apply_to(raw));
}

SharedPair RigMatcher::stored_pair(const ViewsInMemory& views) {
  if (const auto* host = std::get_if<HostViews>(&views)) return make_stereo_pair((*host)[0], (*host)[1]);
  const auto host_view = [&](const Picture& picture) {
    const SampleType type = std::get<GpuViews>(views)[0].type;
    return HostPicture{.planes = download(picture), .channels = picture.channels(), .depth = depth_of(type)};
  };
  const auto [left, right] = imported(views);
  return std::make_shared<const StereoPair>(
      StereoPair{host_view(left), host_view(right), {}, next_pair_id()});
}

/// Bytes travel as they are, in half the size of a picture, and the device takes them apart.
std::array<Picture, 2> RigMatcher::imported(const ViewsInMemory& views) {
  if (const auto* there = std::get_if<GpuViews>(&views)) return import_views(device_, *there);
  std::array<Buffer<std::byte>, 2> bytes;
  GpuViews uploaded{};
  for (size_t side = 0; side < bytes.size(); ++side) {
    const cv::Mat& view = std::get<HostViews>(views)[side];
    const cv::Mat dense = view.isContinuous() ? view : view.clone();
    const int channels = dense.channels();
    bytes[side] = {device_, dense.total() * channels};
    bytes[side].upload(dense.ptr<std::byte>());
    uploaded[side] = {bytes[side].data(), dense.cols,
                      dense.rows,         channels,
                      SampleType::UInt8,  ptrdiff_t{dense.cols} * channels,
                      channels,           1};
  }
  return import_views(device_, uploaded);
}

}  // namespace vergence
