#include "app/camera/calibration.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "app/camera/fitting.h"
#include "app/camera/formats/formats.h"
#include "app/core/numbers.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

const CalibrationFormat& known_calibration_format(const Fields& file) {
  const CalibrationFormat* format = calibration_format_of(file);
  if (format == nullptr) {
    file.fail(
        "it has none of the keys of a Middlebury, KITTI, OpenCV, ROS, Kalibr, EuRoC, ZED or Cityscapes "
        "calibration");
  }
  return *format;
}

const CalibrationFormat& common_calibration_format(const FieldFiles& files) {
  const CalibrationFormat& format = known_calibration_format(files.front());
  if (files.size() < format.fewest_files) {
    files.front().fail("it describes one camera; give the left camera's file and then the right's");
  }
  if (&known_calibration_format(files.back()) != &format || files.size() > format.most_files) {
    files.back().fail("it and " + in_quotes(files.front().path()) +
                      " are separate calibrations; give only one");
  }
  return format;
}

/// Drivers of cameras that rectify by themselves describe their images as a rig that needs nothing done.
bool is_ideal_rig(const RawRig& rig) {
  constexpr double kTiny = 1e-9;
  const auto is_ideal = [&](const Lens& lens) {
    cv::Matx33d difference = lens.matrix - rig.left.matrix;
    difference(0, 2) = 0;
    return !lens.is_fisheye && cv::norm(difference) < kTiny &&
           std::ranges::all_of(lens.distortion, [](double term) { return term == 0; });
  };
  return is_ideal(rig.left) && is_ideal(rig.right) && cv::norm(rig.rotation - cv::Matx33d::eye()) < kTiny &&
         std::hypot(rig.translation[1], rig.translation[2]) < kTiny;
}

Calibration read_calibration_files(const std::vector<Path>& paths, const CalibrationOptions& options) {
  if (paths.empty() || paths.size() > 2) {
    throw Error("A calibration is one file or two, but " + std::to_string(paths.size()) + " were given.");
  }
  FieldFiles files;
  std::ranges::transform(paths, std::back_inserter(files), read_fields);
  const CalibrationFormat& format = common_calibration_format(files);
  Calibration calibration = format.read(files, options);
  calibration.format = format.name;
  calibration.files = paths;
  fit_to_metres(calibration, format.metres_per_unit, options.metres_per_unit);
  if (calibration.rig && is_ideal_rig(*calibration.rig)) {
    const cv::Matx33d left = calibration.rig->left.matrix;
    calibration.geometry = {left(0, 0), calibration.geometry.baseline_m,
                            calibration.rig->right.matrix(0, 2) - left(0, 2), left(0, 2), left(1, 2)};
    calibration.rig.reset();
  }
  if (options.size) fit_to_size(calibration, *options.size);
  return calibration;
}

/// Data sets repeat one calibration for every frame.
bool are_one_calibration(const std::vector<Path>& files, const CalibrationOptions& options) {
  try {
    const Calibration first = read_calibration_files({files.front()}, options);
    return !first.rig && std::ranges::all_of(files, [&](const Path& file) {
      const Calibration other = read_calibration_files({file}, options);
      return !other.rig && other.geometry == first.geometry;
    });
  } catch (const Error&) {
    return false;
  }
}

std::vector<Path> calibration_in_folder(const Path& folder, const CalibrationOptions& options) {
  std::vector<Path> files = calibrations_under(folder);
  if (files.empty()) fail_to_read(folder, "there is no calibration in this folder; give the file itself");
  if (files.size() == 1) return files;
  if (files.size() == 2) {
    const CalibrationFormat& format = known_calibration_format(read_fields(files[0]));
    if (format.most_files == 2 && &format == &known_calibration_format(read_fields(files[1]))) return files;
  }
  if (are_one_calibration(files, options)) return {files.front()};

  constexpr size_t kMostNames = 8;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(files.size(), kMostNames); ++i) {
    names.push_back(in_quotes(files[i].lexically_relative(folder)));
  }
  if (files.size() > kMostNames) names.push_back(std::to_string(files.size() - kMostNames) + " more");
  fail_to_read(folder, "it holds several calibrations; give the file or the two files of one, from " +
                           alternatives_text(names));
}

}  // namespace

std::vector<Path> calibrations_under(const Path& folder) {
  namespace fs = std::filesystem;
  constexpr int kLevels = 4;
  std::vector<Path> found;
  std::vector<Path> folders = {folder};
  for (int level = 0; level < kLevels && found.empty(); ++level) {
    for (const Path& parent : std::exchange(folders, {})) {
      std::error_code error;
      for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
        if (entry.path().filename().string().starts_with('.')) continue;
        if (entry.is_directory(error)) folders.push_back(entry.path());
        if (looks_like_calibration(entry.path())) found.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

Calibration read_calibration(const std::vector<Path>& files, const CalibrationOptions& options) {
  std::vector<Path> paths;
  for (const Path& path : files) {
    std::error_code error;
    const bool is_folder = std::filesystem::is_directory(path, error);
    std::ranges::copy(is_folder ? calibration_in_folder(path, options) : std::vector{path},
                      std::back_inserter(paths));
  }
  return read_calibration_files(paths, options);
}

bool looks_like_calibration(const Path& file) {
  constexpr std::array kExtensions = {".txt", ".yaml", ".yml", ".xml", ".json", ".conf"};
  constexpr uintmax_t kLargestBytes = 1 << 20;
  const std::string extension = extension_of(file);
  std::error_code error;
  if (std::ranges::count(kExtensions, extension) == 0 ||
      std::filesystem::file_size(file, error) > kLargestBytes) {
    return false;
  }
  try {
    return calibration_format_of(read_fields(file)) != nullptr;
  } catch (const Error&) {
    // Nothing else that is opened has these names, and reading it as a calibration will name the damage.
    return extension == ".yaml" || extension == ".yml" || extension == ".conf";
  }
}

}  // namespace vergence
