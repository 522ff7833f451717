#pragma once

#include <cstdint>
#include <deque>
#include <opencv2/core/mat.hpp>
#include <optional>

namespace vergence {

/// Where a picture lies in its stream. Times are in seconds.
struct PictureTime {
  uint64_t number = 0;  ///< It counts from 1, and also counts the pictures that never came.
  double stamp = 0;     ///< On the camera's clock.
  double offset = 0;    ///< What turns the stamps so far into times on the system's monotonic clock.
  double interval = 0;  ///< The usual time between two pictures.
  bool follows_gap = false;
  bool restarts_clock = false;  ///< The offset does not hold for earlier pictures.
  bool is_settled = false;      ///< The offset has stopped falling, as it does while a backlog is read.
  bool is_late = false;         ///< It has no stamp, and may have waited for any time on its way.
};

struct LivePicture {
  cv::Mat image;  ///< It is empty if the picture is damaged.
  PictureTime time;
};

/// Relates a camera's time stamps to the system's clock, by the picture that came with the least delay. So
/// pictures that are held up on their way keep their times.
class StreamClock {
 public:
  /// Without a stamp, a picture was taken when it arrived.
  PictureTime place(std::optional<double> stamp, double arrival);
  /// The stamps of a new connection have nothing to do with the earlier ones.
  void restart() { is_restarted_ = true; }

 private:
  void follow_stamp(PictureTime& time, double arrival);
  void follow_arrival(PictureTime& time, double elapsed);

  PictureTime last_;
  double last_arrival_ = 0;
  double start_ = 0;
  bool had_stamp_ = false;
  bool is_restarted_ = true;
  int steady_pictures_ = 0;
  std::deque<double> intervals_;
};

}  // namespace vergence
