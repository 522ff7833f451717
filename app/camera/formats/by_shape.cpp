// Assembles a calibration from its parts. This serves home-made files, and the formats that name OpenCV's
// matrices in a way of their own.
#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"
#include "app/camera/formats/parts.h"
#include "app/core/words.h"

namespace vergence {
namespace {

/// Returns what the files say under keys such as "distortion_model" or "Camera.type".
std::optional<LensModel> stated_lens_model(const FieldFiles& files) {
  std::optional<LensModel> stated;
  for (const Fields& file : files) {
    for (const Field& field : file.all()) {
      const std::string leaf = leaf_of(field.name);
      if (field.words.empty() || !mentions(leaf, {"model", "type", "fisheye"})) continue;
      const std::string text = case_folded(file.text(field.name));
      const bool is_switched_on = mentions(leaf, {"fisheye"}) && text == "true";
      const bool names_distortion = mentions(field.name, {"distortion_model", "distortionmodel"});
      const std::optional<LensModel> model = is_switched_on ? LensModel::Fisheye : lens_model_named(text);
      if (model == LensModel::Unsupported || (!model && names_distortion)) refuse_lens_model(file, text);
      // Kalibr calls a fisheye a pinhole camera with equidistant distortion.
      if (model && stated != LensModel::Fisheye) stated = model;
    }
  }
  return stated;
}

/// A unit stands after the number, at the end of the name or under a key of its own.
std::optional<double> stated_length_unit(const FieldFiles& files, const Part& length) {
  const std::string leaf = leaf_of(length.name());
  for (const std::string& word : {length.field->words.back(), leaf.substr(leaf.find_last_of("_ ") + 1)}) {
    if (const auto unit = metres_per_unit_named(word); unit && word != leaf) return unit;
  }
  for (const Fields& file : files) {
    for (const Field& field : file.all()) {
      if (!mentions(leaf_of(field.name), {"unit"}) ||
          mentions(field.name, {"square", "board", "depth", "pixel"}))
        continue;
      if (const auto unit = metres_per_unit_named(file.text(field.name))) return unit;
    }
  }
  return {};
}

/// Terms that were not understood must not pass for a lens without distortion.
std::array<Part, 2> distortion_of_both(const Parts& parts) {
  if (const auto both = parts.pair(Role::Distortion)) return *both;
  for (const Fields& file : parts.files()) {
    for (const Field& field : file.all()) {
      const std::string leaf = leaf_of(field.name);
      const bool is_distortion =
          mentions(leaf, {"dist", "coef"}) || (leaf.starts_with('d') && leaf.size() <= 3);
      if (!is_distortion || field.words.size() < 2 || mentions(leaf, {"model", "distance"})) continue;
      const size_t count = file.numbers(field.name).size();
      if (!is_distortion_count(count)) refuse_distortion_count(file, field.name, count);
      parts.fail_for_lack_of("one camera's distortion is", "save both, under names such as D1 and D2");
    }
  }
  if (!parts.all(Role::Distortion).empty())
    parts.fail_for_lack_of("one camera's distortion is", "save both, under names such as D1 and D2");
  return {Part{Role::Distortion, {}}, Part{Role::Distortion, {}}};
}

bool has_distortion(const Parts& parts) {
  return std::ranges::any_of(parts.all(Role::Distortion),
                             [](const Part& terms) { return cv::norm(terms.values) > 0; });
}

/// Returns P1 and P2 if they are those of rectified views, which share their focal lengths.
std::optional<PartPair> rectified_projections(const Parts& parts) {
  std::optional<PartPair> both = parts.pair(Role::Projection);
  const auto differ = [&](size_t index) {
    return std::abs((*both)[0].values[index] / (*both)[1].values[index] - 1) > 1e-3;
  };
  if (both && (differ(0) || differ(5))) both.reset();
  return both;
}

/// Returns the rectified camera that P1 and P2, or else Q, describe.
std::optional<Geometry> stated_geometry(const Parts& parts, std::vector<std::string>& notices) {
  if (const auto both = rectified_projections(parts)) {
    const cv::Matx34d left = (*both)[0].matrix<3, 4>();
    Geometry geometry = geometry_of(left, (*both)[1].matrix<3, 4>());
    // In swapped files it is the first camera that has an offset.
    if (geometry.baseline_m < 0 && left(0, 3) == 0 && left(1, 3) == 0 &&
        parts.all(Role::Translation).empty()) {
      geometry.baseline_m = -geometry.baseline_m;
      notices.push_back(
          fmt::format("'{}' in {} has a positive offset (Tx), a common sign error for -fx × baseline; it is "
                      "read as negative.",
                      (*both)[1].name(), in_quotes((*both)[1].file->path())));
    }
    return geometry;
  }
  const std::optional<Part> part = parts.single(Role::Reprojection);
  if (!part) return {};
  const cv::Matx44d q = part->matrix<4, 4>();
  return Geometry{q(2, 3), 1 / q(3, 2), q(3, 3) / q(3, 2), -q(0, 3), -q(1, 3)};
}

/// Returns the camera of a file that has only camera matrices and a baseline.
std::optional<Geometry> plain_geometry(const Parts& parts, Calibration& calibration) {
  std::optional<PartPair> cameras = parts.pair(Role::Camera);
  if (const auto shared = cameras ? std::nullopt : parts.single(Role::Camera)) cameras = {*shared, *shared};
  const std::optional<Part> baseline = parts.single(Role::Baseline);
  const std::optional<Part> product = parts.single(Role::FocalTimesBaseline);
  if (!cameras || (!baseline && !product) || has_distortion(parts)) return {};
  const cv::Matx33d left = (*cameras)[0].matrix<3, 3>();
  cv::Matx33d difference = (*cameras)[1].matrix<3, 3>() - left;
  const double doffs = std::exchange(difference(0, 2), 0);
  if (cv::norm(difference) > 0.01) return {};
  if (baseline) calibration.stated_unit = stated_length_unit(parts.files(), *baseline);
  return geometry_of(left, baseline ? baseline->values[0] : product->values[0] / left(0, 0), doffs);
}

cv::Matx44d pose_of_parts(const Part& rotation, const Part& translation) {
  return pose_from(rotation.matrix<3, 3>(), cv::Vec3d(translation.values.data()));
}

/// No convention says which way a pose leads. The right reading puts the second camera to the right or below.
cv::Matx44d plausible_pose(const cv::Matx44d& first, const cv::Matx44d& second) {
  for (const int axis : {0, 1}) {
    for (const cv::Matx44d& pose : {first, second}) {
      if (-pose(axis, 3) > std::hypot(pose(1 - axis, 3), pose(2, 3))) return pose;
    }
  }
  return first;
}

cv::Matx44d pose_between(const cv::Matx44d& left, const cv::Matx44d& right) {
  return plausible_pose(right.inv() * left, right * left.inv());
}

/// Returns the pose that takes the left camera's points to the right camera.
std::optional<cv::Matx44d> left_to_right(const Parts& parts, const Calibration& calibration) {
  const std::optional<Part> translation = parts.single(Role::Translation);
  if (const auto rotation = translation ? parts.single(Role::Rotation) : std::nullopt;
      rotation && cv::norm(translation->values) > 0)
    return pose_of_parts(*rotation, *translation);
  if (const auto poses = parts.pair(Role::Pose))
    return pose_between((*poses)[0].matrix<4, 4>(), (*poses)[1].matrix<4, 4>());
  const std::optional<PartPair> rotations = parts.pair(Role::Rotation);
  if (rotations && calibration.geometry) {
    // In the rectified frame, the cameras differ only by the baseline.
    const Geometry& geometry = *calibration.geometry;
    const cv::Matx33d back = (*rotations)[1].matrix<3, 3>().t();
    const cv::Vec3d direction = geometry.is_vertical ? cv::Vec3d(0, -1, 0) : cv::Vec3d(-1, 0, 0);
    return pose_from(back * (*rotations)[0].matrix<3, 3>(), back * direction * geometry.baseline_m);
  }
  if (const auto translations = rotations ? parts.pair(Role::Translation) : std::nullopt) {
    const cv::Matx44d left = pose_of_parts((*rotations)[0], (*translations)[0]);
    const cv::Matx44d right = pose_of_parts((*rotations)[1], (*translations)[1]);
    return plausible_pose(right * left.inv(), right.inv() * left);
  }
  if (const auto pose = parts.single(Role::Pose))
    return plausible_pose(pose->matrix<4, 4>(), pose->matrix<4, 4>().inv());
  return {};
}

/// Notes the other way to read four unnamed terms, for the pair's rows to settle.
void guess_lens_model(Calibration& calibration, RawRig& rig) {
  constexpr double kLargestTangentialTerm = 0.03;
  const std::vector<double>& terms = rig.left.distortion;
  const bool is_fisheye = std::max(std::abs(terms[2]), std::abs(terms[3])) > kLargestTangentialTerm;
  RawRig& other = calibration.other_readings.emplace_back(rig);
  rig.left.is_fisheye = rig.right.is_fisheye = is_fisheye;
  other.left.is_fisheye = other.right.is_fisheye = !is_fisheye;
  calibration.guess = fmt::format(
      "The four distortion terms are taken as a {}'s, unless a pair's rows show otherwise; to settle it, add "
      "the "
      "key 'distortion_model' with the value 'fisheye' or 'plumb_bob'.",
      is_fisheye ? "fisheye" : "pinhole camera");
}

void add_rig(Calibration& calibration, const Parts& parts, const PartPair& cameras, const cv::Matx44d& pose) {
  const PartPair terms = distortion_of_both(parts);
  const std::optional<LensModel> model = stated_lens_model(parts.files());
  const std::optional<PartPair> projections = rectified_projections(parts);
  const std::optional<PartPair> rotations = projections ? parts.pair(Role::Rotation) : std::nullopt;
  std::array<Lens, 2> lenses;
  for (const size_t side : {0, 1}) {
    Lens& lens = lenses.at(side);
    lens = {cameras.at(side).matrix<3, 3>(), terms.at(side).values,
            model == LensModel::Fisheye || terms.at(side).hint == Part::Hint::Fisheye};
    // Some drivers pad a fisheye's terms with zeros.
    while (lens.is_fisheye && lens.distortion.size() > 4 && lens.distortion.back() == 0)
      lens.distortion.pop_back();
    if (lens.is_fisheye && lens.distortion.size() != 4)
      cameras.at(side).file->fail(
          fmt::format("a fisheye has 4 distortion terms, and this one has {}", lens.distortion.size()));
    if (rotations)
      lens.rectification = {rotations->at(side).matrix<3, 3>(),
                            projections->at(side).matrix<3, 4>().get_minor<3, 3>(0, 0)};
  }
  RawRig rig = rig_of(lenses[0], lenses[1], pose);

  const bool has_four_terms = terms[0].values.size() == 4 && terms[1].values.size() == 4;
  const bool is_transposed = cameras[0].hint == Part::Hint::Transposed;
  if (has_four_terms && !model && !rig.left.is_fisheye) {
    guess_lens_model(calibration, rig);
  } else if (is_transposed || terms[0].hint == Part::Hint::Matlab) {
    // MATLAB's older fields multiply from the right, and people who copy them transpose some and not others.
    RawRig& other = calibration.other_readings.emplace_back(rig);
    const bool is_older =
        is_transposed || std::ranges::any_of(parts.all(Role::Rotation), [](const Part& part) {
          return mentions(part.name(), {"ofcamera2"});
        });
    cv::Matx33d& rotation = (is_older ? rig : other).rotation;
    rotation = rotation.t();
    calibration.guess =
        fmt::format("The rotation is taken as {}transposed, unless a pair's rows show otherwise.",
                    is_older ? "" : "not ");
  }
  set_rig(calibration, rig);
}

/// Of the sizes in the files, returns the one whose middle is nearest to the principal point. That also
/// settles whether the height comes first, and whether a width is that of both views together.
std::optional<cv::Size> stated_size(const Parts& parts, cv::Point2d principal_point) {
  std::optional<cv::Size> best;
  double least_misfit = INFINITY;
  const auto consider = [&](double width, double height, double doubt) {
    const double misfit = doubt + std::abs(std::log(2 * principal_point.x / width)) +
                          std::abs(std::log(2 * principal_point.y / height));
    if (!(misfit < least_misfit)) return;
    least_misfit = misfit;
    best = cv::Size(static_cast<int>(width), static_cast<int>(height));
  };
  const std::vector<Part> sizes = parts.all(Role::Size);
  for (const Part& size : sizes) {
    if (mentions(size.name(), {"board", "pattern", "square", "grid", "roi", "window", "sensor"})) continue;
    const double width = size.values[0];
    const double height = size.values[1];
    const double doubt = mentions(size.name(), {"new", "rect"}) ? 0.2 : 0;
    consider(width, height, doubt);
    consider(width / 2, height, doubt + 0.4);
    if (size.hint == Part::Hint::Transposed) consider(size.values[1], size.values[0], doubt + 0.1);
    for (const Part& other : sizes) {
      if (parts.are_left_and_right(size, other))
        shared_size(*other.file, cv::Size2d(width, height), cv::Size2d(other.values[0], other.values[1]));
    }
  }
  return best;
}

[[noreturn]] void refuse_incomplete(const Parts& parts) {
  if (parts.pair(Role::Camera)) {
    parts.fail_for_lack_of(parts.all(Role::Translation).empty()
                               ? "the rotation and the translation between the cameras are"
                               : "the rotation between the cameras is",
                           "save R and T too, or give the extrinsics file along with it");
  }
  if (!parts.all(Role::Camera).empty()) {
    parts.fail_for_lack_of(
        "a second camera is",
        "if it describes one camera, give the left camera's file and then the right's; otherwise "
        "put 'left' and 'right' into the matrices' names");
  }
  parts.fail_for_lack_of("the 3×3 camera matrices are",
                         parts.all(Role::Rotation).empty()
                             ? "give a stereo calibration, or --focal and --baseline for a rectified pair"
                             : "give the intrinsics file along with it");
}

}  // namespace

Calibration read_by_shape(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Parts parts(files);
  const std::optional<PartPair> cameras = parts.pair(Role::Camera);
  if (cameras && (*cameras)[0].name() == (*cameras)[1].name() &&
      mentions((*cameras)[0].file->path().stem(), {"right"}) &&
      mentions((*cameras)[1].file->path().stem(), {"left"})) {
    refuse_files(paths_of(files), "the files are in swapped order; give the left camera's first");
  }

  Calibration calibration;
  calibration.geometry = stated_geometry(parts, calibration.notices);
  if (const auto pose = cameras ? left_to_right(parts, calibration) : std::nullopt) {
    add_rig(calibration, parts, *cameras, *pose);
    if (const auto translation = parts.single(Role::Translation))
      calibration.stated_unit = stated_length_unit(files, *translation);
  } else if (auto tables = read_remap_tables(parts)) {
    calibration.size = tables->left.size();
    calibration.tables = std::move(tables);
    return calibration;
  } else {
    if (!calibration.geometry) calibration.geometry = plain_geometry(parts, calibration);
    if (!calibration.geometry || has_distortion(parts)) refuse_incomplete(parts);
    if (!parts.all(Role::Rotation).empty()) {
      calibration.notices.push_back(
          fmt::format("{} describes only the views after rectifying; for raw ones, give the intrinsics file "
                      "along with it.",
                      in_quotes(files.front().path())));
    }
  }
  calibration.size = stated_size(parts, principal_point_of(calibration));
  return calibration;
}

}  // namespace vergence
