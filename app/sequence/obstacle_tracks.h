// Follows objects by the corners on them, because their outlines keep changing.
#pragma once

#include "app/sequence/motion_fit.h"
#include "app/sequence/stixel_groups.h"

namespace vergence {

/// A velocity is the mean of what was measured in so many frames.
inline constexpr int kVelocityFrames = 7;

/// The objects of one frame.
class ObstacleTracks {
 public:
  struct Step {
    const ObstacleTracks& tracks;  ///< Those of the frame before.
    const SequenceFrame& now;
    const SequenceFrame& before;
    cv::Affine3d motion;
    std::optional<double> seconds;
  };

  /// Every object starts as a new one. The world is calibrated.
  ObstacleTracks(SharedStixels world, const Geometry& camera, const Parameters& parameters,
                 size_t frame_number);

  /// Hands down identities and measurements, and measures again.
  void follow(Device& device, const Step& step);
  std::vector<Obstacle> obstacles() const;
  /// Clears the pixels of the objects that are not known to stand still.
  void clear_moving(cv::Mat1b& mask) const;

 private:
  /// How an object and the camera moved over the ground since the frame before, in the present camera's axes.
  struct Shift {
    size_t frame_number;
    cv::Vec3f object;
    cv::Vec3f camera;
    float weight;
    std::optional<double> seconds;
  };
  struct Track {
    std::vector<Stixel> stixels;
    Obstacle obstacle;
    std::vector<Shift> shifts{};
  };

  /// The track of the object that a pixel shows, if any.
  std::optional<size_t> track_at(float x, float y) const;
  void inherit(const Step& step, const std::vector<size_t>& owners, const std::vector<PointTrack>& points);
  void add_speed(const Track& track, Obstacle& obstacle) const;

  SharedStixels world_;
  Geometry camera_;
  size_t frame_number_;
  std::vector<Track> tracks_;
};

}  // namespace vergence
