#include "app/camera/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "app/camera/fitting.h"
#include "app/camera/formats/formats.h"
#include "app/camera/formats/parts.h"
#include "app/core/failure.h"
#include "app/core/words.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

/// Drivers of cameras that rectify by themselves describe their images as a rig that needs nothing done.
void drop_ideal_rig(CalibrationReading& reading) {
  if (!reading.rig) return;
  constexpr double kTiny = 1e-9;
  const RawRig rig = *reading.rig;
  const int axis = rig.is_vertical() ? 1 : 0;
  cv::Matx33d difference = rig.right.matrix - rig.left.matrix;
  const double doffs = std::exchange(difference(axis, 2), 0);
  const auto is_ideal = [](const Lens& lens) {
    return !lens.is_fisheye && std::ranges::all_of(lens.distortion, [](double term) { return term == 0; });
  };
  if (!is_ideal(rig.left) || !is_ideal(rig.right) || cv::norm(difference) > kTiny ||
      cv::norm(rig.rotation - cv::Matx33d::eye()) > kTiny ||
      std::hypot(rig.translation[1 - axis], rig.translation[2]) > kTiny) {
    return;
  }
  reading.geometry = geometry_of(rig.left.matrix, cv::norm(rig.translation), doffs);
  reading.geometry->is_vertical = rig.is_vertical();
  reading.states_rectified_camera = true;
  reading.rig.reset();
}

/// A negative baseline says that the file's first camera is the right one.
void put_left_camera_first(CalibrationReading& reading) {
  if (reading.rig) set_rig(reading, *reading.rig);
  if (!reading.geometry || reading.geometry->baseline_m >= 0) return;
  reading.is_exchanged = true;
  Geometry& geometry = *reading.geometry;
  (geometry.is_vertical ? geometry.cy : geometry.cx) += geometry.doffs;
  geometry.baseline_m = -geometry.baseline_m;
  geometry.doffs = 0 - geometry.doffs;
  if (reading.tables) std::swap(reading.tables->left, reading.tables->right);
  if (!reading.rig) return;
  std::swap(reading.rig->left, reading.rig->right);
  invert_pose(*reading.rig);
  set_rig(reading, *reading.rig);
}

/// In a projection matrix the wrong sign is common, but a translation comes straight from the solver.
void doubt_negative_baseline(Calibration& calibration) {
  if (!calibration.geometry || calibration.geometry->baseline_m >= 0) return;
  const bool is_from_projection = !calibration.rig || calibration.rig->left.rectification;
  calibration.add_readings(
      "The baseline is negative, so either the first camera is the right one, or the sign is wrong.",
      !is_from_projection, [](CalibrationReading& reading) {
        if (reading.rig) reading.rig->translation *= -1;
        reading.geometry.value().baseline_m *= -1;
      });
}

/// Reads the files as they are, without fitting them to a unit or a size.
Calibration read_unfitted(const FieldFiles& files, const CalibrationOptions& options) {
  const CalibrationFormat& format = calibration_format_of(files);
  if (files.size() > format.most_files)
    refuse_files(paths_of(files), "they are separate calibrations; give only one");
  Calibration calibration = format.read(files, options);
  calibration.format = format.name;
  if (calibration.files.empty()) calibration.files = paths_of(files);
  if (!calibration.stated_unit) calibration.stated_unit = format.metres_per_unit;
  doubt_negative_baseline(calibration);
  for (CalibrationReading* reading : calibration.readings()) {
    put_left_camera_first(*reading);
    drop_ideal_rig(*reading);
  }
  return calibration;
}

/// Data sets repeat one calibration for every frame, and tools save one in several formats.
bool are_one_calibration(const Calibration& a, const Calibration& b) {
  if (!a.geometry || !b.geometry || a.is_for_raw_views() != b.is_for_raw_views()) return false;
  const auto numbers = [](const Geometry& geometry) {
    return cv::Vec4d(geometry.focal_px, geometry.cx, geometry.cy, geometry.focal_times_baseline());
  };
  return cv::norm(numbers(*a.geometry) - numbers(*b.geometry)) < 0.01;
}

