#pragma once

#include "app/core/stereo_pair.h"
#include "gpu/runtime/error.h"

namespace vergence {

/// The layout with which open_any_source takes anything as the frames of one camera.
inline constexpr std::string_view kSingleViewLayout = "single";

struct SourceOptions {
  /// From --layout: "auto", "side-by-side", "top-bottom", or "LEFT,RIGHT" for the names of two folders or
  /// the parts in which the views' file names differ, such as "camA,camB".
  std::string layout = "auto";

  bool operator==(const SourceOptions&) const = default;
};

/// What is known of a frame without decoding it.
struct FrameInfo {
  std::string name;                 ///< Unique in the source, and fit to be a file's name.
  std::vector<Path> files;          ///< Left and right, or the one that holds both.
  std::vector<Path> calibration{};  ///< The files that the layout keeps it in, if they exist.
  bool grey_cameras = false;        ///< KITTI's cameras 0 and 1.
};

/// One pair or many, from files, folders or videos. Any thread may use it, and several at once.
class Source {
 public:
  virtual ~Source() = default;

  /// At least 1.
  virtual size_t size() const = 0;
  virtual FrameInfo describe(size_t index) const = 0;
  /// Throws Error if this frame cannot be read; the others still can.
  virtual SharedPair read(size_t index) const = 0;

  std::string layout;                 ///< "KITTI 2015", "side-by-side video"…
  bool is_sequence = false;           ///< One rig over time, and not a set of unrelated scenes.
  bool reads_in_order = false;        ///< A video: decoding ahead is best left to one thread.
  bool is_ordered_by_format = false;  ///< The format itself says which view is the left, as an MPO does.
  bool has_one_view = false;          ///< Frames of a single camera: each pair has the same picture twice.
  double frames_per_second = 10;
  std::vector<std::string> notices;  ///< Such as frames without a partner.
};

using SharedSource = std::shared_ptr<const Source>;

/// The input can be paired in several ways. The sentence names the option that settles it.
class UnclearLayout : public Error {
 public:
  struct Candidate {
    std::string label;
    SourceOptions options;
  };

  UnclearLayout(const std::string& sentence, std::vector<Candidate> ways)
      : Error(sentence), candidates(std::move(ways)) {}

  std::vector<Candidate> candidates;  ///< The likeliest first.
};

/// Takes two images, folders or videos, or one file or folder that holds both views. It decodes no more than
/// it needs to tell the layout. Throws Error or UnclearLayout.
SharedSource open_source(const std::vector<Path>& inputs, const SourceOptions& options = {});

/// The frames of a single camera: images in the order given, a folder of images, or a video. Throws Error.
SharedSource open_single_view(const std::vector<Path>& inputs);

/// As open_source; but what holds no second view, as a plain video or three images do, opens as a single
/// view.
SharedSource open_any_source(const std::vector<Path>& inputs, const SourceOptions& options = {});

}  // namespace vergence
