#pragma once

#include <array>

#include "app/evaluate/holes.h"
#include "ui/model/feature_settings.h"
#include "ui/model/view.h"

namespace vergence {

/// How the input view sets the right image against the left.
enum class Comparison { Separate, Anaglyph, Flicker };

inline constexpr std::array kComparisonNames = {"separate", "anaglyph", "flicker"};

struct ViewSettings {
  const View* view = &kDisparityView;
  int pane_count = 2;  ///< There are 1, 2 or 4 panes.
  DisparityStyle style;
  Holes holes = Holes::Fill;
  Comparison comparison = Comparison::Separate;
  bool row_guides = false;  ///< Whether the Input view draws lines along some rows.
  std::string stage{};      ///< The stage after which the map is shown. It is empty for the final map.
  CloudStyle cloud{};
  FeatureSettings features{};

  /// What the matcher has to compute for these settings, beside the disparity.
  Extras extras() const {
    Extras wanted = view->extras;
    if (view->add_extras != nullptr) view->add_extras(*this, wanted);
    return wanted;
  }
  /// What the files of `result` are made from, in these styles.
  ExportContent export_content(const MatchResult& result, const SharedEvaluation& evaluation) const {
    ExportContent content{.result = result, .evaluation = evaluation, .style = style, .cloud = cloud.filter};
    if (view->add_export_style != nullptr) view->add_export_style(*this, content);
    return content;
  }
  bool operator==(const ViewSettings&) const = default;
};

}  // namespace vergence
