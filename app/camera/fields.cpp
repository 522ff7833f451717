#include "app/camera/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/core/numbers.h"
#include "app/io/npy_file.h"
#include "app/io/npz_file.h"

namespace vergence {
namespace {

/// No matrix of a calibration makes a larger .npy file, and no remap table a smaller one.
constexpr uintmax_t kLargestNpyMatrixBytes = 1024;
/// A pickled dictionary of matrices is smaller than this.
constexpr uintmax_t kLargestPickleBytes = 1 << 16;

void add_numpy_field(Fields& fields, const std::string& name, uintmax_t byte_count,
                     const std::function<std::string()>& read_bytes) {
  const Path path = fields.path();
  const Field table{name, {}, [=] { return decode_npy_array(path, read_bytes()); }};
  if (byte_count > kLargestPickleBytes) return fields.add(table);
  const std::string bytes = read_bytes();
  const char kind = npy_kind(path, bytes);
  fields.has_pickles |= kind == 'O';
  if (byte_count > kLargestNpyMatrixBytes && kind != 'O') return fields.add(table);
  if (kind == 'U' || kind == 'S') return fields.add({name, {decode_npy_text(path, bytes)}});
  if (std::string_view("fiub").find(kind) == std::string_view::npos) return;
  fields.add(field_of(name, decode_npy_array(path, bytes)));
}

}  // namespace

Field field_of(const std::string& name, const cv::Mat& array) {
  if (array.total() > kLargestNpyMatrixBytes) return {name, {}, [array] { return array; }};
  Field field{name};
  if (array.empty()) return field;
  for (const double value : cv::Mat1d(array.reshape(1, 1))) field.words.push_back(number_text(value));
  return field;
}

void Fields::add(Field field) {
  const auto [place, is_new] = index_by_name_.emplace(field.name, fields_.size());
  if (is_new) {
    index_by_folded_name_.emplace(case_folded(field.name), fields_.size());
    fields_.push_back(std::move(field));
    return;
  }
  // A key with two different values ends up with too many numbers, which is reported if it is ever used.
  std::vector<std::string>& known = fields_[place->second].words;
  if (known != field.words) known.insert(known.end(), field.words.begin(), field.words.end());
}

bool Fields::has(const std::string& key) const {
  return index_by_folded_name_.contains(case_folded(key));
}

bool Fields::has_any(const std::vector<std::string>& keys) const {
  return std::ranges::any_of(keys, [this](const std::string& key) { return has(key); });
}

const std::vector<std::string>& Fields::words(const std::string& key) const {
  if (!has(key)) fail(fmt::format("the key '{}' is missing; add it, or export the calibration again", key));
  return fields_[index_by_folded_name_.at(case_folded(key))].words;
}

std::string Fields::text(const std::string& key) const {
  return fmt::format("{}", fmt::join(words(key), " "));
}

std::vector<double> Fields::numbers(const std::string& key) const {
  std::vector<double> values;
  for (const std::string& word : words(key)) {
    const std::optional<double> value = parse_number(word);
    if (!value)
      fail(fmt::format("'{}' has '{}', where a number such as 1.5 is needed", key, word.substr(0, 40)));
    values.push_back(*value);
  }
  return values;
}

std::vector<double> Fields::numbers(const std::string& key, size_t count) const {
  std::vector<double> values = numbers(key);
  if (values.size() != count) {
    fail(fmt::format("'{}' must have {} number{}, but has {}", key, count, count == 1 ? "" : "s",
                     values.size()));
  }
  return values;
}

cv::Size Fields::size(const std::string& key) const {
  const std::vector<double> sides = numbers(key, 2);
  return {as_count(key, sides[0]), as_count(key, sides[1])};
}

int Fields::as_count(const std::string& key, double value) const {
  constexpr double kLargest = 1e6;
  if (value < 1 || value > kLargest || value != std::floor(value)) {
    fail(fmt::format("'{}' has {}, where a whole number of pixels is needed", key, value));
  }
  return static_cast<int>(value);
}

Fields read_fields(const Path& path) {
  const std::string extension = extension_of(path);
  Fields fields(path);
  if (extension == ".mat") {
    fields.fail(
        "only MATLAB can open its objects; there, run [K1, D1, K2, D2, R, T] = "
        "stereoParametersToOpenCV(stereoParams); writelines(jsonencode(struct('K1', K1, 'D1', D1, 'K2', K2, "
        "'D2', D2, 'R', R, 'T', T)), 'rig.json'), and give rig.json");
  }
  if (extension == ".pkl" || extension == ".pickle" || extension == ".p") {
    fields.fail("it is a pickle, which can run code when it is opened; save the matrices with numpy.savez");
  }
  if (extension == ".npz") {
    for (const NpzEntry& entry : list_npz(path)) add_numpy_field(fields, entry.name, entry.size, entry.read);
  } else if (extension == ".npy") {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) fail_to_read(path, error);
    add_numpy_field(fields, path.stem(), size, [path] { return read_file(path); });
  } else {
    return read_text_fields(path);
  }
  return fields;
}

}  // namespace vergence
