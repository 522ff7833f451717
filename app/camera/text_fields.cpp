// cv::FileStorage reads only the large files of remap tables, because it takes only its own dialects.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <opencv2/core.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "app/camera/fields.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

/// This is deeper than any calibration, and ends a YAML alias that contains itself.
constexpr int kDeepestField = 8;
constexpr size_t kLongestFieldName = 200;
/// The YAML parser needs about half a second for this much text.
constexpr size_t kLongestCalibrationText = 400'000;
/// OpenCV writes the four float tables of a full HD rig in 150 MB.
constexpr size_t kLongestTextWithTables = 200'000'000;

/// Splits a value as people and NumPy print it.
std::vector<std::string> words_of_value(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("[]();\"',").find(c) != std::string_view::npos; }, ' ');
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) {
    if (word != "array" && word != "np.array") words.push_back(word);
  }
  return words;
}

/// A value follows its name after a colon, an equals sign or a space, and may go on over the next lines.
void add_line_fields(Fields& fields, const std::string& text) {
  std::vector<Field> found = {{fields.path().stem()}};
  std::string section;
  std::istringstream lines(text);
  for (std::string whole; std::getline(lines, whole);) {
    const std::string line(trimmed(std::string_view(whole).substr(0, whole.find('#'))));
    const std::vector<std::string> words = words_of_value(line);
    if (words.empty()) continue;
    size_t separator = line.find_first_of(":=");
    if (separator == std::string::npos && parse_number(words.front())) {
      std::ranges::copy(words, std::back_inserter(found.back().words));
    } else if (separator == std::string::npos && line.starts_with('[') && line.ends_with(']')) {
      section = std::string(trimmed(line.substr(1, line.size() - 2)).substr(0, kLongestFieldName)) + ".";
    } else {
      if (separator == std::string::npos && words.size() > 2 && parse_number(words[1]))
        separator = line.find_first_of(" \t,");
      found.push_back({section + std::string(trimmed(line.substr(0, separator))),
                       words_of_value(separator == std::string::npos ? "" : line.substr(separator + 1))});
    }
  }
  if (found.front().words.empty()) found.erase(found.begin());
  for (Field& field : found) fields.add(std::move(field));
}

/// A matrix's "data" stands for the matrix.
std::string nested_name(const std::string& parent, const std::string& name) {
  if (parent.empty()) return name.substr(0, kLongestFieldName);
  return name == "data" ? parent : (parent + "." + name).substr(0, kLongestFieldName);
}

/// OpenCV reads and writes a dialect, with a heading of its own and no need for a space after a colon. ROS
/// ends each message with "---".
std::string as_standard_yaml(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  std::istringstream lines(text);
  std::string yaml;
  for (std::string line; std::getline(lines, line); yaml += '\n') {
    if (trimmed(line).starts_with("%YAML") || trimmed(line) == "---") continue;
    const auto end_of_key = std::ranges::find_if(
        line, [](unsigned char c) { return std::isalnum(c) == 0 && c != ' ' && c != '_' && c != '.'; });
    if (end_of_key != line.end() && *end_of_key == ':') line.insert(end_of_key + 1, ' ');
    yaml += line.substr(0, line.find_last_not_of(" \r") + 1);
  }
  return yaml;
}

class YamlReader {
 public:
  /// Aliases of aliases let a small file stand for a huge one, so its length bounds the work.
  YamlReader(Fields& fields, size_t text_length) : fields_(fields), work_left_(16 * text_length + 1000) {}

  void add(const YAML::Node& node, const std::string& name = {}, int depth = 0) {
    spend(name.size());
    std::vector<std::string> words;
    if (collect_words(node, words, depth))
      return fields_.add({name.empty() ? fields_.path().stem().string() : name, words});
    if (depth >= kDeepestField) return;
    size_t index = 0;
    for (const auto& item : node) {
      if (node.IsMap()) {
        add(item.second, nested_name(name, item.first.Scalar()), depth + 1);
      } else {
        add(item, nested_name(name, std::to_string(index++)), depth + 1);
      }
    }
  }

 private:
  void spend(size_t letters) {
    if (letters >= work_left_) fields_.fail("its aliases repeat far more than a calibration holds");
    work_left_ -= letters + 1;
  }

