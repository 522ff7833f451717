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
std::optional<Geometry> stated_geometry(const Parts& parts) {
  if (const auto both = rectified_projections(parts))
    return geometry_of((*both)[0].matrix<3, 4>(), (*both)[1].matrix<3, 4>());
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

/// The pose that takes the first camera's points to the second camera.
struct RelativePose {
  cv::Matx44d likeliest;
  std::optional<cv::Matx44d> reversed{};  ///< No convention says which way the poses in a file lead.
};

/// Of two directions, the likelier puts the second camera to the right or below.
RelativePose either_direction(const cv::Matx44d& first, const cv::Matx44d& second) {
  for (const int axis : {0, 1}) {
    const auto is_usual = [&](const cv::Matx44d& pose) {
      return -pose(axis, 3) > std::hypot(pose(1 - axis, 3), pose(2, 3));
    };
    if (is_usual(first)) break;
    if (is_usual(second)) return {second, first};
  }
  return {first, second};
}

std::optional<RelativePose> relative_pose(const Parts& parts, Calibration& calibration) {
  // Other sensors have three numbers too, so a translation is only looked for beside a rotation.
  const std::optional<Part> rotation =
      parts.all(Role::Translation).empty() ? std::nullopt : parts.single(Role::Rotation);
  if (const auto translation = rotation ? parts.single(Role::Translation) : std::nullopt;
      translation && cv::norm(translation->values) > 0) {
    calibration.stated_unit = stated_length_unit(parts.files(), *translation);
    const cv::Matx44d pose = pose_of_parts(*rotation, *translation);
    // OpenCV's R and T lead from the first camera, but a T with the wrong sign may be that of the inverse.
    return either_direction(pose, pose.inv()).likeliest == pose ? RelativePose{pose}
                                                                : RelativePose{pose, pose.inv()};
  }
  if (const auto poses = parts.pair(Role::Pose)) {
    const cv::Matx44d left = (*poses)[0].matrix<4, 4>();
    const cv::Matx44d right = (*poses)[1].matrix<4, 4>();
    return either_direction(right.inv() * left, right * left.inv());
  }
  const std::optional<PartPair> rotations = parts.pair(Role::Rotation);
  if (rotations && calibration.geometry) {
    // In the rectified frame, the cameras differ only by the baseline.
    const Geometry& geometry = *calibration.geometry;
    const cv::Matx33d back = (*rotations)[1].matrix<3, 3>().t();
    const cv::Vec3d direction = geometry.is_vertical ? cv::Vec3d(0, -1, 0) : cv::Vec3d(-1, 0, 0);
    return RelativePose{
        pose_from(back * (*rotations)[0].matrix<3, 3>(), back * direction * geometry.baseline_m)};
  }
  if (const auto translations = rotations ? parts.pair(Role::Translation) : std::nullopt) {
    const cv::Matx44d left = pose_of_parts((*rotations)[0], (*translations)[0]);
    const cv::Matx44d right = pose_of_parts((*rotations)[1], (*translations)[1]);
    return either_direction(right * left.inv(), right.inv() * left);
  }
  if (const auto pose = parts.single(Role::Pose))
    return either_direction(pose->matrix<4, 4>(), pose->matrix<4, 4>().inv());
  return {};
}

std::array<Lens, 2> lenses_of(const Parts& parts, const PartPair& cameras, const PartPair& terms,
                              bool is_matlab) {
  const std::optional<LensModel> model = stated_lens_model(parts.files());
  const std::optional<PartPair> projections = rectified_projections(parts);
  const std::optional<PartPair> rotations = projections ? parts.pair(Role::Rotation) : std::nullopt;
  std::array<Lens, 2> lenses;
  for (const size_t side : {0, 1}) {
    Lens& lens = lenses.at(side);
    lens = {cameras.at(side).matrix<3, 3>(), terms.at(side).values,
            model == LensModel::Fisheye || terms.at(side).hint == Part::Hint::Fisheye};
    if (is_matlab) lens.matrix -= cv::Matx33d(0, 0, 1, 0, 0, 1, 0, 0, 0);  // It counts pixels from 1.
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
  return lenses;
}

/// Adds the rig in every way that its parts can be read.
void add_rig(Calibration& calibration, const Parts& parts, const PartPair& cameras,
             const RelativePose& pose) {
  constexpr double kLargestTangentialTerm = 0.03;
  const PartPair terms = distortion_of_both(parts);
  const bool is_transposed = cameras[0].hint == Part::Hint::Transposed;
  const bool is_matlab = is_transposed || terms[0].hint == Part::Hint::Matlab;
  auto [left, right] = lenses_of(parts, cameras, terms, is_matlab);
  const bool is_model_open = terms[0].values.size() == 4 && terms[1].values.size() == 4 && !left.is_fisheye &&
                             !stated_lens_model(parts.files());
  if (is_model_open)
    left.is_fisheye = right.is_fisheye =
        std::max(std::abs(left.distortion[2]), std::abs(left.distortion[3])) > kLargestTangentialTerm;
  RawRig rig = rig_of(left, right, pose.likeliest);
  // MATLAB's older fields multiply from the right, and people who copy them transpose some and not others.
  const bool has_matlab_name = std::ranges::any_of(
      parts.all(Role::Rotation), [](const Part& part) { return mentions(part.name(), {"ofcamera2"}); });
  if (is_transposed || has_matlab_name) rig.rotation = rig.rotation.t();
  set_rig(calibration, rig);

  if (pose.reversed && !has_matlab_name) {
    calibration.add_readings(
        "The calibration does not say which way its poses lead.", false,
        [&](CalibrationReading& reading) { reading.rig = rig_of(rig.left, rig.right, *pose.reversed); });
  }
  if (!rig.left.rectification && cv::norm(rig.rotation - rig.rotation.t()) > 0) {
    calibration.add_readings(
        "The calibration's rotation may be transposed.", !is_matlab || has_matlab_name,
        [](CalibrationReading& reading) { reading.rig->rotation = reading.rig->rotation.t(); });
  }
  if (is_model_open) {
    calibration.add_readings(
        "The four distortion terms may be a pinhole camera's or a fisheye's; to settle it, add the key "
        "'distortion_model' with the value 'plumb_bob' or 'fisheye'.",
        false, [&](CalibrationReading& reading) {
          reading.rig->left.is_fisheye = reading.rig->right.is_fisheye = !rig.left.is_fisheye;
        });
  }
}

/// Of the sizes in the files, returns the one whose middle is nearest to the principal point, for the first
/// camera and for the second. That also settles whether the height comes first, and whether a width is that
/// of both views together. A size for the other kind of views, raw or rectified, counts for less.
std::optional<std::array<cv::Size, 2>> stated_sizes(const Parts& parts, cv::Point2d principal_point,
                                                    bool of_raw_views) {
  std::optional<std::array<cv::Size, 2>> best;
  double least_misfit = INFINITY;
  const std::vector<Part> sizes = parts.all(Role::Size);
  for (const Part& size : sizes) {
    const auto is_partner = [&](const Part& other) { return parts.are_left_and_right(size, other); };
    const auto is_its_first = [&](const Part& other) { return parts.are_left_and_right(other, size); };
    if (mentions(size.name(), {"board", "pattern", "square", "grid", "roi", "window", "sensor"}) ||
        std::ranges::any_of(sizes, is_its_first))
      continue;
    const auto partner = std::ranges::find_if(sizes, is_partner);
    const auto consider = [&](size_t width, double share, double doubt) {
      const auto size_of = [&](const Part& part) {
        return cv::Size(cvFloor(part.values[width] * share), cvFloor(part.values[1 - width]));
      };
      const double misfit = doubt + (mentions(size.name(), {"new", "rect"}) == of_raw_views ? 0.2 : 0) +
                            std::abs(std::log(2 * principal_point.x / size_of(size).width)) +
                            std::abs(std::log(2 * principal_point.y / size_of(size).height));
      if (!(misfit < least_misfit)) return;
      least_misfit = misfit;
      best = {size_of(size), size_of(partner == sizes.end() ? size : *partner)};
    };
    consider(0, 1, 0);
    consider(0, 0.5, 0.4);
    if (size.hint == Part::Hint::Transposed) consider(1, 1, 0.1);
  }
  return best;
}

/// P belongs to the rectified views, whose size may differ from the raw ones'.
void adapt_to_rectified_size(Calibration& calibration, const Parts& parts, std::optional<cv::Size> views) {
  const bool names_one = std::ranges::any_of(parts.all(Role::Size), [](const Part& size) {
    return mentions(size.name(), {"new", "rect"}) && !mentions(size.name(), {"roi"});
  });
  if (!names_one || !calibration.size || !calibration.rig || !calibration.states_rectified_camera) return;
  const Geometry stated = calibration.geometry.value();
  const cv::Size raw = *calibration.size;
  const cv::Size rectified =
      stated_sizes(parts, {stated.cx, stated.cy}, false).value_or(std::array{raw, raw})[0];
  if (is_plain_rescaling(rectified, raw)) {
    for (CalibrationReading* reading : calibration.readings())
      rescale_rectified_camera(*reading, scaling_between(rectified, raw));
  } else if (views && is_plain_rescaling(rectified, *views)) {
    calibration.rig.reset();
    calibration.other_readings.clear();
    calibration.size = rectified;
  } else {
    for (CalibrationReading* reading : calibration.readings()) {
      reading->states_rectified_camera = false;
      reading->rig->left.rectification = reading->rig->right.rectification = std::nullopt;
    }
  }
}

[[noreturn]] void refuse_incomplete(const Parts& parts) {
  stated_lens_model(parts.files());  // A model that is not supported has parts that are not understood.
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
  parts.fail_for_lack_of(
      "the 3×3 camera matrices are",
      parts.all(Role::Rotation).empty()
          ? "give a stereo calibration, or the focal length and the baseline of a rectified pair"
          : "give the intrinsics file along with it");
}

}  // namespace

Calibration read_by_shape(const FieldFiles& files, const CalibrationOptions& options) {
  const Parts parts(files);
  const std::optional<PartPair> cameras = parts.pair(Role::Camera);
  if (cameras && (*cameras)[0].name() == (*cameras)[1].name() &&
      mentions((*cameras)[0].file->path().stem(), {"right"}) &&
      mentions((*cameras)[1].file->path().stem(), {"left"})) {
    refuse_files(paths_of(files), "the files are in swapped order; give the left camera's first");
  }

  Calibration calibration;
  calibration.geometry = stated_geometry(parts);
  if (const auto pose = cameras ? relative_pose(parts, calibration) : std::nullopt) {
    add_rig(calibration, parts, *cameras, *pose);
  } else if (auto tables = read_remap_tables(parts)) {
    calibration.size = tables->left.size();
    calibration.tables = std::move(tables);
    if (!calibration.geometry)
      calibration.doubt = "Remap tables give metres only with the matrix Q, so save it with them.";
    return calibration;
  } else {
    if (!calibration.geometry) calibration.geometry = plain_geometry(parts, calibration);
    if (!calibration.geometry || has_distortion(parts)) refuse_incomplete(parts);
    if (!parts.all(Role::Rotation).empty()) {
      calibration.notices.push_back(
          {"rectified_only",
           fmt::format("{} describes only the views after rectifying; for raw ones, give the intrinsics file "
                       "along with it.",
                       in_quotes(files.front().path()))});
    }
  }
  const cv::Point2d first_centre =
      calibration.rig ? cv::Point2d(calibration.rig->left.matrix(0, 2), calibration.rig->left.matrix(1, 2))
                      : principal_point_of(calibration);
  if (const auto sizes = stated_sizes(parts, first_centre, calibration.rig.has_value()))
    set_sizes(calibration, (*sizes)[0], (*sizes)[1]);
  adapt_to_rectified_size(calibration, parts, options.size);
  return calibration;
}

}  // namespace vergence
