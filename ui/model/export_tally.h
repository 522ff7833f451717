#pragma once

#include "app/io/files.h"
#include "gpu/runtime/error.h"
#include "ui/model/text.h"

namespace vergence {

/// Counts the frames of an export, and says what became of them.
class ExportTally {
 public:
  explicit ExportTally(Path target) : target_(std::move(target)) {}

  void note_written() { ++written_; }
  void skip(const QString& why) {
    if (skipped_++ == 0) first_skip_ = why;
  }

  bool wrote_any() const { return written_ > 0; }
  bool skipped_any() const { return skipped_ > 0; }

  /// Throws Error if nothing was written.
  QString finished_text() const {
    if (!wrote_any()) throw Error("No frame could be exported. " + first_skip_.toStdString());
    const QString done = "Exported " + written_text();
    return skipped_ == 0 ? done + "." : done + QString(", and skipped %1. ").arg(skipped_) + first_skip_;
  }

  QString cancelled_text() const { return "The export was cancelled after writing " + written_text() + "."; }

 private:
  QString written_text() const {
    return QString(written_ == 1 ? "%1 frame to " : "%1 frames to ").arg(written_) +
           to_qt(in_quotes(target_));
  }

  Path target_;
  size_t written_ = 0;
  size_t skipped_ = 0;
  QString first_skip_;
};

}  // namespace vergence
