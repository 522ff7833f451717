#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vergence {

/// The scores of those pixels of one region that have truth. Shares are in percent, and errors in pixels.
struct Scores {
  double d1 = 0;
  double bad_half = 0;
  double bad_1 = 0;
  double bad_2 = 0;
  double bad_3 = 0;
  double bad_4 = 0;
  double mean_error = 0;  ///< Unfilled holes are left out. It is NaN if there are only holes.
  double rms = 0;         ///< Likewise.
  double density = 0;     ///< It is measured before any hole is filled.
  int64_t pixels = 0;
};

/// The scores of each region that the truth tells apart. There is at least one.
struct ScoreSheet {
  std::optional<Scores> non_occluded;
  std::optional<Scores> all;

  const Scores& headline() const { return non_occluded ? *non_occluded : *all; }
};

struct Metric {
  double Scores::*value;
  std::string_view key;  ///< This is its name in JSON and CSV.
  std::string_view label;
  std::string_view unit;
  std::string_view help;
  bool more_is_better = false;
};

inline constexpr std::array kMetrics = {
    Metric{&Scores::d1, "d1", "D1", "%", "Pixels wrong by more than 3 px and more than 5 % of the truth"},
    Metric{&Scores::bad_half, "bad_0.5", "bad-0.5", "%", "Pixels wrong by more than 0.5 px"},
    Metric{&Scores::bad_1, "bad_1", "bad-1", "%", "Pixels wrong by more than 1 px"},
    Metric{&Scores::bad_2, "bad_2", "bad-2", "%", "Pixels wrong by more than 2 px"},
    Metric{&Scores::bad_3, "bad_3", "bad-3", "%", "Pixels wrong by more than 3 px"},
    Metric{&Scores::bad_4, "bad_4", "bad-4", "%", "Pixels wrong by more than 4 px"},
    Metric{&Scores::mean_error, "mean_error", "mean", "px", "The mean absolute error"},
    Metric{&Scores::rms, "rms", "RMS", "px", "The root of the mean squared error"},
    Metric{&Scores::density, "density", "density", "%",
           "Pixels that have a disparity before holes are filled", true}};

struct Region {
  std::optional<Scores> ScoreSheet::*scores;
  std::string_view key;  ///< This is its name in JSON and CSV.
  std::string_view label;
};

inline constexpr std::array kRegions = {Region{&ScoreSheet::non_occluded, "non_occluded", "non-occluded"},
                                        Region{&ScoreSheet::all, "all", "all pixels"}};

}  // namespace vergence
