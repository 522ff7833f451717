#pragma once

#include <map>
#include <opencv2/core/matx.hpp>
#include <opencv2/core/types.hpp>

#include "app/io/files.h"

namespace vergence {

/// A calibration file as words under keys, whatever its syntax. Nested keys are joined by dots, as in
/// "cam0.intrinsics", and their case does not matter. Asking for what is missing or malformed throws Error.
class Fields {
 public:
  explicit Fields(Path path) : path_(std::move(path)) {}

  void add(const std::string& key, const std::vector<std::string>& words);

  const Path& path() const { return path_; }
  bool has(const std::string& key) const;
  bool has_any(const std::vector<std::string>& keys) const;

  /// In lower case.
  std::string word(const std::string& key) const;
  double number(const std::string& key) const { return numbers(key, 1).front(); }
  double number_or(const std::string& key, double fallback) const {
    return has(key) ? number(key) : fallback;
  }
  std::vector<double> numbers(const std::string& key) const;
  std::vector<double> numbers(const std::string& key, size_t count) const;
  /// A whole number from 1.
  int count(const std::string& key) const { return as_count(key, number(key)); }
  /// Width and height under one key.
  cv::Size size(const std::string& key) const;

  template <int Rows, int Columns>
  cv::Matx<double, Rows, Columns> matrix(const std::string& key) const {
    return cv::Matx<double, Rows, Columns>(numbers(key, size_t{Rows} * Columns).data());
  }

  [[noreturn]] void fail(const std::string& cause) const { fail_to_read(path_, cause); }

 private:
  const std::vector<std::string>& words(const std::string& key) const;
  int as_count(const std::string& key, double value) const;

  Path path_;
  std::map<std::string, std::vector<std::string>> words_;
};

/// Reads YAML, JSON, OpenCV's XML, or lines of "key: values" or "key=values" under optional [sections].
Fields read_fields(const Path& path);

}  // namespace vergence