/// Returns the calibrations that the files hold: those of one format together, or else each file alone. If
/// there are none, it throws the first reason.
std::vector<Calibration> calibrations_among(const std::vector<Path>& paths,
                                            const CalibrationOptions& options) {
  std::vector<Calibration> found;
  std::optional<std::string> failure;
  const auto attempt = [&](const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (!failure) failure = error.what();
      return false;
    }
  };
  std::map<const CalibrationFormat*, FieldFiles> by_format;
  for (const Path& path : paths) {
    attempt([&] {
      const Fields file = read_fields(path);
      by_format[&calibration_format_of({file})].push_back(file);
    });
  }
  const auto read = [&](const FieldFiles& files) {
    return attempt([&] { found.push_back(read_unfitted(files, options)); });
  };
  bool lacks_raw_cameras = false;
  for (const auto& [format, files] : by_format) {
    if (files.size() > 1 && files.size() <= format->most_files && read(files)) continue;
    for (const Fields& file : files) {
      if (!read({file}))
        lacks_raw_cameras |= std::ranges::count(parts_in(file), Role::Distortion, &Part::role) > 0;
    }
  }
  // The rectified camera of an extrinsics file must not stand in for raw cameras that could not be read.
  if (found.empty() ||
      (lacks_raw_cameras && found.size() == 1 && found[0].format == "OpenCV" && !found[0].is_for_raw_views()))
    throw Error(failure.value_or("There is no calibration."));
  return found;
}

/// Returns the files of the one calibration among those of a folder.
std::vector<Path> choose_calibration(const Path& folder, const std::vector<Path>& files,
                                     const CalibrationOptions& options) {
  if (files.empty()) fail_to_read(folder, "there is no calibration in this folder; give the file itself");
  if (files.size() == 1) return files;
  const std::vector<Calibration> found = calibrations_among(files, options);
  if (std::ranges::all_of(found.begin() + 1, found.end(), [&](const Calibration& other) {
        return are_one_calibration(found.front(), other);
      }))
    return found.front().files;

  constexpr size_t kMostNames = 8;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(files.size(), kMostNames); ++i)
    names.push_back(in_quotes(files[i].lexically_relative(folder)));
  if (files.size() > kMostNames) names.push_back(fmt::format("{} more", files.size() - kMostNames));
  fail_to_read(folder,
               "it holds several calibrations; give the files of one, from " + alternatives_text(names));
}

/// How sure it is that a file belongs to a calibration.
enum class CalibrationLikeness { None, Fragment, Camera };

CalibrationLikeness calibration_likeness(const Path& path) {
  constexpr std::array kExtensions = {".txt",  ".yaml", ".yml", ".xml", ".json",
                                      ".conf", ".ini",  ".dat", ".npz", ".npy"};
  const std::string extension = extension_of(path);
  const bool is_named_so = mentions(path.filename(), {"calib", "stereoparams"});
  if (extension == ".mat" || extension == ".pkl")
    return is_named_so ? CalibrationLikeness::Camera : CalibrationLikeness::None;
  std::error_code error;
  if (std::ranges::count(kExtensions, extension) == 0 || !std::filesystem::is_regular_file(path, error))
    return CalibrationLikeness::None;
  try {
    const Fields file = read_fields(path);
    if (is_named_format(calibration_format_of({file}))) return CalibrationLikeness::Camera;
    const std::vector<Part> parts = parts_in(file);
    const auto count = [&](Role role) { return std::ranges::count(parts, role, &Part::role); };
    if (count(Role::Camera) + count(Role::Projection) + count(Role::Reprojection) + count(Role::Table) > 0)
      return CalibrationLikeness::Camera;
    // The other sensors of a recording have poses too, and any short list of numbers may pass for distortion.
    const bool is_one_array = file.all().size() == 1 || extension == ".npy";
    // A folder of arrays may also name its lens model or its unit in one of them.
    const bool is_small_array =
        extension == ".npy" && file.all().size() == 1 && !file.all().front().words.empty();
    const bool is_fragment = is_small_array || (count(Role::Rotation) > 0 && count(Role::Translation) > 0) ||
                             (is_one_array && !parts.empty()) ||
                             (count(Role::Pose) > 0 && mentions(path.filename(), {"extrinsic", "stereo"}));
    return is_fragment ? CalibrationLikeness::Fragment : CalibrationLikeness::None;
  } catch (const Error&) {
    // Reading it as a calibration will name the damage.
    if (is_named_so) return CalibrationLikeness::Camera;
    return extension == ".yaml" || extension == ".yml" || extension == ".conf" ? CalibrationLikeness::Fragment
                                                                               : CalibrationLikeness::None;
  }
}

struct FolderEntries {
  std::vector<Path> files;
  std::vector<Path> folders;
};

FolderEntries visible_entries_of(const Path& folder) {
  FolderEntries entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) continue;
    std::error_code ignored;
    (entry->is_directory(ignored) ? entries.folders : entries.files).push_back(entry->path());
  }
  std::ranges::sort(entries.files);
  std::ranges::sort(entries.folders);
  return entries;
}

