// Most people save OpenCV's results under names of their own. A value's shape and numbers tell its role, and
// two names that differ only as "left" and "right" do tell the cameras apart.
#pragma once

#include <array>

#include "app/camera/fields.h"

namespace vergence {

enum class Role {
  Camera,        ///< The 3×3 matrix K.
  Distortion,    ///< The terms D, in OpenCV's order.
  Rotation,      ///< A 3×3 matrix, also if the file has a rotation vector.
  Translation,   ///< Three numbers.
  Pose,          ///< A 4×4 rotation and translation.
  Projection,    ///< The 3×4 matrix P of a rectified camera.
  Reprojection,  ///< The 4×4 matrix Q.
  Baseline,
  FocalTimesBaseline,
  Size,  ///< A width and a height, maybe in the other order.
  Table,
};

/// A value of a calibration whose role is known.
struct Part {
  /// Some spellings of a value say more than its numbers do.
  enum class Hint { None, Fisheye, Transposed, Matlab };

  Role role;
  std::vector<double> values;
  Hint hint = Hint::None;
  const Field* field = nullptr;
  const Fields* file = nullptr;

  const std::string& name() const { return field->name; }

  template <int Rows, int Columns>
  cv::Matx<double, Rows, Columns> matrix() const {
    return cv::Matx<double, Rows, Columns>(values.data());
  }
};

/// The left camera's part and the right one's.
using PartPair = std::array<Part, 2>;

/// Lists the values of a file that have a role. They refer to `file`.
std::vector<Part> parts_in(const Fields& file);

/// Finds the parts of one calibration among its files, which must outlive it. A search throws Error if it
/// finds several different answers and their names favour none.
class Parts {
 public:
  explicit Parts(const FieldFiles& files);

  const FieldFiles& files() const { return files_; }
  std::vector<Part> all(Role role) const;

  /// Finds the two parts whose names differ by their side.
  std::optional<PartPair> pair(Role role) const { return pair_among(all(role)); }
  std::optional<PartPair> pair_among(const std::vector<Part>& parts) const;
  /// Finds the part that belongs to the rig, and not to one camera.
  std::optional<Part> single(Role role) const;

  bool are_left_and_right(const Part& left, const Part& right) const;

  /// Throws an Error that says what was found and what is missing.
  [[noreturn]] void fail_for_lack_of(const std::string& what, const std::string& advice) const;

 private:
  const FieldFiles& files_;
  std::vector<Part> parts_;
};

/// The last part of a nested name, in lower case.
std::string leaf_of(const std::string& name);

/// Whether the name contains any of these lower-case words, in any case.
bool mentions(const std::string& name, const std::vector<std::string_view>& words);

}  // namespace vergence
