#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/params/keys.h"

namespace vergence {

class Parameters;

/// The step of the pipeline that reads a parameter, and so the first to run again when it changes.
enum class Stage {
  Layout,  ///< These parameters decide which stages there are.
  Limits,  ///< These say what is matched at all.
  Cost,    ///< All of belief propagation counts as this stage too.
  Aggregate,
  Optimise,
  Check,
  Subpixel,
  Vote,
  Fill,
  Discontinuity,
  GuidedMedian,
  Median,
  Smooth,
  DropDoubtful,
  PlainRegions,
  Temporal,
  Ground,
  Stixels,
  Obstacles,
  Samples,  ///< This is super-resolution, as far as gathering the samples from the frames.
  Reconstruct,
};

/// A number has this value while it is left to be chosen from the input. Users write it as "auto".
inline constexpr double kAutomatic = -1;

/// With this value of fill.largest_guess, no region is left out for want of evidence.
inline constexpr double kGuessEverything = 100;

/// The values that a parameter can take. Every value but a path is kept as a number: a switch as 0 or 1,
/// and a choice as its position.
struct Domain {
  enum class Kind { Integer, Real, Switch, Choice, File };

  Kind kind;
  double min;
  double max;
  double step;        ///< An integer is `min` plus a multiple of this; for a real it is the slider's step.
  double slider_min;  ///< The slider covers the useful values; the others can be typed.
  double slider_max;
  std::vector<std::string> choices;
  bool may_be_automatic = false;

  bool is_automatic(double value) const {
    return may_be_automatic && value == (kind == Kind::Choice ? 0 : kAutomatic);
  }
  bool contains(double value) const;
  /// Describes the values for a message, such as "an odd number from 3 to 11".
  std::string description() const;
  /// The same for a table, such as "odd, 3 to 11 px". `unit` follows the greatest value.
  std::string summary(const std::string& unit) const;
  std::string text_of(double value) const;
};

/// One row of the parameter table.
struct Parameter {
  std::string key;
  std::string group;
  std::string label;
  std::string help;
  std::string unit{};
  Domain domain;
  double initial;
  Stage stage;
  /// It says whether the row has any effect. Null means always.
  bool (*applies)(const Parameters&) = nullptr;

  bool is_for_own_matchers = false;  ///< It never applies to OpenCV's matchers or to a user's network.

  bool is_for_range() const { return key == keys::kRangeMin.name || key == keys::kRangeCount.name; }
  bool is_for_stixels() const { return stage >= Stage::Ground && stage <= Stage::Obstacles; }
  bool is_for_superres() const { return stage == Stage::Samples || stage == Stage::Reconstruct; }
  bool is_for_matching() const { return !is_for_stixels() && !is_for_superres(); }
  /// Whether its value, such as a crop, means nothing for another input.
  bool is_for_one_input() const {
    return (stage == Stage::Limits && key != keys::kWorkShrink.name) || key == keys::kObjectsRate.name ||
           key == keys::kStixelsGround.name;
  }
  bool is_file() const { return domain.kind == Domain::Kind::File; }
};

/// Every parameter, in the pipeline's order.
const std::vector<Parameter>& parameter_table();

/// Throws Error for an unknown key.
const Parameter& parameter_named(std::string_view key);

}  // namespace vergence
