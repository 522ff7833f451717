#pragma once

#include "app/superres/super_resolver.h"

namespace vergence {

struct SuperresExport {
  Path target;  ///< The present frame's file, or the folder of a range.
  int bits = 8;
  std::optional<std::pair<size_t, size_t>> range{};  ///< The first and the last frame.
  std::string extension{};                           ///< Of the folder's files.
};

/// Names and writes the files of an export.
class SuperresFiles {
 public:
  /// Throws Error, before anything is solved, if a file cannot be written or would replace an input.
  SuperresFiles(SuperresExport job, const SuperresRequest& request, Parameters parameters);

  /// The parameters go with the first.
  void write(const SuperresResult& result);

 private:
  Path file_of(size_t frame) const;
  Path parameter_file() const;

  SuperresExport job_;
  SharedSource source_;
  std::optional<Parameters> unwritten_parameters_;
};

}  // namespace vergence
