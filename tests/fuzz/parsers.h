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

/// Form feeds part the files of a rig, and a first line of "#txt" chooses the syntax of lines.
inline void parse_calibration(const Path& folder, std::string_view bytes) {
  const std::string extension = bytes.starts_with("#txt") ? ".txt" : ".yaml";
  std::vector<Path> files;
  for (const char* name : {"left", "right", "rig"}) {
    const size_t end = bytes.find('\f');
    files.push_back(file_holding(folder / (name + extension), bytes.substr(0, end)));
    if (end == std::string_view::npos) break;
    bytes.remove_prefix(end + 1);
  }
  read_calibration(files, {.size = cv::Size(672, 376), .views_share_a_frame = true});
}

inline void parse_npy(const Path& folder, std::string_view bytes) {
  const Path path = folder / "a.npy";
  if (npy_kind(path, bytes) == 'U') decode_npy_text(path, bytes);
  decode_npy_array(path, bytes);
  decode_npy(path, bytes);
}

inline const std::map<std::string, Parser>& parsers() {
  static const std::map<std::string, Parser> all = {
      {"calibration", parse_calibration},
      {"mpo", [](const Path& folder, auto bytes) { read_mpo(file_holding(folder / "a.mpo", bytes)); }},
      {"npy", parse_npy},
      {"npz",
       [](const Path& folder, auto bytes) { read_calibration({file_holding(folder / "a.npz", bytes)}); }},
      {"parameters",
       [](const Path& folder, auto bytes) { read_parameter_file(file_holding(folder / "a.json", bytes)); }},
      {"pfm", [](const Path& folder, auto bytes) { decode_pfm(folder / "a.pfm", bytes); }},
      {"project", [](const Path& folder, auto bytes) { decode_project(folder / "a.vergence", bytes); }},
      {"refiner", [](const Path& folder, auto bytes) { decode_refiner(folder / "a.safetensors", bytes); }},
      {"weights", [](const Path& folder, auto bytes) { decode_weights(folder / "a.safetensors", bytes); }}};
  return all;
}

}  // namespace vergence::test
