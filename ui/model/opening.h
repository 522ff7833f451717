// The window opens what it can of an input, and asks about the rest. These functions read files, so they are
// not for the UI thread.
#pragma once

#include <QImage>
#include <map>

#include "app/jobs/open.h"

namespace vergence {

inline const SourceOptions kSingleView{std::string(kSingleViewLayout)};

/// Why each frame could not be read, by its index.
using UnreadableFrames = std::map<size_t, QString>;
/// The truth that the user opened for each frame, by its index. It is null where the user closed the truth.
using GivenTruths = std::map<size_t, SharedTruth>;

inline constexpr size_t kFramesToReadAhead = 4;

struct OpenedInput {
  OpenFrame frame;
  UnreadableFrames unreadable{};     ///< The frames that were passed over on the way.
  SharedTruth given_truth{};         ///< A truth file is one frame's, so the input is made without it.
  std::optional<Finding> failure{};  ///< Why a given truth or calibration is left out.
  Findings notices{};                ///< They say so if the calibration is that of an earlier pair.
};

/// Opens the request's frame of its source. It throws Error, but not for a truth or a calibration that the
/// pair can do without.
OpenedInput open_leniently(const SharedSource& source, const OpenRequest& request, RangePolicy policy);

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
  bool is_lone_image = false;  ///< It is most likely a view whose partner is yet to come.
};

/// Turns a failure to open into a question, or returns nothing if no answer would mend it.
std::optional<LayoutQuestion> layout_question(const OpenRequest& request, const Error& failure);

/// The folder of a bundled sample: "motorcycle" or "street".
Path sample_folder(const std::string& name);

}  // namespace vergence
