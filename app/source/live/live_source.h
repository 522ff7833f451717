#pragma once

#include <list>

#include "app/source/decoding_source.h"
#include "app/source/frame_list.h"
#include "app/source/live/live_stream.h"

namespace vergence {

struct LiveRequest {
  std::vector<std::string> addresses;     ///< One that holds both views, or the left and the right camera's.
  Packing packing = Packing::SideBySide;  ///< How a single address holds them.
  CameraMode mode{};
};

/// The packing that --layout names for one camera, where "auto" is side by side. Throws Error for any other.
Packing live_packing(std::string_view layout);

/// Cameras as a source of one frame, which is always the newest. It is opened only where the user asks for a
/// camera, and so is not among the kinds of source that a file's name can reach.
class LiveSource : public DecodingSource {
 public:
  using Tap = std::function<void(const StoredViews&)>;

  struct State {
    uint64_t pairs = 0;   ///< How many have arrived.
    uint64_t lost = 0;    ///< The pictures since the first pair that were damaged, or had no partner.
    std::string trouble;  ///< It says why no pairs arrive, if that is so.
  };

  /// Returns at once, and keeps trying to connect. Throws Error if the request names no camera.
  explicit LiveSource(const LiveRequest& request, Tap tap = {});

  size_t size() const override { return 1; }
  /// The time is that at which the newest or the frozen pair arrived, on the system's monotonic clock.
  FrameInfo describe(size_t index) const override;

  State state() const;
  /// While the source is frozen, it keeps giving the pair that was read last.
  void set_frozen(bool is_frozen);
  /// The tap gets every pair, on the thread of a camera, so it must be quick.
  void set_tap(Tap tap);
  /// Lets go of the cameras. The last pair can still be read.
  void close() { streams_.clear(); }

 private:
  /// One camera's latest picture, while it waits for the other's.
  struct Side {
    cv::Mat waiting;
    std::chrono::steady_clock::time_point arrival;
    std::chrono::duration<double> interval{1 / 30.0};
    std::string trouble;
  };

  StoredViews decode(size_t index) const override;
  void take_picture(size_t side, const cv::Mat& picture);
  void publish(const StoredViews& views);

  std::optional<Packing> packing_;  ///< It is empty for two cameras.
  mutable std::mutex mutex_;
  std::array<Side, 2> sides_;
  StoredViews newest_;
  std::optional<double> newest_time_s_;
  mutable StoredViews last_read_;
  mutable std::optional<double> last_read_time_s_;
  bool is_frozen_ = false;
  State counts_;
  Tap tap_;
  std::list<LiveStream> streams_;  // Their threads use all of the above, so they have to end first.
};

}  // namespace vergence
