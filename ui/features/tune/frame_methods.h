// Scoring the present parameters and the snapshots' methods on every frame of an input.
#pragma once

#include "app/compare/snapshot.h"
#include "app/evaluate/method_table.h"
#include "ui/features/tune/conditions.h"
#include "ui/features/tune/score_kinds.h"

namespace vergence {

struct FrameScore {
  size_t index;
  QString name;
  Measurement measurement{};
  /// The scores of each method and then of the present parameters. It is empty for a frame without truth.
  std::vector<std::optional<ScoreSheet>> sheets{};
};

/// A snapshot stands for a method if it can give a map for any frame: from its parameters, or from its
/// folder.
std::vector<SharedSnapshot> methods_among(std::vector<SharedSnapshot> snapshots);

void score_every_frame(Device& device, const Conditions& conditions,
                       const std::vector<SharedSnapshot>& methods,
                       const std::function<void(const FrameScore&)>& report);

}  // namespace vergence
