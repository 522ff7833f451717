// The last few frames of a sequence, and all that follows from them.
#pragma once

#include <functional>
#include <map>

#include "app/pipeline/frames_in_flight.h"
#include "app/pipeline/pipeline.h"
#include "app/sequence/obstacle_tracks.h"
#include "gpu/sequence/steady.h"

namespace vergence {

/// A frame as it came.
struct Moment {
  SharedPair pair;  ///< It is null if the frame cannot be read.
  std::optional<double> time_s{};
  std::optional<DisparityRange> range{};  ///< Without one of its own, that of the parameters holds.
  SharedStart started{};
};

/// Each answer is worked out when it is first asked for, from a fixed number of frames before it. So it never
/// depends on what was asked earlier, but for the identities of objects.
class History {
 public:
  /// Gives a frame that is not held, or one without a pair.
  using Fetch = std::function<Moment(size_t number)>;

  explicit History(Device& device) : device_(device), pipeline_(device) {}

  /// Forgets all that these parameters would change.
  void set_parameters(const Parameters& parameters, bool ranges_are_own);
  /// Makes this the latest frame, and drops those that it can never need.
  void set_present(size_t number, const Moment& moment, Fetch fetch);
  /// Spares matching the latest frame again. The result has its maps on the device.
  void take_maps(size_t number, const MatchResult& matched);
  void take_stixels(size_t number, const SharedStixels& world) { entry(number).stixels = world; }
  void clear() { entries_.clear(); }
  /// Whether the frame after this one can have its extras without work on still earlier ones.
  bool is_up_to_date(size_t number, const Extras& extras) const;

  /// It is null if the frame cannot be read or matched.
  const SequenceFrame* frame(size_t number);
  /// From this frame's camera to that of the frame before, unless the way was lost.
  std::optional<cv::Affine3d> motion(size_t number);
  /// The earlier frames that steady this one, as far back as the motion is known.
  std::vector<EarlierFrame> voters(size_t number);
  std::vector<EarlierValue> explain(size_t number, cv::Point pixel);
  /// The map after the temporal filter, if that is on.
  const DisparityMap& steady_map(size_t number);
  std::optional<double> flicker(size_t number);
  /// The stixels of the steady map. The times of their stages are appended if they run.
  const SharedStixels& stixels(size_t number, std::vector<StageTime>* times = nullptr);
  /// It needs metres. The objects are followed over at least `run_up` earlier frames.
  const ObstacleTracks& obstacles(size_t number, int run_up = kVelocityFrames);
  /// The pixels that the two frames before confirm, and that show nothing which may move.
  cv::Mat1b still_pixels(size_t number);

 private:
  struct Entry {
    Moment moment;
    std::optional<SequenceFrame> frame{};
    Image<float> confidence{};  ///< The stixels weigh the refining network's.
    DisparityRange searched{};
    bool has_tried_motion = false;
    std::optional<cv::Affine3d> motion{};
    DisparityMap steady{};
    SharedStixels stixels{};
    std::optional<ObstacleTracks> obstacles{};
    int run_up = 0;  ///< So many earlier frames went into the obstacles.
  };

  Entry& entry(size_t number);

  StereoHomography homography(size_t number, const cv::Affine3d& motion);
  std::optional<double> seconds_before(size_t number);

  Device& device_;
  Pipeline pipeline_;  ///< It leaves the cache of the present frame's stages alone.
  Parameters parameters_;
  bool ranges_are_own_ = false;
  Fetch fetch_;
  std::map<size_t, Entry> entries_;
};

/// A result depends on at most so many frames before it.
size_t earlier_frames_needed(const Parameters& parameters, const Extras& extras);

}  // namespace vergence
