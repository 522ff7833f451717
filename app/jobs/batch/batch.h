#pragma once

#include "app/core/finding.h"
#include "app/export/exports.h"
#include "app/jobs/open.h"
#include "app/params/parameters.h"
#include "gpu/runtime/device.h"

namespace vergence {

/// One of `count` parts of the work.
struct Shard {
  size_t index = 0;
  size_t count = 1;

  /// What the shard's file names end in, such as "-2-of-8". It is empty for an unsplit run.
  std::string suffix() const {
    return count == 1 ? "" : "-" + std::to_string(index) + "-of-" + std::to_string(count);
  }
  /// Every count-th frame from `index`, or else one run of them.
  std::vector<size_t> frames_among(size_t total, bool as_run) const;
  std::string table_name() const { return "scores" + suffix() + ".csv"; }
};

struct BatchJob {
  OpenRequest input{};
  Settings settings{};
  Path folder{};
  std::string format = "pfm";
  std::vector<Export>
      also{};  ///< More files for each frame. Each path is what follows "NAME." in their names.
  Shard shard{};
  Holes holes = Holes::Fill;
  bool overwrite = false;  ///< Whether to replace the results of another input, or of frames that are gone.
  CloudFilter cloud{};

  bool scores_flicker = true;

  /// What the pipeline has to give for this source's frames.
  Extras extras(const Source& source) const;
  /// The files that are written for the frame of this name.
  std::vector<Export> outputs_of(const std::string& name) const;
};

/// An entry of BatchJob::also, from a word such as "depth" or "depth.png". Throws Error.
Export further_export(const std::string& word);

struct BatchRow {
  enum class Status { Done, Skipped, Failed };

  size_t index = 0;
  std::string name{};
  Status status = Status::Failed;
  std::string error{};
  DisparityRange range{};
  double match_ms = 0;
  std::optional<ScoreSheet> scores{};
  std::optional<double> flicker{};
  double shift = 0;    ///< The right view was moved down by this many rows.
  std::string run{};   ///< It is FolderClaim::run_id, by which `merge` tells runs apart.
  Findings notices{};  ///< They say what the frame's files could not hold.
};

/// How a batch speaks while it runs. It calls these one at a time.
struct BatchListener {
  FindingListener notice;  ///< Hears each different notice once, and every failure.
  std::function<void(size_t done, size_t total)> progress;
  std::function<void(const Source&)> opened = [](const Source&) {};
};

/// Matches the shard's frames into the folder, and then writes their table. A bad frame fails only its own
/// row.
std::vector<BatchRow> run_batch(Device& device, const BatchJob& job, const BatchListener& listener);

/// The rows as CSV, with a header.
std::string encode_batch_table(const std::vector<BatchRow>& rows);

}  // namespace vergence
