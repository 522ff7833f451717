// The parsers of our own, as the fuzzer and the tests of its findings call them.
#pragma once

#include <fstream>
#include <functional>
#include <map>

#include "app/camera/calibration.h"
#include "app/io/npy_file.h"
#include "app/io/pfm_file.h"
#include "app/io/weights_file.h"
#include "app/params/parameter_file.h"
#include "app/project/project_file.h"
#include "app/source/mpo_file.h"

namespace vergence::test {

/// Reads `bytes` as a file in `folder`. It may throw Error, and nothing else.
using Parser = std::function<void(const Path& folder, std::string_view bytes)>;

inline Path file_holding(const Path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// A form feed parts the two files of a rig, and a first line of "#txt" chooses the syntax of lines.
inline void parse_calibration(const Path& folder, std::string_view bytes) {
  const std::string extension = bytes.starts_with("#txt") ? ".txt" : ".yaml";
  const size_t end = bytes.find('\f');
  std::vector<Path> files = {file_holding(folder / ("left" + extension), bytes.substr(0, end))};
  if (end != std::string_view::npos)
    files.push_back(file_holding(folder / ("right" + extension), bytes.substr(end + 1)));
  read_calibration(files, {.size = cv::Size(672, 376)});
}

inline const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> all = {
      {"calibration", parse_calibration},
      {"mpo", [](const Path& folder, auto bytes) { read_mpo(file_holding(folder / "a.mpo", bytes)); }},
      {"npy", [](const Path& folder, auto bytes) { decode_npy(folder / "a.npy", bytes); }},
      {"parameters",
       [](const Path& folder, auto bytes) { read_parameter_file(file_holding(folder / "a.json", bytes)); }},
      {"pfm", [](const Path& folder, auto bytes) { decode_pfm(folder / "a.pfm", bytes); }},
      {"project", [](const Path& folder, auto bytes) { decode_project(folder / "a.vergence", bytes); }},
      {"weights", [](const Path& folder, auto bytes) { decode_weights(folder / "a.safetensors", bytes); }}};
  return all;
}

}  // namespace vergence::test
