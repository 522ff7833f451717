// The rules by which super-resolution chooses its parameters from what it measures of a clip.
#pragma once

#include "app/superres/motion.h"
#include "gpu/superres/samples.h"

namespace vergence {

/// An automatic radius starts at the first, and grows up to the second.
inline constexpr size_t kFirstRadius = 4;
inline constexpr size_t kWidestRadius = 15;

/// The usable frames beside the reference, from the nearest. Each has an alignment for the model in use.
using Motions = std::vector<const Motion*>;

/// The simplest model that explains the frames as well as the flow does. They must have every alignment.
MotionModel simplest_motion(const Motions& motions);

/// In 8-bit levels.
struct ClipNoise {
  float noise;     ///< What is left where a frame agrees best with the reference.
  float mismatch;  ///< The typical difference from the reference, which includes aliasing.
};

ClipNoise measure_noise(const Motions& motions, MotionModel model);

/// A larger scale has more unknowns, and more noise needs more samples of each.
size_t frames_wanted(int scale, const ClipNoise& noise);

/// Whether a farther frame fits about as well as the nearest ones do.
bool would_help(const Motion& candidate, const Motions& taken, MotionModel model);

float choose_tolerance(const ClipNoise& noise, MotionModel model);
float choose_lambda(const ClipNoise& noise, size_t frames);

/// Chooses between a sharp and a soft camera, by how well each result predicts frames that it has not seen.
/// `observe` is called only if there are enough frames to tell, and gives what they show of `reference`.
float choose_blur(Device& device, const Image<float>& reference, size_t frames,
                  const std::function<std::vector<Observation>()>& observe, int scale, float tolerance);

}  // namespace vergence
