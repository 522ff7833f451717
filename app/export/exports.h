#pragma once

#include <span>

#include "app/core/finding.h"
#include "app/evaluate/evaluation.h"
#include "app/render/stixel_picture.h"

namespace vergence {

/// Everything that an export can be made from.
struct ExportContent {
  const MatchResult& result;
  SharedEvaluation evaluation{};  ///< The result's scores, or null if there is no truth.
  DisparityStyle style{};
  StixelStyle stixel_style{};
  CloudFilter cloud{};
};

struct FileFormat {
  const char* label;
  const char* extension;
  const char* other_extension = nullptr;
};

/// What an export needs beside the disparity.
enum class ExportNeed { Nothing, Confidence, Margin, Truth, Metres, Stixels, Scan, Obstacles };

/// One row of the table of exports. The command line's flags and the window's dialog are made from it.
struct ExportKind {
  const char* flag;        ///< The flag of `match`, or of `stixels` if it needs those. Null if it has none.
  const char* help;        ///< The flag's help.
  const char* title;       ///< Its line in the window's Export dialog.
  const char* usual_name;  ///< The file name that is offered, without an extension.
  std::span<const FileFormat> formats;  ///< The first is the usual one.
  ExportNeed need;
  std::string (*encode)(const Path& path, const ExportContent& content);

  /// Its word for --also, and in the names of a frame's files.
  std::string name() const { return flag[1] == '-' ? flag + 2 : usual_name; }
  bool has_pixels() const;
  bool needs_stixels() const { return need >= ExportNeed::Stixels; }
  bool needs_metres() const { return need == ExportNeed::Metres || need > ExportNeed::Stixels; }
  /// Whether a run with these extras computes all that this kind needs of the pipeline.
  bool is_served_by(const Extras& extras) const {
    return (need != ExportNeed::Confidence || extras.confidence) &&
           (need != ExportNeed::Margin || extras.margin) && (!needs_stixels() || extras.stixels) &&
           (need != ExportNeed::Obstacles || extras.obstacles);
  }
};

/// The kinds that a user can ask for, in the order of the dialog.
const std::vector<const ExportKind*>& export_kinds();

/// Throws Error if none of the kinds has this name.
const ExportKind& export_kind_named(const std::string& name, const std::vector<const ExportKind*>& kinds);

// Only the kinds that other code refers to need to be named here.
namespace exports {
extern const ExportKind kDisparity, kColor, kOutliers, kConfidence, kMargin, kErrorPicture, kDepth, kCloud,
    kRectifiedLeft, kRectifiedRight, kStixels, kStixelOverlay, kObstacles, kScan, kParameters;
}  // namespace exports

struct Export {
  const ExportKind* kind;
  Path path;
};

/// What the pipeline must compute so that these files can be written.
Extras extras_for(const std::vector<Export>& files);

/// Which of those the result has.
Extras extras_in(const MatchResult& result);

/// Throws Error if the name does not suit the kind.
void check_export_extension(const Export& file);

/// Throws Error if a name does not suit its kind, cannot be written, or would replace an input.
void check_exports(const std::vector<Export>& files, const std::vector<Path>& inputs);

/// Throws Error if a file needs truth or metres that the pair lacks, so that no time is spent on matching it.
void check_export_needs(const std::vector<Export>& files, const StereoPair& pair, bool has_truth);

struct EncodedExports {
  std::vector<std::string> bytes;  ///< Those of each file.
  Findings notices;                ///< They say what the files could not hold.
};

EncodedExports encode_exports(const std::vector<Export>& files, const ExportContent& content);

/// Writes all the files or none, and returns notices about what they could not hold.
Findings write_exports(const std::vector<Export>& files, const ExportContent& content);

}  // namespace vergence
