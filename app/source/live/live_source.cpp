#include "app/source/live/live_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/source/address.h"
#include "app/source/packed_views.h"

namespace vergence {
namespace {

FrameInfo info_of_live(const LivePair& pair) {
  return {.name = "live",
          .files = {},
          .time_s = pair.views.left.empty() ? std::nullopt : std::optional(pair.time_s)};
}

}  // namespace

std::optional<Packing> live_packing(std::string_view layout) {
  if (layout == SourceOptions().layout) return std::nullopt;
  for (const Packing packing : kPackingsOfOnePicture) {
    if (layout == packing_name(packing)) return packing;
  }
  throw Error("For a camera, the layout must be side-by-side, cross-eyed or top-bottom.");
}

LiveSource::LiveSource(const LiveRequest& request, Tap tap)
    : splitter_(request.packing),
      pairer_(std::ranges::all_of(request.addresses, is_camera_device)),
      tap_(std::move(tap)) {
  const std::vector<std::string>& addresses = request.addresses;
  if (addresses.empty() || addresses.size() > 2)
    throw Error("Give one camera that holds both views, or the left and the right camera.");
  if (addresses.size() == 2 && addresses[0] == addresses[1])
    throw Error("The left and the right camera must differ.");
  std::ranges::for_each(addresses, check_live_address);
  check_camera_mode(request.mode);
  const bool is_single = addresses.size() == 1;
  layout = camera_name(addresses[0]) + (is_single ? "" : ", " + camera_name(addresses[1]));
  is_sequence = is_live = true;

  for (size_t side = 0; side < addresses.size(); ++side) {
    const auto take_picture = [this, side, is_single](const LivePicture& picture) {
      is_single ? split_picture(picture) : pair_picture(side, picture);
    };
    const auto note_trouble = [this, side](const std::string& sentence) {
      const std::scoped_lock lock(mutex_);
      troubles_[side] = sentence;
    };
    const auto note_mode = [this, side](const DeviceMode& mode) {
      const std::scoped_lock lock(mutex_);
      counts_.modes[side] = mode.text();
    };
    streams_.emplace_back(addresses[side], request.mode,
                          LiveStream::Listener{take_picture, note_trouble, note_mode});
  }
}

FrameInfo LiveSource::describe(size_t /*index*/) const {
  const std::scoped_lock lock(mutex_);
  return info_of_live(last_read_);
}

DescribedPair LiveSource::read_described(size_t /*index*/) const {
  const LivePair newest = take_newest();
  return {pair_of(newest.views), info_of_live(newest)};
}

LiveSource::State LiveSource::state() const {
  const std::scoped_lock lock(mutex_);
  State state = counts_;
  state.trouble = troubles_[troubles_[0].empty() ? 1 : 0];
  if (has_one_view_only_) {
    state.trouble =
        fmt::format("'{}' seems to send only one view, so give the other camera as well.", layout);
    state.remedies = {{"layout", {"side-by-side", "top-bottom"}, "if it holds both"}};
  }
  return state;
}

void LiveSource::set_frozen(bool is_frozen) {
  const std::scoped_lock lock(mutex_);
  is_frozen_ = is_frozen;
}

void LiveSource::set_tap(Tap tap) {
  const std::scoped_lock lock(mutex_);
  tap_ = std::move(tap);
}

LivePair LiveSource::take_newest() const {
  const std::scoped_lock lock(mutex_);
  if (!is_frozen_ || last_read_.views.left.empty()) last_read_ = newest_;
  if (last_read_.views.left.empty()) throw Error("No pair has come from the cameras yet.");
  return last_read_;
}

void LiveSource::split_picture(const LivePicture& picture) {
  const bool is_sound = !picture.image.empty();
  const std::optional<Packing> packing = is_sound ? splitter_.packing_of(picture.image) : std::nullopt;
  LivePair pair{.time_s = picture.time.stamp + picture.time.offset};
  if (packing) {
    const StoredViews views = unpack_views(picture.image, *packing, layout);
    pair.views = {views.left, views.right};
  }
  const std::scoped_lock lock(mutex_);
  if (is_sound) has_one_view_only_ = !packing;
  pair.lost = picture.time.number - std::exchange(last_number_, picture.time.number) - (packing ? 1 : 0);
  publish(pair);
}

void LiveSource::pair_picture(size_t side, const LivePicture& picture) {
  const std::scoped_lock lock(mutex_);
  for (const LivePair& pair : pairer_.add(side, picture)) publish(pair);
}

void LiveSource::publish(const LivePair& pair) {
  counts_.lost += pair.lost;
  if (!pair.views.left.empty()) {
    newest_ = pair;
    ++counts_.pairs;
  }
  if (tap_) tap_(pair);
}

}  // namespace vergence