/// Fragments count only beside a file that has a camera.
std::vector<Path> calibration_files_among(const std::vector<Path>& files) {
  std::vector<Path> found;
  bool has_camera = false;
  for (const Path& file : files) {
    const CalibrationLikeness likeness = calibration_likeness(file);
    if (likeness != CalibrationLikeness::None) found.push_back(file);
    has_camera |= likeness == CalibrationLikeness::Camera;
  }
  return has_camera ? found : std::vector<Path>();
}

/// A folder of views may have a label or a depth map for each frame, which would take long to look into.
std::vector<Path> without_files_per_frame(std::vector<Path> files) {
  constexpr int kMostOfOneType = 40;
  std::map<std::string, int> counts;
  for (const Path& file : files) ++counts[extension_of(file)];
  std::erase_if(files, [&](const Path& file) {
    return counts[extension_of(file)] > kMostOfOneType &&
           !mentions(file.filename(), {"calib", "intrinsic", "extrinsic"});
  });
  return files;
}

}  // namespace

std::vector<Path> calibrations_under(const Path& folder) {
  constexpr int kLevels = 4;
  std::vector<Path> found;
  std::vector<Path> folders = {folder};
  for (int level = 0; level < kLevels && found.empty(); ++level) {
    std::vector<Path> files;
    for (const Path& parent : std::exchange(folders, {})) {
      FolderEntries entries = visible_entries_of(parent);
      std::ranges::move(entries.files, std::back_inserter(files));
      std::ranges::move(entries.folders, std::back_inserter(folders));
    }
    found = calibration_files_among(files);
  }
  return found;
}

std::vector<Path> find_calibration(const Path& folder) {
  const FolderEntries entries = visible_entries_of(folder);
  std::vector<Path> files = calibration_files_among(without_files_per_frame(entries.files));
  for (const Path& inner : entries.folders) {
    if (files.empty() && mentions(inner.filename(), {"calib", "param"}))
      files = calibration_files_among(without_files_per_frame(visible_entries_of(inner).files));
  }
  if (files.size() < 2) return files;
  try {
    return choose_calibration(folder, files, {});
  } catch (const Error&) {
    return {files.front().parent_path()};
  }
}

Calibration read_calibration(const std::vector<Path>& files, const CalibrationOptions& options) {
  FieldFiles fields;
  for (const Path& path : files) {
    std::error_code error;
    const bool is_folder = std::filesystem::is_directory(path, error);
    std::ranges::transform(
        is_folder ? choose_calibration(path, calibrations_under(path), options) : std::vector{path},
        std::back_inserter(fields), read_fields);
  }
  return read_calibration_fields(fields, options);
}

Calibration read_calibration_fields(const FieldFiles& files, const CalibrationOptions& options) {
  if (files.empty()) throw Error("A calibration needs at least one file.");
  Calibration calibration = read_unfitted(files, options);
  for (const Fields& file : files) {
    for (const char* key : {"rms_px", "rms", "reprojection_error", "avg_reprojection_error"}) {
      // The error is only a remark, so one that is no number does not spoil the calibration.
      failure_of([&] { calibration.rms_px = std::max(calibration.rms_px, file.number_or(key, 0)); });
    }
  }
  fit_to_metres(calibration, options.metres_per_unit);
  if (options.size) fit_to_size(calibration, *options.size, options.views_share_a_frame);
  return calibration;
}

Finding missing_unit(double baseline) {
  return {"no_unit",
          fmt::format("The baseline of {:g} has no unit.", baseline),
          Severity::Warning,
          {{"baseline-unit", {"m", "cm", "mm"}}}};
}

Findings open_questions(const Calibration& calibration) {
  Findings questions;
  if (!calibration.geometry) questions.push_back({"no_metres", calibration.doubt, Severity::Warning});
  if (calibration.geometry && !calibration.is_in_metres)
    questions.push_back(missing_unit(calibration.geometry->baseline_m));
  for (const CalibrationReading& other : calibration.other_readings) {
    if (!other.is_unlikely)
      add_new(questions, Findings{{"open_question", other.doubt + " The pictures decide, if they can."}});
  }
  return questions;
}

std::vector<CalibrationReading*> Calibration::readings() {
  std::vector<CalibrationReading*> all = {this};
  for (CalibrationReading& other : other_readings) all.push_back(&other);
  return all;
}

void Calibration::add_readings(const std::string& question, bool are_unlikely,
                               const std::function<void(CalibrationReading&)>& change) {
  std::vector<CalibrationReading> added = other_readings;
  added.insert(added.begin(), static_cast<const CalibrationReading&>(*this));
  for (CalibrationReading& reading : added) {
    reading.doubt = question;
    reading.is_unlikely |= are_unlikely;
    change(reading);
    other_readings.push_back(reading);
  }
}

bool looks_like_calibration(const Path& file) {
  return calibration_likeness(file) != CalibrationLikeness::None;
}

}  // namespace vergence
