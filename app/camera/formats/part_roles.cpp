#include <algorithm>
#include <opencv2/calib3d.hpp>

#include "app/camera/formats/formats.h"
#include "app/camera/formats/parts.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

using Numbers = std::vector<double>;

template <int Rows, int Columns>
Numbers numbers_in(const cv::Matx<double, Rows, Columns>& matrix) {
  return {std::begin(matrix.val), std::end(matrix.val)};
}

/// Returns nothing unless every word is a number. A baseline may be followed by its unit.
Numbers numbers_in(const Field& field) {
  Numbers values;
  for (const std::string& word : field.words) {
    const std::optional<double> value = parse_number(word);
    if (!value) return field.words.size() == 2 && metres_per_unit_named(word) ? values : Numbers{};
    values.push_back(*value);
  }
  return values;
}

bool is_camera_matrix(const cv::Matx33d& k) {
  return k(0, 0) > 1 && k(1, 1) > 1 && k(0, 2) > 0 && k(1, 2) > 0 && std::abs(k(1, 0)) < 1e-6 &&
         cv::norm(k.row(2) - cv::Matx13d(0, 0, 1)) < 1e-6;
}

bool is_image_side(double value) {
  return value >= 16 && value <= 1e6 && value == std::floor(value);
}

std::optional<Part> role_of_3x3(const cv::Matx33d& matrix) {
  if (is_camera_matrix(matrix)) return Part{Role::Camera, numbers_in(matrix)};
  if (is_camera_matrix(matrix.t())) return Part{Role::Camera, numbers_in(matrix.t()), Part::Hint::Transposed};
  if (is_rotation(matrix)) return Part{Role::Rotation, numbers_in(matrix)};
  return {};
}

/// A 3×4 matrix is treated as the top of a 4×4 one.
std::optional<Part> role_of_wide_matrix(Numbers values) {
  const bool has_three_rows = values.size() == 12;
  if (has_three_rows) values.insert(values.end(), {0, 0, 0, 1});
  const cv::Matx44d matrix(values.data());
  const cv::Matx33d corner = matrix.get_minor<3, 3>(0, 0);
  const bool ends_as_pose = cv::norm(matrix.row(3) - cv::Matx14d(0, 0, 0, 1)) < 1e-6;
  if (ends_as_pose && is_camera_matrix(corner)) return Part{Role::Projection, values};
  if (ends_as_pose && is_rotation(corner)) return Part{Role::Pose, values};
  if (!has_three_rows && corner == cv::Matx33d::diag({1, 1, 0}) && matrix(2, 3) > 0 && matrix(3, 2) != 0)
    return Part{Role::Reprojection, values};
  return {};
}

/// Only its name tells a rotation vector from a translation.
std::optional<Part> role_of_three_numbers(const std::string& name, const Numbers& values) {
  if (mentions(name, {"euler", "rpy", "angle", "radial", "dist", "err"})) return {};
  const std::string leaf = leaf_of(name);
  const bool is_rotation_vector = leaf == "r" || leaf == "om" || (leaf.starts_with("r_") && leaf != "r_t") ||
                                  (mentions(name, {"rot", "rvec", "rodrig"}) && !mentions(leaf, {"trans"}));
  if (!is_rotation_vector) return Part{Role::Translation, values};
  cv::Matx33d rotation;
  cv::Rodrigues(cv::Vec3d(values.data()), rotation);
  return Part{Role::Rotation, numbers_in(rotation)};
}

std::optional<Part> role_of_list(const std::string& name, const Numbers& v) {
  if (mentions(name, {"roi", "box", "err", "rms", "quat", "rot", "std"})) return {};
  if (v.size() == 4 && std::ranges::min(v) > 10) {
    if (!mentions(name, {"intr", "cam", "param", "k"})) return {};
    // The two focal lengths are nearly equal, which tells fx cx fy cy from the usual fx fy cx cy.
    const auto is_like_fx = [&](double value) { return std::abs(value / v[0] - 1) < 0.05; };
    const bool is_by_axis = !is_like_fx(v[1]) && is_like_fx(v[2]);
    return Part{Role::Camera, {v[0], 0, v[is_by_axis ? 1 : 2], 0, v[is_by_axis ? 2 : 1], v[3], 0, 0, 1}};
  }
  // Tangential terms are always tiny, but a fisheye has radial ones in their place.
  const double largest_term = v.size() == 4 ? 1000 : 0.5;
  const bool is_rectangle = v.size() == 4 && is_image_side(v[2]) && is_image_side(v[3]);
  if (!is_distortion_count(v.size()) || is_rectangle ||
      std::max(std::abs(v[2]), std::abs(v[3])) > largest_term)
    return {};
  return Part{Role::Distortion, v};
}

std::optional<Part> role_of_array(const std::string& name, const Numbers& values) {
  const size_t count = values.size();
  if ((count == 2 || count == 3) && is_image_side(values[0]) && is_image_side(values[1]) &&
      mentions(name, {"size", "res", "shape", "dim"})) {
    return Part{Role::Size, {values[0], values[1]}, Part::Hint::Transposed};
  }
  if (count == 3) return role_of_three_numbers(name, values);
  if (count == 9) return role_of_3x3(cv::Matx33d(values.data()));
  if (count == 12 || count == 16) {
    if (auto part = role_of_wide_matrix(values)) return part;
  }
  return count >= 4 ? role_of_list(name, values) : std::nullopt;
}

