#pragma once

#include <nlohmann/json.hpp>

#include "app/io/files.h"

namespace vergence {

/// Looks at the bytes of a safetensors file. Its members throw Error, or a JSON exception for a damaged
/// header.
class TensorFile {
 public:
  using Shape = std::vector<int64_t>;

  /// `path` is for messages.
  TensorFile(Path path, std::string_view bytes);

  [[noreturn]] void refuse(const std::string& cause) const { fail_to_read(path_, cause); }

  /// A value of the metadata, or nothing.
  std::string note(const std::string& key) const;
  bool has(const std::string& name) const { return header_.contains(name); }
  Shape shape(const std::string& name) const;
  /// The tensor must have that shape, and values that half precision can hold.
  std::vector<float> take(const std::string& name, const Shape& wanted);
  /// Refuses the file if it has a tensor that was not taken.
  void expect_all_taken() const;

 private:
  Path path_;
  nlohmann::json header_;  ///< Without the tensors that were taken.
  nlohmann::json metadata_ = nlohmann::json::object();
  std::string_view data_;
};

}  // namespace vergence
