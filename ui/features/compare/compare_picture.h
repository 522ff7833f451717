#pragma once

#include "app/compare/snapshot.h"
#include "ui/model/presentation.h"

namespace vergence {

enum class CompareMode { Wipe, Flicker, Difference, Verdicts };

struct CompareModeName {
  const char* key;  ///< For projects.
  const char* title;
  const char* help;
};

/// In the order of CompareMode.
inline constexpr std::array kCompareModes = {
    CompareModeName{"wipe", "Wipe",
                    "The snapshot on the left of a line that you drag, and the result on the right"},
    CompareModeName{"flicker", "Flicker", "The result, and the snapshot while you hold Shift"},
    CompareModeName{"difference", "Difference", "The result minus the snapshot"},
    CompareModeName{"better-worse", "Better / Worse",
                    "Which pixels have become right or wrong, by the ground truth"}};

struct CompareSettings {
  CompareMode mode = CompareMode::Wipe;
  size_t rule = 2;  ///< In kWrongRules and kMetrics.
};

/// A result set against a snapshot, made ready to paint.
struct ComparePicture {
  SharedPresentation live;
  SharedSnapshot snapshot;  ///< Null if there is none.
  CompareMode mode;
  Fingerprint fingerprint;  ///< Of the result's pair.
  SharedLayer layer{};      ///< The mode's, or a text that says why there is none.
  SharedLayer before{};     ///< The two maps in one range of colours; null if they cannot be compared.
  SharedLayer now{};
  SharedEvaluation evaluation{};  ///< The snapshot's, by the result's truth and rules.
  QString note{};                 ///< How to read the picture.
};

using SharedComparePicture = std::shared_ptr<const ComparePicture>;

/// Renders comparisons away from the UI thread, and keeps what a slider does not change.
class ComparePresenter {
 public:
  SharedComparePicture present(const SharedPresentation& live, const SharedSnapshot& snapshot,
                               CompareSettings settings);

 private:
  void add_maps(ComparePicture& picture);
  void add_evaluation(ComparePicture& picture);

  uint64_t pair_id_ = 0;
  Fingerprint fingerprint_;
  SharedSnapshot snapshot_;  ///< Which the members below belong to.
  SharedEvaluation evaluation_;
  SharedLayer layer_;
  DisparityStyle layer_style_;
};

}  // namespace vergence
