#pragma once

#include "app/compare/snapshot.h"
#include "app/jobs/open.h"
#include "app/source/map_folder.h"
#include "ui/model/presentation.h"

namespace vergence {

enum class CompareMode { Wipe, Flicker, Difference, Verdicts };

struct CompareModeName {
  const char* key;  ///< The name that projects store.
  const char* title;
  const char* help;
};

/// The rows are in the order of CompareMode.
inline constexpr std::array kCompareModes = {
    CompareModeName{"wipe", "Wipe",
                    "The snapshot on the left of a line that you drag, and the result on the right"},
    CompareModeName{"flicker", "Flicker", "The result, and the snapshot while you hold Shift"},
    CompareModeName{"difference", "Difference", "The result minus the snapshot"},
    CompareModeName{"better-worse", "Better / Worse",
                    "Which pixels have become right or wrong, by the ground truth"}};

struct CompareSettings {
  CompareMode mode = CompareMode::Wipe;
  size_t rule = 2;  ///< An index into kWrongRules and kMetrics.
};

/// A result set against a snapshot, made ready to paint.
struct ComparePicture {
  SharedPresentation live;
  SharedSnapshot snapshot;  ///< This is null if there is no snapshot.
  CompareMode mode;
  Fingerprint fingerprint;  ///< The fingerprint of the result's pair.
  SharedLayer layer{};      ///< The mode's picture, or a text that says why there is none.
  /// `before` and `now` are the two maps in one range of colours. They are null if the maps cannot be
  /// compared.
  SharedLayer before{};
  SharedLayer now{};
  SharedEvaluation evaluation{};  ///< The snapshot's scores, by the same truth and rules as the result's.
  QString note{};                 ///< A sentence on how to read the picture.
};

using SharedComparePicture = std::shared_ptr<const ComparePicture>;

/// Renders comparisons away from the UI thread, and keeps what a slider does not change.
class ComparePresenter {
 public:
  /// Matches a frame with a snapshot's parameters. It may throw Error.
  using Rematch = std::function<cv::Mat1f(const OpenFrame&, const Parameters&)>;

  explicit ComparePresenter(Rematch rematch) : rematch_(std::move(rematch)) {}

  SharedComparePicture present(const SharedPresentation& live, const OpenFrame& frame,
                               const SharedSnapshot& chosen, CompareSettings settings);

 private:
  /// For a folder of maps, or settings that were pinned on another picture, this is a snapshot of that frame.
  /// Throws
  /// Error if it has none.
  SharedSnapshot snapshot_for(const SharedSnapshot& chosen, const OpenFrame& frame);
  void add_maps(ComparePicture& picture);
  void add_evaluation(ComparePicture& picture);

  Rematch rematch_;
  SharedSnapshot followed_;  ///< The snapshot that was last taken to another frame, of that source.
  std::weak_ptr<const Source> followed_source_;
  MapsByFrame maps_;
  uint64_t pair_id_ = 0;
  Fingerprint fingerprint_;
  SharedSnapshot snapshot_;  ///< The members below were made from this snapshot.
  SharedEvaluation evaluation_;
  SharedLayer layer_;
  DisparityStyle layer_style_;
};

}  // namespace vergence
