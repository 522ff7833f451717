#include "app/source/live/live_source.h"

#include "app/source/packed_views.h"

namespace vergence {

Packing live_packing(std::string_view layout) {
  if (layout == SourceOptions().layout) return Packing::SideBySide;
  for (const Packing packing : kPackingsOfOnePicture) {
    if (layout == packing_name(packing)) return packing;
  }
  throw Error("For a camera, the layout must be side-by-side, cross-eyed or top-bottom.");
}

LiveSource::LiveSource(const LiveRequest& request, Tap tap) : tap_(std::move(tap)) {
  const std::vector<std::string>& addresses = request.addresses;
  if (addresses.empty() || addresses.size() > 2)
    throw Error("Give one camera that holds both views, or the left and the right camera.");
  if (addresses.size() == 2 && addresses[0] == addresses[1])
    throw Error("The left and the right camera must differ.");
  std::ranges::for_each(addresses, check_live_address);
  if (addresses.size() == 1) packing_ = request.packing;
  layout = public_address(addresses[0]) + (packing_ ? "" : ", " + public_address(addresses[1]));
  is_sequence = is_live = true;

  for (size_t side = 0; side < addresses.size(); ++side) {
    const auto note_trouble = [this, side](const std::string& sentence) {
      const std::scoped_lock lock(mutex_);
      sides_[side].trouble = sentence;
    };
    streams_.emplace_back(
        addresses[side], request.mode,
        LiveStream::Listener{[this, side](const cv::Mat& picture) { take_picture(side, picture); },
                             note_trouble});
  }
}

FrameInfo LiveSource::describe(size_t /*index*/) const {
  const std::scoped_lock lock(mutex_);
  return {.name = "live",
          .files = {},
          .time_s = is_frozen_ && last_read_time_s_ ? last_read_time_s_ : newest_time_s_};
}

LiveSource::State LiveSource::state() const {
  const std::scoped_lock lock(mutex_);
  return {counts_.pairs, counts_.lost, sides_[sides_[0].trouble.empty() ? 1 : 0].trouble};
}

void LiveSource::set_frozen(bool is_frozen) {
  const std::scoped_lock lock(mutex_);
  is_frozen_ = is_frozen;
}

void LiveSource::set_tap(Tap tap) {
  const std::scoped_lock lock(mutex_);
  tap_ = std::move(tap);
}

StoredViews LiveSource::decode(size_t /*index*/) const {
  const std::scoped_lock lock(mutex_);
  if (!is_frozen_ || last_read_.left.empty()) {
    last_read_ = newest_;
    last_read_time_s_ = newest_time_s_;
  }
  if (last_read_.left.empty()) throw Error("No pair has come from the cameras yet.");
  return last_read_;
}

void LiveSource::take_picture(size_t side, const cv::Mat& picture) {
  const std::scoped_lock lock(mutex_);
  const auto note_loss = [this] { counts_.lost += counts_.pairs > 0 ? 1 : 0; };
  if (picture.empty()) return note_loss();
  if (packing_) {
    const StoredViews views = unpack_views(picture, *packing_, layout);
    return publish({views.left, views.right});
  }

  // Two cameras share no clock, so pictures belong together if they arrive within half a frame.
  const auto now = std::chrono::steady_clock::now();
  Side& own = sides_[side];
  Side& other = sides_[1 - side];
  own.interval +=
      0.1 * (std::min<std::chrono::duration<double>>(now - own.arrival, 2 * own.interval) - own.interval);
  own.arrival = now;
  if (!std::exchange(own.waiting, picture).empty()) note_loss();
  if (other.waiting.empty() || now - other.arrival > 0.55 * std::max(own.interval, other.interval)) return;
  publish({std::exchange(sides_[0].waiting, cv::Mat()), std::exchange(sides_[1].waiting, cv::Mat())});
}

void LiveSource::publish(const StoredViews& views) {
  newest_ = views;
  newest_time_s_ = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  ++counts_.pairs;
  if (tap_) tap_(views);
}

}  // namespace vergence
