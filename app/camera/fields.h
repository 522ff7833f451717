#pragma once

#include <functional>
#include <map>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/io/files.h"

namespace vergence {

/// One value of a calibration file: a word, a number or the numbers of a matrix.
struct Field {
  std::string name;  ///< Nested names are joined by dots, as in "cam0.intrinsics".
  std::vector<std::string> words{};
  /// An array too large to be a matrix has no words. Few are remap tables, so it is decoded only on demand.
  std::function<cv::Mat()> load_table{};
};

/// The array's numbers as words, or as a table if it is too large for a matrix.
Field field_of(const std::string& name, const cv::Mat& array);

/// A calibration file as named values, whatever its syntax. Looking a key up ignores its case, and throws
/// Error if the value is missing or malformed.
class Fields {
 public:
  explicit Fields(Path path) : path_(std::move(path)) {}

  void add(Field field);

  const Path& path() const { return path_; }
  const std::vector<Field>& all() const { return fields_; }
  bool has(const std::string& key) const;
  bool has_any(const std::vector<std::string>& keys) const;

  std::string text(const std::string& key) const;
  double number(const std::string& key) const { return numbers(key, 1).front(); }
  double number_or(const std::string& key, double fallback) const {
    return has(key) ? number(key) : fallback;
  }
  std::vector<double> numbers(const std::string& key) const;
  std::vector<double> numbers(const std::string& key, size_t count) const;
  /// Reads a positive whole number.
  int count(const std::string& key) const { return as_count(key, number(key)); }
  /// Reads a width and a height that stand under one key.
  cv::Size size(const std::string& key) const;
  cv::Size size_of(const std::string& width, const std::string& height) const {
    return {count(width), count(height)};
  }

  template <int Rows, int Columns>
  cv::Matx<double, Rows, Columns> matrix(const std::string& key) const {
    return cv::Matx<double, Rows, Columns>(numbers(key, size_t{Rows} * Columns).data());
  }

  [[noreturn]] void fail(const std::string& cause) const { fail_to_read(path_, cause); }

  /// NumPy stores Python objects as pickles, which are never read. This says that the file had some.
  bool has_pickles = false;

 private:
  const std::vector<std::string>& words(const std::string& key) const;
  int as_count(const std::string& key, double value) const;

  Path path_;
  std::vector<Field> fields_;
  std::map<std::string, size_t> index_by_name_;
  std::map<std::string, size_t> index_by_folded_name_;
};

using FieldFiles = std::vector<Fields>;

/// Reads NumPy's .npy and .npz, or any of the text syntaxes below. A file of bare numbers has one field,
/// which is named after the file.
Fields read_fields(const Path& path);

/// Reads YAML, JSON, OpenCV's XML, or lines of names and values under optional [sections].
Fields read_text_fields(const Path& path);

}  // namespace vergence
