#include <yaml-cpp/yaml.h>

#include <pugixml.hpp>
#include <sstream>

#include "app/camera/fields.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

/// Deeper than any calibration, and the end of a YAML alias that contains itself.
constexpr int kDeepestField = 4;

/// Without a byte-order mark, spaces at the ends of lines, or OpenCV's heading, which is not YAML.
std::string tidied_text(std::string text) {
  std::istringstream lines(without_byte_order_mark(std::move(text)));
  std::string tidy;
  for (std::string line; std::getline(lines, line); tidy += '\n') {
    const bool is_heading = trimmed(line).starts_with("%YAML") || trimmed(line) == "---";
    if (!is_heading) tidy += line.substr(0, line.find_last_not_of(" \t\r") + 1);
  }
  return tidy;
}

std::vector<std::string> words_of_values(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '[' || c == ']' || c == ';'; }, ' ');
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) {
    if (word.ends_with(',')) word.pop_back();
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

void add_line_fields(Fields& fields, const std::string& text) {
  std::istringstream lines(text);
  std::string section;
  for (std::string whole; std::getline(lines, whole);) {
    const std::string_view line = trimmed(std::string_view(whole).substr(0, whole.find('#')));
    const size_t separator = line.find_first_of(":=");
    if (separator != std::string_view::npos) {
      fields.add(section + std::string(trimmed(line.substr(0, separator))),
                 words_of_values(std::string(line.substr(separator + 1))));
    } else if (line.starts_with('[') && line.ends_with(']')) {
      section = std::string(trimmed(line.substr(1, line.size() - 2))) + ".";
    }
  }
}

/// A matrix's "data" stands for the matrix.
std::string nested_key(const std::string& parent, const std::string& name) {
  if (parent.empty()) return name;
  return name == "data" ? parent : parent + "." + name;
}

class YamlReader {
 public:
  /// Aliases of aliases let a small file stand for a huge one, so its length bounds the work.
  YamlReader(Fields& fields, size_t text_length) : fields_(fields), work_left_(16 * text_length + 1000) {}

  void add(const YAML::Node& node, const std::string& key = {}, int depth = 0) {
    spend(key.size());
    if (!node.IsMap()) return fields_.add(key, words_of(node));
    if (depth == kDeepestField) return;
    for (const auto& entry : node) add(entry.second, nested_key(key, entry.first.Scalar()), depth + 1);
  }

 private:
  void spend(size_t letters) {
    if (letters >= work_left_) fields_.fail("its aliases repeat far more than a calibration holds");
    work_left_ -= letters + 1;
  }

  /// Of a value, a list, or a list of rows.
  std::vector<std::string> words_of(const YAML::Node& node, int depth = 0) {
    spend(node.Scalar().size());
    if (node.IsScalar()) return {node.Scalar()};
    std::vector<std::string> words;
    if (!node.IsSequence() || depth == 2) return words;
    for (const YAML::Node& item : node)
      std::ranges::move(words_of(item, depth + 1), std::back_inserter(words));
    return words;
  }

  Fields& fields_;
  size_t work_left_;
};

void add_xml_fields(Fields& fields, const pugi::xml_node& element, const std::string& key = {},
                    int depth = 0) {
  std::string text;
  bool is_map = false;
  for (const pugi::xml_node& child : element) {
    // OpenCV names the items of a list "_".
    if (child.type() != pugi::node_element || std::string_view(child.name()) == "_") {
      text.append(child.text().get()).push_back(' ');
    } else {
      is_map = true;
      if (depth < kDeepestField) add_xml_fields(fields, child, nested_key(key, child.name()), depth + 1);
    }
  }
  std::erase(text, '"');
  if (!is_map) fields.add(key, words_of_values(text));
}

}  // namespace

Fields read_fields(const Path& path) {
  Fields fields(path);
  const std::string bytes = read_file(path);
  if (bytes.find('\0') != std::string::npos)
    fields.fail("a calibration is a text file in UTF-8, and this is not");
  const std::string text = tidied_text(bytes);
  const std::string extension = extension_of(path);
  try {
    if (trimmed(text).starts_with('<')) {
      // Not cv::FileStorage, which crashes on some files that are cut short.
      pugi::xml_document xml;
      if (!xml.load_string(text.c_str())) fields.fail("it is cut short, or is not XML as OpenCV writes it");
      add_xml_fields(fields, xml.document_element());
    } else if (extension == ".yaml" || extension == ".yml" || extension == ".json" ||
               bytes.find("%YAML") != std::string::npos) {
      YamlReader(fields, text.size()).add(YAML::Load(text));
    } else {
      add_line_fields(fields, text);
    }
  } catch (const YAML::Exception& error) {
    fields.fail("it is cut short or malformed at line " + std::to_string(error.mark.line + 1) + " (" +
                error.msg + ")");
  }
  return fields;
}

}  // namespace vergence
