// The slow part of opening an input, for a thread other than the UI's.
#pragma once

#include <QImage>
#include <map>

#include "app/input/read_ahead.h"

namespace vergence {

struct OpenRequest {
  std::vector<Path> paths;
  SourceOptions source{};
  InputOptions options{};
  size_t frame = 0;
  /// Whether one file that does not plainly hold both views is a single view, with no question asked.
  bool prefers_single_view = false;
};

inline const SourceOptions kSingleView{std::string(kSingleViewLayout)};

enum class RangePolicy {
  Fixed,      ///< The user's range stays.
  Default,    ///< The data set's, or else the automatic one.
  Automatic,  ///< From feature matches, whatever the data set says.
};

/// A frame that knows where it came from.
struct OpenFrame : Frame {
  SharedInput input;
  std::optional<RangeEstimate> range;  ///< What to match it with; empty to keep the range in use.
};

using SharedFrame = std::shared_ptr<const OpenFrame>;
/// Why, by the frame's index.
using UnreadableFrames = std::map<size_t, QString>;
/// By the frame's index; null where the user closed it.
using GivenTruths = std::map<size_t, SharedTruth>;

OpenFrame with_range(const SharedInput& input, Frame frame, RangePolicy policy);
std::shared_ptr<ReadAhead> make_read_ahead(const SharedInput& input);
inline constexpr size_t kFramesToReadAhead = 4;
/// What to read ahead, on the way from `index` to `last`.
std::vector<size_t> frames_after(size_t index, size_t last);

struct OpenedInput {
  OpenFrame frame;
  UnreadableFrames unreadable{};  ///< Those passed over on the way to it.
  SharedTruth given_truth{};      ///< A truth file is one frame's, so the input is made without it.
  QString failure{};              ///< Why a given truth or calibration is left out.
};

/// Throws Error or UnclearLayout, but not for a truth or a calibration that the pair can do without.
OpenedInput open_input(const OpenRequest& request, RangePolicy policy);
/// The same for the request's source, which is open already.
OpenedInput open_input(const SharedSource& source, const OpenRequest& request, RangePolicy policy);

/// An input that only the user can pair.
struct LayoutQuestion {
  struct Choice {
    QString label;
    SourceOptions options;
    QImage preview;  ///< The first pair, side by side.
    size_t frames;
  };

  OpenRequest request;
  QString sentence;
  std::vector<Choice> choices;
  bool is_lone_image = false;  ///< Most likely one view, whose partner is yet to come.
};

/// Empty if no answer would mend this failure to open.
std::optional<LayoutQuestion> layout_question(const OpenRequest& request, const Error& failure);

inline constexpr std::array kImageExtensions = {".png", ".jpg", ".jpeg", ".tif",  ".tiff",
                                                ".pgm", ".ppm", ".bmp",  ".webp", ".exr"};

/// Whether the name is that of an image, and not of a video, an MPO or a folder.
bool is_plain_image(const Path& path);

/// The folder of a bundled sample: "motorcycle" or "street".
Path sample_folder(const std::string& name);

}  // namespace vergence