/// Puts together what a file spreads over several keys, such as "left.fx" and "left.fy", or "fx_l" and
/// "fy_l".
class KeyGroups {
 public:
  explicit KeyGroups(const Fields& file) {
    for (const Field& field : file.all()) {
      Numbers values = numbers_in(field);
      if (values.size() == 1) scalars_.emplace(case_folded(field.name), values.front());
      if (values.size() == 2) pairs_.emplace(case_folded(field.name), std::move(values));
    }
  }

  /// Returns the part whose first key has this name, which is in lower case.
  std::optional<Part> starting_at(const std::string& name, const Numbers& values) const {
    if (const auto point = pairs_.find(with_last_replaced(name, "focallength", "principalpoint"));
        point != pairs_.end() && values.size() == 2)
      return role_of_3x3({values[0], 0, point->second[0], 0, values[1], point->second[1], 0, 0, 1});
    if (values.size() != 1) return matlab_distortion(name, values);
    for (const Keys& keys :
         {Keys{"fx", "fy", "cx", "cy"}, Keys{"fx", "fy", "ppx", "ppy"}, Keys{"fx", "fy", "u0", "v0"},
          Keys{"f_x", "f_y", "c_x", "c_y"}, Keys{"fu", "fv", "cu", "cv"}, Keys{"mu", "mv", "u0", "v0"}}) {
      if (const auto k = group(name, keys))
        return role_of_3x3({k->at(0), 0, k->at(2), 0, k->at(1), k->at(3), 0, 0, 1});
    }
    if (auto terms = distortion(name)) return terms;
    if (const auto size = group(name, {"width", "height"}); size && std::ranges::all_of(*size, is_image_side))
      return Part{Role::Size, *size};
    // With a w, the group is a quaternion.
    if (const auto vector = group(name, {"x", "y", "z"}); vector && !group(name, {"x", "w"}))
      return role_of_three_numbers(name, *vector);
    const std::string leaf = leaf_of(name);
    if (leaf == "bf") return Part{Role::FocalTimesBaseline, values};
    if (leaf == "b" || mentions(leaf, {"baseline", "base_line"})) return Part{Role::Baseline, values};
    return {};
  }

 private:
  using Keys = std::vector<std::string_view>;

  static std::string with_last_replaced(std::string name, std::string_view from, std::string_view to) {
    const size_t at = name.rfind(from);
    return at == std::string::npos ? std::string() : name.replace(at, from.size(), to);
  }

  std::optional<Numbers> group(const std::string& name, const Keys& keys) const {
    Numbers values;
    for (const std::string_view key : keys) {
      const auto found = scalars_.find(with_last_replaced(name, keys.front(), key));
      if (found == scalars_.end() || found->first.empty()) return {};
      values.push_back(found->second);
    }
    return values;
  }

  std::optional<Part> distortion(const std::string& name) const {
    for (const Keys& keys : {Keys{"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"},
                             Keys{"k1", "k2", "p1", "p2", "k3"}, Keys{"k1", "k2", "p1", "p2"}}) {
      if (auto terms = group(name, keys)) {
        terms->resize(std::max<size_t>(terms->size(), 5));  // Five terms are never taken for a fisheye's.
        return Part{Role::Distortion, *terms};
      }
    }
    if (const auto k = group(name, {"k1", "k2", "k3", "k4"}))
      return Part{Role::Distortion, *k, Part::Hint::Fisheye};
    // VINS-Fusion counts a fisheye's terms from 2.
    if (const auto k = group(name, {"k2", "k3", "k4", "k5"}); k && !group(name, {"k2", "k1"}))
      return Part{Role::Distortion, *k, Part::Hint::Fisheye};
    const auto k = group(name, {"k1", "k2"});
    if (!k) return {};
    return Part{Role::Distortion,
                {k->at(0), k->at(1), 0, 0, group(name, {"k1", "k3"}).value_or(Numbers{0, 0})[1]}};
  }

  std::optional<Part> matlab_distortion(const std::string& name, const Numbers& k) const {
    if ((k.size() != 2 && k.size() != 3) || !mentions(name, {"radial"})) return {};
    const auto found = pairs_.find(with_last_replaced(name, "radial", "tangential"));
    const Numbers p = found == pairs_.end() ? Numbers{0, 0} : found->second;
    return Part{Role::Distortion, {k[0], k[1], p[0], p[1], k.size() == 3 ? k[2] : 0}, Part::Hint::Matlab};
  }

  std::map<std::string, double> scalars_;
  std::map<std::string, Numbers> pairs_;
};

}  // namespace

std::string leaf_of(const std::string& name) {
  return case_folded(name.substr(name.rfind('.') + 1));
}

bool mentions(const std::string& name, const std::vector<std::string_view>& words) {
  const std::string folded = case_folded(name);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return folded.find(word) != std::string::npos; });
}

std::vector<Part> parts_in(const Fields& file) {
  const KeyGroups groups(file);
  std::vector<Part> parts;
  for (const Field& field : file.all()) {
    const Numbers values = numbers_in(field);
    std::optional<Part> part = groups.starting_at(case_folded(field.name), values);
    if (!part) part = role_of_array(field.name, values);
    if (field.load_table && mentions(field.name, {"map", "lut", "rect"}) &&
        !mentions(field.name, {"disp", "depth", "conf"}))
      part = Part{Role::Table, {}};
    if (!part) continue;
    part->field = &field;
    part->file = &file;
    parts.push_back(std::move(*part));
  }
  return parts;
}

}  // namespace vergence
