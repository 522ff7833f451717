#pragma once

#include "tests/ui/window_driver.h"
#include "ui/features/compare/compare_pane.h"
#include "ui/features/project/recovery.h"

namespace vergence::test {

/// A user of snapshots, comparisons and project files.
class CompareDriver : public WindowDriver {
 public:
  using WindowDriver::WindowDriver;

  /// The bytes of the file that this line of the Export dialog writes.
  std::string exported(const QString& kind, const std::string& name) {
    const Scratch out;
    export_file(kind, out / name);
    return read_file(out / name);
  }

  const ComparePicture& picture() const { return *comparer.shown(); }
  const std::vector<SharedSnapshot>& snapshots() { return comparer.snapshots().all(); }

  Comparer& comparer = *window.findChild<Comparer*>();
  ProjectModel& project = window.project();
  Recovery& recovery = window.recovery();
  ComparePane& compare_pane = *window.findChild<ComparePane*>();
};

}  // namespace vergence::test
