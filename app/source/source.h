#pragma once

#include <optional>

#include "app/core/finding.h"
#include "app/core/stereo_pair.h"
#include "gpu/runtime/error.h"

namespace vergence {

/// With this layout, open_any_source takes anything as the frames of one camera.
inline constexpr std::string_view kSingleViewLayout = "single";

struct SourceOptions {
  /// From --layout: "auto", "side-by-side", "cross-eyed", "top-bottom", or "LEFT,RIGHT" for the names of two
  /// folders or the parts in which the views' file names differ, such as "camA,camB".
  std::string layout = "auto";

  bool operator==(const SourceOptions&) const = default;
};

/// What is known of a frame without decoding it.
struct FrameInfo {
  std::string name;                 ///< It is unique in the source, and fit to be a file's name.
  std::vector<Path> files;          ///< Left and right, or the one that holds both.
  std::vector<Path> calibration{};  ///< The files that the layout keeps it in, if they exist.
  bool grey_cameras = false;        ///< The views are from KITTI's cameras 0 and 1.
  /// When the left view was taken, in seconds on the source's own clock, if the source tells.
  std::optional<double> time_s{};
};

struct DescribedPair {
  SharedPair pair;
  FrameInfo info;
};

/// One pair or many, from files, folders or videos. Any thread may use it, and several at once.
class Source {
 public:
  virtual ~Source() = default;

  /// A source has at least one frame.
  virtual size_t size() const = 0;
  virtual FrameInfo describe(size_t index) const = 0;
  /// Throws Error if this frame cannot be read; the others still can.
  virtual SharedPair read(size_t index) const = 0;
  /// Does both at one moment, so that a live frame has the time of its own pair.
  virtual DescribedPair read_described(size_t index) const { return {read(index), describe(index)}; }

  std::string layout;                 ///< A name for the user, such as "KITTI 2015".
  bool is_sequence = false;           ///< It shows one rig over time, and not unrelated scenes.
  bool reads_in_order = false;        ///< It is a video, which one thread had best decode in order.
  bool is_ordered_by_format = false;  ///< The format itself says which view is the left, as an MPO does.
  bool has_one_view = false;          ///< There is one camera, so each pair has the same picture twice.
  bool is_live = false;  ///< Its one frame is a camera's newest, and so differs each time it is read.
  double frames_per_second = 10;
  Findings notices;  ///< They say what was left out or chosen.
  std::vector<Path>
      left_out;  ///< Every file that looks like a view and is in no frame, however many they are.
};

using SharedSource = std::shared_ptr<const Source>;

/// Lists every file that the source reads or leaves out: views, calibrations, and the truth of data sets.
std::vector<Path> files_of(const Source& source);

/// The input can be paired in several ways. Its remedy names the layouts.
class UnclearLayout : public Error {
 public:
  struct Candidate {
    std::string label;
    SourceOptions options;
  };

  UnclearLayout(const std::string& sentence, std::vector<Candidate> ways)
      : Error(sentence, {{"layout"}}), candidates(std::move(ways)) {
    for (const Candidate& candidate : candidates) remedies[0].values.push_back(candidate.options.layout);
  }

  std::vector<Candidate> candidates;  ///< The likeliest comes first.
};

/// Takes two images, folders or videos, or one file or folder that holds both views. It decodes no more than
/// it needs to tell the layout. Throws Error or UnclearLayout.
SharedSource open_source(const std::vector<Path>& inputs, const SourceOptions& options = {});

/// Opens the frames of a single camera: images in the order given, a folder of images, or a video. Throws
/// Error.
SharedSource open_single_view(const std::vector<Path>& inputs);

/// Does what open_source does, but opens an input without a second view, such as a plain video, as one
/// camera.
SharedSource open_any_source(const std::vector<Path>& inputs, const SourceOptions& options = {});

}  // namespace vergence
