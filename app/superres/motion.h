#pragma once

#include <map>
#include <opencv2/core/mat.hpp>

#include "app/io/files.h"
#include "gpu/superres/frames.h"

namespace vergence {

/// The values are in the order of the choices of `superres.motion`.
enum class MotionModel { Automatic, Flow, Translation, Affine, Homography, File };

/// The model for the whole frame that an automatic motion weighs against the flow.
inline constexpr MotionModel kAutomaticWholeFrameModel = MotionModel::Affine;

/// How a frame lies in the reference under one model, and how well the two then agree.
struct Alignment {
  FrameWarp warp{};
  float reach = 0;     ///< No pixel moves farther than this.
  float exposure = 0;  ///< The reference is brighter by this many 8-bit levels, as when a lamp flickers.
  /// Each cell's mean squared difference once the exposure is even, or NaN if it leaves the reference.
  std::vector<float> mismatch{};
  double likeness = 1;  ///< The correlation of the two frames' detail; 1 where there is nothing to compare.
};

struct Motion {
  Image<PixelFlow> flow{};  ///< The flow's warp refers to it.
  std::map<MotionModel, Alignment> alignments{};
  std::string problem{};  ///< If the frame cannot be used, this sentence says why.
};

/// Measures the motion from one frame straight to the reference, and checks that both show one scene.
/// MotionModel::Automatic gives an alignment for the flow and for kAutomaticWholeFrameModel.
Motion measure_motion(Device& device, const GreyFrame& frame, const GreyFrame& reference, MotionModel model);

Alignment align_by(Device& device, const GreyFrame& frame, const GreyFrame& reference,
                   const cv::Matx33d& homography);

/// The translation, affine map or homography that most of the patches agree with.
cv::Matx33d fit_whole_frame(const std::vector<PatchFlow>& patches, cv::Size frame_size, MotionModel model);

/// Nine numbers a frame, row by row, between spaces, commas or semicolons; # starts a comment.
/// Throws Error unless there is an invertible matrix for each frame.
std::vector<cv::Matx33d> read_motion_file(const Path& path, size_t frame_count);

}  // namespace vergence
