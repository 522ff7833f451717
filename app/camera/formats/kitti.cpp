#include <opencv2/core.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

bool has_kitti_drive_keys(const Fields& file) {
  return file.has_any({"P_rect_00", "P_rect_01", "P_rect_02", "P_rect_03", "S_rect_00", "S_rect_02"});
}

cv::Matx34d read_kitti_projection(const Fields& file, const std::string& key) {
  const cv::Matx34d projection = file.matrix<3, 4>(key);
  checked_camera(file, key, projection.get_minor<3, 3>(0, 0));
  return projection;
}

/// The unsynced drives have the raw images, which have a shape of their own.
bool suits_raw_kitti_views(const Fields& file, const std::string& camera, std::optional<cv::Size> size) {
  if (!size || !file.has("S_0" + camera) || !file.has("S_rect_0" + camera)) return false;
  const auto misfit = [&](const std::string& key) {
    return std::abs(file.size(key + camera).aspectRatio() - size->aspectRatio());
  };
  return misfit("S_0") < misfit("S_rect_0");
}

Calibration read_raw_kitti(const Fields& file, const std::string& left, const std::string& right) {
  const auto lens = [&](const std::string& camera) {
    return Lens{read_camera(file, "K_0" + camera), read_distortion(file, "D_0" + camera)};
  };
  // Each pose takes the points of camera 0 to its own camera.
  const auto pose = [&](const std::string& camera) {
    return pose_from(read_rotation(file, "R_0" + camera), cv::Vec3d(file.numbers("T_0" + camera, 3).data()));
  };
  Calibration calibration;
  set_rig(calibration, rig_of(lens(left), lens(right), pose(right) * pose(left).inv()));
  calibration.size = file.size("S_0" + left);
  return calibration;
}

/// The benchmarks' files state no size. Other cameras borrow their format, so only KITTI's own get one.
std::optional<cv::Size> rectified_kitti_size(const Fields& file, const std::string& camera,
                                             const Geometry& geometry) {
  if (file.has("S_rect_0" + camera)) return file.size("S_rect_0" + camera);
  if (file.has("image_width")) return file.size_of("image_width", "image_height");
  if (std::abs(geometry.focal_px - 714) < 9 && std::hypot(geometry.cx - 606, geometry.cy - 179) < 10) {
    return geometry.focal_px < 710 ? cv::Size(1226, 370) : cv::Size(1241, 375);
  }
  return {};
}

/// Names the lines of a file that has two or four projections as bare numbers. Any other file stays as it is.
Fields with_named_projections(const Fields& file) {
  constexpr ptrdiff_t kLength = 12;
  const std::string bare = file.path().stem();
  if (file.all().empty() || file.all().front().name != bare) return file;
  const std::vector<std::string>& words = file.all().front().words;
  const ptrdiff_t count = std::ssize(words);
  if ((count != 2 * kLength && count != 4 * kLength) || parse_number(words[10]) != 1) return file;
  Fields named = file;
  for (ptrdiff_t at = 0; at < count; at += kLength)
    named.add({"P" + std::to_string(at / kLength), {words.begin() + at, words.begin() + at + kLength}});
  return named;
}

}  // namespace

bool is_kitti_calibration(const Fields& file) {
  // Home-made files have a P0 or a P3 only along with other matrices.
  return has_kitti_drive_keys(file) || (with_named_projections(file).has_any({"P0", "P3"}) &&
                                        !file.has_any({"P1.rows", "P2.rows", "M1", "K1", "R1", "Q"}));
}

Calibration read_kitti(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields file = with_named_projections(files.front());
  const std::string prefix = has_kitti_drive_keys(file) ? "P_rect_0" : "P";
  const bool is_grey = options.grey_cameras ? file.has_any({prefix + "0", prefix + "1"})
                                            : !file.has_any({prefix + "2", prefix + "3"});
  const std::string left = is_grey ? "0" : "2";
  const std::string right = is_grey ? "1" : "3";
  if (suits_raw_kitti_views(file, left, options.size)) return read_raw_kitti(file, left, right);

  const cv::Matx34d left_projection = read_kitti_projection(file, prefix + left);
  const Geometry geometry = geometry_of(left_projection, read_kitti_projection(file, prefix + right));
  Calibration calibration;
  calibration.geometry = geometry;
  calibration.size = rectified_kitti_size(file, left, geometry);
  // KITTI's images may be cropped a little differently from the stated size, which is no rescaling.
  constexpr int kCropSlack = 5;
  if (calibration.size && options.size &&
      std::abs(options.size->width - calibration.size->width) <= kCropSlack &&
      std::abs(options.size->height - calibration.size->height) <= kCropSlack) {
    calibration.size = options.size;
  }
  return calibration;
}

}  // namespace vergence