  /// Flattens a value or nested lists. It returns false if it meets a map, whose values need names.
  bool collect_words(const YAML::Node& node, std::vector<std::string>& words, int depth) {
    spend(node.Scalar().size());
    if (node.IsMap()) return false;
    if (node.IsScalar() && parse_number(node.Scalar())) {
      words.push_back(node.Scalar());
    } else if (node.IsScalar()) {
      std::ranges::move(words_of_value(node.Scalar()), std::back_inserter(words));
    }
    if (!node.IsSequence() || depth >= kDeepestField) return true;
    return std::all_of(node.begin(), node.end(),
                       [&](const YAML::Node& item) { return collect_words(item, words, depth + 1); });
  }

  Fields& fields_;
  size_t work_left_;
};

void add_xml_fields(Fields& fields, const pugi::xml_node& element, const std::string& name = {},
                    int depth = 0) {
  std::string text;
  bool is_map = false;
  for (const pugi::xml_node& child : element) {
    // OpenCV names the items of a list "_".
    if (child.type() != pugi::node_element || std::string_view(child.name()) == "_") {
      text.append(child.text().get()).push_back(' ');
    } else {
      is_map = true;
      if (depth < kDeepestField) add_xml_fields(fields, child, nested_name(name, child.name()), depth + 1);
    }
  }
  if (!is_map) fields.add({name, words_of_value(text)});
}

void add_storage_fields(Fields& fields, const cv::FileNode& node, const std::string& name) {
  if (node.isMap() && !node["dt"].empty()) return fields.add(field_of(name, node.mat()));
  Field field{name};
  for (const cv::FileNode& item : node) {
    if (node.isMap()) add_storage_fields(fields, item, nested_name(name, item.name()));
    if (item.isString() || item.isInt() || item.isReal())
      field.words.push_back(item.isString() ? item.string() : number_text(item.real()));
  }
  if (!node.isMap()) fields.add(field);
}

/// Only OpenCV's remap tables make a large calibration, and their files say so in the first lines.
Fields read_large_fields(const Path& path, uintmax_t size) {
  Fields fields(path);
  std::string start(4096, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (size > kLongestTextWithTables || start.find("opencv-matrix") == std::string::npos)
    fields.fail("it is far larger than a calibration; give the file that holds the cameras' matrices");
  const std::string text = without_byte_order_mark(read_file(path));
  // OpenCV's parser crashes on XML that is cut short.
  if (trimmed(text).starts_with('<') && !pugi::xml_document().load_string(text.c_str()))
    fields.fail("it is cut short");
  try {
    add_storage_fields(fields, cv::FileStorage(text, cv::FileStorage::READ | cv::FileStorage::MEMORY).root(),
                       "");
  } catch (const cv::Exception&) {
    fields.fail("it is cut short, or is not as OpenCV writes it");
  }
  return fields;
}

}  // namespace

Fields read_text_fields(const Path& path) {
  std::error_code unknown;
  if (const uintmax_t size = std::filesystem::file_size(path, unknown);
      !unknown && size > kLongestCalibrationText)
    return read_large_fields(path, size);
  std::string text = without_byte_order_mark(read_file(path));
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  Fields fields(path);
  if (text.find('\0') != std::string::npos)
    fields.fail("a calibration is a text file in UTF-8, a .npy or a .npz, and this is none of them");
  const std::string extension = extension_of(path);
  if (trimmed(text).starts_with('<')) {
    pugi::xml_document xml;
    if (!xml.load_string(text.c_str())) fields.fail("it is cut short, or is not XML as OpenCV writes it");
    add_xml_fields(fields, xml.document_element());
  } else if (extension == ".yaml" || extension == ".yml" || extension == ".json" ||
             text.find("%YAML") != std::string::npos || trimmed(text).starts_with('{') ||
             trimmed(text).starts_with("header:")) {
    try {
      YamlReader(fields, text.size()).add(YAML::Load(as_standard_yaml(text)));
    } catch (const YAML::Exception& error) {
      fields.fail(
          fmt::format("it is cut short or malformed at line {} ({})", error.mark.line + 1, error.msg));
    }
  } else {
    add_line_fields(fields, text);
  }
  return fields;
}

}  // namespace vergence
