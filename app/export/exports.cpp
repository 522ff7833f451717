#include "app/export/exports.h"

#include "app/camera/depth_file.h"
#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/io/truth_lookup.h"
#include "app/params/parameter_file.h"
#include "app/render/error_picture.h"
#include "app/stixels/stixel_file.h"

namespace vergence {
namespace {

std::string encode_confidence(const Path& path, const cv::Mat1f& confidence) {
  if (confidence.empty()) fail_to_write(path, "confidence is computed only while its view is shown");
  if (extension_of(path) != ".png") return encode_disparity(path, confidence);
  cv::Mat1b levels;
  confidence.convertTo(levels, CV_8U, UINT8_MAX);
  return encode_image(path, levels);
}

const Geometry& geometry_for_export(const Path& path, const MatchResult& result) {
  if (!result.pair->geometry) {
    fail_to_write(
        path, "metres need a calibration (--calib), or a focal length and a baseline (--focal, --baseline)");
  }
  return *result.pair->geometry;
}

std::string encode_export(const Export& file, const MatchResult& result, const DisparityStyle& style,
                          const SharedEvaluation& evaluation, const StixelStyle& stixel_style) {
  switch (file.kind) {
    case ExportKind::Disparity:
      return encode_disparity(file.path, result.disparity);
    case ExportKind::Color:
      return encode_image(file.path, render_disparity(result, style));
    case ExportKind::Outliers:
      return encode_image(file.path, result.outliers);
    case ExportKind::ErrorPicture:
      if (!evaluation) fail_to_write(file.path, "it needs ground truth");
      return encode_image(file.path, render_error(*evaluation));
    case ExportKind::Confidence:
      return encode_confidence(file.path, result.confidence);
    case ExportKind::Depth:
      return encode_depth(file.path, depth_map(result.disparity, geometry_for_export(file.path, result)));
    case ExportKind::Cloud:
      return encode_cloud(result.disparity, result.pair->left, geometry_for_export(file.path, result));
    case ExportKind::Stixels:
    case ExportKind::StixelOverlay:
      if (!result.stixels) fail_to_write(file.path, "stixels are computed only while their view is shown");
      return file.kind == ExportKind::Stixels
                 ? encode_stixels(file.path, *result.stixels)
                 : encode_image(file.path,
                                render_stixels(result, stixel_style, style.range_for(result.disparity)));
    case ExportKind::Parameters:
      break;
  }
  return encode_parameters(result.parameters, result.pair->corrections);
}

}  // namespace

void check_exports(const std::vector<Export>& exports, const std::vector<Path>& inputs) {
  std::vector<Path> paths;
  for (const auto& [kind, path] : exports) {
    if (kind == ExportKind::Disparity || kind == ExportKind::Confidence) {
      check_disparity_extension(path);
    } else if (kind == ExportKind::Depth) {
      check_depth_extension(path);
    } else if (kind == ExportKind::Stixels) {
      check_stixel_extension(path);
    } else if (kind == ExportKind::Cloud) {
      check_cloud_extension(path);
    } else if (kind != ExportKind::Parameters && extension_of(path) != ".png") {
      fail_to_write(path, "this picture's name must end in .png");
    }
    paths.push_back(path);
  }
  check_outputs(paths, inputs);
}

void write_exports(const std::vector<Export>& exports, const MatchResult& result, const DisparityStyle& style,
                   const SharedEvaluation& evaluation, const StixelStyle& stixel_style) {
  check_exports(exports, input_files(*result.pair, evaluation ? evaluation->truth : nullptr));
  OutputFiles files;
  for (const Export& file : exports)
    files.add(file.path, encode_export(file, result, style, evaluation, stixel_style));
  files.commit();
}

}  // namespace vergence
