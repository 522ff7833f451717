// The one way from what a user names to frames that are ready to match.
#pragma once

#include "app/jobs/settings.h"

namespace vergence {

/// Whether an input is taken as two views or as the frames of one camera.
enum class Expect {
  Stereo,           ///< It must have two views.
  StereoOrSingle,   ///< It is one camera's if it plainly has no second view. Doubt throws UnclearLayout.
  SingleIfUnclear,  ///< Likewise, but a file that may or may not hold both views is one camera's.
  Clip,             ///< It is one camera's wherever it can be, so two images are two frames.
};

struct OpenRequest {
  std::vector<Path> paths;
  SourceOptions source{};
  InputOptions options{};
  size_t frame = 0;
  Expect expect = Expect::Stereo;

  /// Whether it is one plain image with no layout, which is most likely a view whose partner is missing.
  bool is_lone_image() const;
};

/// Pairs the files, and decodes no more than it needs to tell their layout. Throws Error or UnclearLayout.
SharedSource open_requested_source(const OpenRequest& request);

SharedInput open_input(const OpenRequest& request);

/// A pair in memory. If it is live, its owner replaces the pair between frames.
class PairInMemory final : public Source {
 public:
  explicit PairInMemory(SharedPair first) : pair(std::move(first)) {}

  size_t size() const override { return 1; }
  FrameInfo describe(size_t /*index*/) const override { return {"pair", {}}; }
  SharedPair read(size_t /*index*/) const override { return pair; }

  SharedPair pair;
};

/// The input of one pair that is in memory.
SharedInput open_input(const SharedPair& pair, const InputOptions& options);

/// A frame that knows where it came from, and what range to match it with.
struct OpenFrame : Frame {
  SharedInput input;
  std::optional<RangeEstimate> range;  ///< It is empty where the range in the parameters stays.

  /// The same parameters, with this frame's range if it has one.
  Parameters with_own_range(Parameters parameters) const;

  /// All that the user should be told about this frame, its rig and its range, but for the rig's fault.
  Findings all_notices() const;
};

using SharedFrame = std::shared_ptr<const OpenFrame>;

OpenFrame with_range(const SharedInput& input, Frame frame, RangePolicy policy);

/// Opens the request's frame. Its notices include those of the source. Throws Error or UnclearLayout.
OpenFrame open_frame(const OpenRequest& request, RangePolicy policy);

struct InputReport {
  Findings findings;  ///< Those of the rig that are warnings or errors, and then those of the frame.
  RangeEstimate estimate;
};

/// Adds to the rig's findings what makes this frame's map poor. `range` is the one in use, if it is to be
/// judged.
InputReport check_frame(const Frame& frame, std::optional<DisparityRange> range);

inline constexpr std::array kImageExtensions = {".png", ".jpg", ".jpeg", ".tif",  ".tiff",
                                                ".pgm", ".ppm", ".bmp",  ".webp", ".exr"};

/// Whether the name is that of an image, and not of a video, an MPO or a folder.
bool is_plain_image(const Path& path);

}  // namespace vergence
