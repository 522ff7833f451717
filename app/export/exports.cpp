#include "app/export/exports.h"

#include <fmt/format.h>

#include "app/camera/depth_file.h"
#include "app/core/words.h"
#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/params/parameter_file.h"
#include "app/render/error_picture.h"
#include "app/source/truth_lookup.h"
#include "app/stixels/free_space.h"
#include "app/stixels/stixel_file.h"

namespace vergence {
namespace {

constexpr FileFormat kPngFormat[] = {{"PNG", ".png"}};
constexpr FileFormat kViewFormats[] = {{"PNG", ".png"}, {"TIFF", ".tiff", ".tif"}, {"OpenEXR", ".exr"}};
constexpr FileFormat kPlyFormat[] = {{"PLY", ".ply"}};
constexpr FileFormat kStixelFormats[] = {{"JSON", ".json"}, {"CSV", ".csv"}};
constexpr FileFormat kObstacleFormats[] = {{"CSV", ".csv"}, {"JSON", ".json"}};
constexpr FileFormat kDisparityFormats[] = {{"PFM", ".pfm"},
                                            {"KITTI PNG", ".png"},
                                            {"TIFF", ".tiff", ".tif"},
                                            {"OpenEXR", ".exr"},
                                            {"NumPy", ".npy"}};
constexpr FileFormat kConfidenceFormats[] = {
    {"PNG", ".png"}, {"PFM", ".pfm"}, {"TIFF", ".tiff", ".tif"}, {"OpenEXR", ".exr"}, {"NumPy", ".npy"}};
constexpr FileFormat kMarginFormats[] = {
    {"PFM", ".pfm"}, {"TIFF", ".tiff", ".tif"}, {"OpenEXR", ".exr"}, {"NumPy", ".npy"}};
constexpr FileFormat kDepthFormats[] = {{"PFM, in metres", ".pfm"},
                                        {"16-bit PNG, in millimetres", ".png"},
                                        {"TIFF, in metres", ".tiff", ".tif"},
                                        {"OpenEXR, in metres", ".exr"},
                                        {"NumPy, in metres", ".npy"}};

std::string encode_confidence(const Path& path, const ExportContent& content) {
  if (extension_of(path) != ".png") return encode_disparity(path, content.result.confidence);
  cv::Mat1b levels;
  content.result.confidence.convertTo(levels, CV_8U, UINT8_MAX);
  return encode_image(path, levels);
}

/// A PNG has no floats and no negative values, so it gets the range in use, spread over 16 bits.
bool is_scaled_to_fit(const Path& path, const HostPicture& view) {
  return extension_of(path) == ".png" && view.depth != CV_8U && view.depth != CV_16U;
}

std::string encode_view(const Path& path, const HostPicture& view) {
  const HostPicture spread{.planes = view.planes, .channels = view.channels, .depth = CV_16U};
  return encode_image(path, (is_scaled_to_fit(path, view) ? spread : view).as_stored());
}

}  // namespace

void check_export_extension(const Export& file) {
  const std::string extension = extension_of(file.path);
  std::vector<std::string> allowed;
  for (const FileFormat& format : file.kind->formats) {
    if (extension == format.extension) return;
    if (format.other_extension != nullptr && extension == format.other_extension) return;
    allowed.emplace_back(format.extension);
  }
  if (!allowed.empty())
    fail_to_write(file.path, fmt::format("the name of this file must end in {}", alternatives_text(allowed)));
}

// clang-format off
namespace exports {

const ExportKind kDisparity{
    "-o,--output", "Disparity as .pfm, KITTI .png, .tiff, .exr or .npy",
    "Disparity", "disparity", kDisparityFormats, ExportNeed::Nothing,
    [](const Path& path, const ExportContent& content) { return encode_disparity(path, content.result.disparity); }};

const ExportKind kColor{
    "--color", "Disparity in jet colours, as .png",
    "Colour Picture", "disparity-colour", kPngFormat, ExportNeed::Nothing,
    [](const Path& path, const ExportContent& content) {
      return encode_image(path, render_disparity(content.result, content.style));
    }};

const ExportKind kOutliers{
    "--outliers", "A .png with 255 consistent, 128 occluded, 64 no evidence, 0 mismatched",
    "Outlier Map", "outliers", kPngFormat, ExportNeed::Nothing,
    [](const Path& path, const ExportContent& content) { return encode_image(path, content.result.outliers); }};

const ExportKind kConfidence{
    "--confidence", "Confidence from 0 to 1 as floats, or to 255 as .png",
    "Confidence", "confidence", kConfidenceFormats, ExportNeed::Confidence, encode_confidence};

const ExportKind kMargin{
    "--margin", "The error in pixels that is exceeded one time in twenty, as floats",
    "Margin", "margin", kMarginFormats, ExportNeed::Margin,
    [](const Path& path, const ExportContent& content) { return encode_disparity(path, content.result.margin); }};

const ExportKind kErrorPicture{
    "--error", "The error against the truth in KITTI's colours, as .png",
    "Error Picture", "error", kPngFormat, ExportNeed::Truth,
    [](const Path& path, const ExportContent& content) { return encode_image(path, render_error(*content.evaluation)); }};

const ExportKind kDepth{
    "--depth", "Depth in metres as floats, or in millimetres as .png",
    "Depth", "depth", kDepthFormats, ExportNeed::Metres,
    [](const Path& path, const ExportContent& content) {
      return encode_depth(path, depth_map(content.result.disparity, content.result.pair->geometry.value()));
    }};

const ExportKind kCloud{
    "--cloud", "A coloured point cloud, as .ply",
    "Point Cloud", "cloud", kPlyFormat, ExportNeed::Metres,
    [](const Path&, const ExportContent& content) {
      const MatchResult& result = content.result;
      const Geometry& camera = result.pair->geometry.value();
      const cv::Mat1b selected = select_points(result.disparity, result.outliers, result.pair->left, camera, content.cloud);
      return encode_cloud(result.disparity, selected, result.pair->left, camera);
    }};

const ExportKind kRectifiedLeft{
    "--rectified-left", "The left view as it was matched, as .png, .tiff or .exr",
    "Rectified Left View", "rectified-left", kViewFormats, ExportNeed::Nothing,
    [](const Path& path, const ExportContent& content) { return encode_view(path, content.result.pair->left); }};

const ExportKind kRectifiedRight{
    "--rectified-right", "The right view as it was matched, as .png, .tiff or .exr",
    "Rectified Right View", "rectified-right", kViewFormats, ExportNeed::Nothing,
    [](const Path& path, const ExportContent& content) { return encode_view(path, content.result.pair->right); }};

const ExportKind kStixels{
    "-o,--output", "The stixels, as .json or .csv",
    "Stixels", "stixels", kStixelFormats, ExportNeed::Stixels,
    [](const Path& path, const ExportContent& content) { return encode_stixels(path, *content.result.stixels); }};

const ExportKind kStixelOverlay{
    "--overlay", "The stixels over the left image, as .png",
    "Stixel Overlay", "stixels", kPngFormat, ExportNeed::Stixels,
    [](const Path& path, const ExportContent& content) {
      const ValueRange range = content.style.range_for(content.result.disparity);
      return encode_image(path, render_stixels(content.result, content.stixel_style, range));
    }};

const ExportKind kObstacles{
    "--objects", "The objects, with their places and speeds, as .csv or .json",
    "Objects", "objects", kObstacleFormats, ExportNeed::Obstacles,
    [](const Path& path, const ExportContent& content) { return encode_obstacles(path, content.result.sequence.obstacles.value()); }};

const ExportKind kScan{
    "--scan", "The free space as a laser scan, as .json or .csv",
    "Laser Scan", "scan", kStixelFormats, ExportNeed::Scan,
    [](const Path& path, const ExportContent& content) {
      const MatchResult& result = content.result;
      return encode_scan(path, scan_free_space(*result.stixels, result.disparity.cols, result.parameters.real(keys::kObjectsReach)));
    }};

// The window writes this one beside every other export, under any name.
const ExportKind kParameters{
    nullptr, nullptr, "Parameters", "parameters", {}, ExportNeed::Nothing,
    [](const Path&, const ExportContent& content) {
      const StereoPair& pair = *content.result.pair;
      return encode_parameters(content.result.parameters, pair.corrections, pair.camera);
    }};

}  // namespace exports
// clang-format on

const std::vector<const ExportKind*>& export_kinds() {
  using namespace exports;
  static const std::vector kinds = {
      &kDisparity, &kColor,         &kOutliers,       &kConfidence, &kMargin,        &kErrorPicture, &kDepth,
      &kCloud,     &kRectifiedLeft, &kRectifiedRight, &kStixels,    &kStixelOverlay, &kObstacles,    &kScan};
  return kinds;
}

bool ExportKind::has_pixels() const {
  return std::ranges::any_of(
      formats, [](std::string_view extension) { return extension == ".png" || extension == ".pfm"; },
      &FileFormat::extension);
}

const ExportKind& export_kind_named(const std::string& name, const std::vector<const ExportKind*>& kinds) {
  std::vector<std::string> names;
  for (const ExportKind* kind : kinds) {
    if (names.emplace_back(kind->name()) == name) return *kind;
  }
  throw Error(fmt::format("'{}' is no kind of export; give {}.", name, alternatives_text(names)));
}

Extras extras_for(const std::vector<Export>& files) {
  const auto is_needed = [&](ExportNeed need) {
    return std::ranges::any_of(files, [&](const Export& file) { return file.kind->need == need; });
  };
  return {
      .confidence = is_needed(ExportNeed::Confidence),
      .margin = is_needed(ExportNeed::Margin),
      .stixels = std::ranges::any_of(files, [](const Export& file) { return file.kind->needs_stixels(); }),
      .obstacles = is_needed(ExportNeed::Obstacles)};
}

Extras extras_in(const MatchResult& result) {
  return {.confidence = !result.confidence.empty(),
          .margin = !result.margin.empty(),
          .stixels = result.stixels != nullptr,
          .obstacles = result.sequence.obstacles.has_value()};
}

void check_exports(const std::vector<Export>& files, const std::vector<Path>& inputs) {
  std::vector<Path> paths;
  for (const Export& file : files) {
    check_export_extension(file);
    paths.push_back(file.path);
  }
  check_outputs(paths, inputs);
}

void check_export_needs(const std::vector<Export>& files, const StereoPair& pair, bool has_truth) {
  for (const auto& [kind, path] : files) {
    if (kind->need == ExportNeed::Truth && !has_truth)
      fail_to_write(path, "it needs ground truth", {{"truth"}});
    // Stixels can do without a camera, but whoever gave one expects their metres.
    if (kind->needs_metres() || (kind->need == ExportNeed::Stixels && pair.unitless_baseline))
      require_geometry(pair, path);
  }
}

EncodedExports encode_exports(const std::vector<Export>& files, const ExportContent& content) {
  const MatchResult& result = content.result;
  check_export_needs(files, *result.pair, content.evaluation != nullptr);
  EncodedExports encoded;
  for (const auto& [kind, path] : files) {
    if (!kind->is_served_by(extras_in(result))) fail_to_write(path, "the result was computed without that");
    encoded.bytes.push_back(kind->encode(path, content));
    if ((kind == &exports::kRectifiedLeft && is_scaled_to_fit(path, result.pair->left)) ||
        (kind == &exports::kRectifiedRight && is_scaled_to_fit(path, result.pair->right))) {
      encoded.notices.push_back(
          {"view_scaled_for_png",
           "A PNG cannot hold the views' values, so they were scaled to 16 bits; a .tiff or .exr keeps them.",
           Severity::Warning});
    }
    if (kind->need != ExportNeed::Metres) continue;
    add_new(encoded.notices, depth_notices(path, result.disparity, require_geometry(*result.pair, path)));
  }
  return encoded;
}

Findings write_exports(const std::vector<Export>& files, const ExportContent& content) {
  const MatchResult& result = content.result;
  check_exports(files, input_files(*result.pair, content.evaluation ? content.evaluation->truth : nullptr));
  check_exports(files, result.parameters.files());
  const EncodedExports encoded = encode_exports(files, content);
  OutputFiles outputs;
  for (size_t i = 0; i < files.size(); ++i) outputs.add(files[i].path, encoded.bytes[i]);
  outputs.commit();
  return encoded.notices;
}

}  // namespace vergence
