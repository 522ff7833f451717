#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "app/source/decoding_source.h"
#include "app/source/live/stream_clock.h"

namespace vergence {

/// A step in the life of a pair of cameras.
struct LivePair {
  StoredViews views{};  ///< They are empty if there is only a loss to tell.
  uint64_t lost = 0;    ///< The pairs that are missing since the step before.
  double time_s = 0;    ///< When the left view was taken, on the system's monotonic clock.
};

/// Pairs two cameras' pictures that were taken within half a frame of each other.
class PicturePairer {
 public:
  /// Devices are stamped by one kernel, so their stamps are compared as they are.
  explicit PicturePairer(bool shares_clock = false) : shares_clock_(shares_clock) {}

  /// Returns what follows from this picture of the left (0) or the right (1) camera.
  std::vector<LivePair> add(size_t side, const LivePicture& picture);

 private:
  struct Side {
    std::deque<LivePicture> waiting;
    PictureTime newest;
    uint64_t paired = 0;  ///< The number of its picture in the last pair.
    uint64_t gone = 0;    ///< The number of the last picture that can be in no later pair.

    LivePicture take();
  };

  bool can_compare() const;
  /// Counts the missing pairs that have not been told yet.
  uint64_t new_losses();

  bool shares_clock_;
  std::array<Side, 2> sides_;
  uint64_t told_since_pair_ = 0;
};

}  // namespace vergence
