#pragma once

#include <list>

#include "app/source/decoding_source.h"
#include "app/source/frame_list.h"
#include "app/source/live/live_stream.h"
#include "app/source/live/picture_pairer.h"
#include "app/source/live/view_splitter.h"

namespace vergence {

struct LiveRequest {
  std::vector<std::string> addresses;  ///< One that holds both views, or the left and the right camera's.
  std::optional<Packing> packing{};  ///< How a single address holds them. If it is empty, the pictures tell.
  CameraMode mode{};
};

/// The packing that --layout names for one camera, which is empty for "auto". Throws Error for any other.
std::optional<Packing> live_packing(std::string_view layout);

/// Cameras as a source of one frame, which is always the newest. It is opened only where the user asks for a
/// camera, and so is not among the kinds of source that a file's name can reach.
class LiveSource : public DecodingSource {
 public:
  using Tap = std::function<void(const LivePair&)>;

  struct State {
    uint64_t pairs = 0;                  ///< How many have arrived.
    uint64_t lost = 0;                   ///< The pairs that never came, were damaged, or lacked one view.
    std::string trouble{};               ///< It says why no pairs arrive, if that is so.
    Remedies remedies{};                 ///< They answer the trouble.
    std::array<std::string, 2> modes{};  ///< Those in which the devices run.
  };

  /// Returns at once, and keeps trying to connect. Throws Error if the request names no camera.
  explicit LiveSource(const LiveRequest& request, Tap tap = {});

  size_t size() const override { return 1; }
  /// The time is that of the pair which was read last, on the system's monotonic clock.
  FrameInfo describe(size_t index) const override;
  DescribedPair read_described(size_t index) const override;

  State state() const;
  /// While the source is frozen, it keeps giving the pair that was read last.
  void set_frozen(bool is_frozen);
  /// The tap gets every pair and every loss, on the thread of a camera, so it must be quick.
  void set_tap(Tap tap);
  /// Lets go of the cameras. The last pair can still be read.
  void close() { streams_.clear(); }

 private:
  StoredViews decode(size_t /*index*/) const override { return take_newest().views; }
  LivePair take_newest() const;
  void split_picture(const LivePicture& picture);
  void pair_picture(size_t side, const LivePicture& picture);
  void publish(const LivePair& pair);

  ViewSplitter splitter_;  ///< Only the thread of a single camera uses it.
  mutable std::mutex mutex_;
  PicturePairer pairer_;
  uint64_t last_number_ = 0;
  bool has_one_view_only_ = false;
  std::array<std::string, 2> troubles_;
  LivePair newest_;
  mutable LivePair last_read_;
  bool is_frozen_ = false;
  State counts_;
  Tap tap_;
  std::list<LiveStream> streams_;  // Their threads use all of the above, so they have to end first.
};

}  // namespace vergence
