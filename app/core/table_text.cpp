#include "app/core/table_text.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

namespace vergence {

std::string csv_cell(const std::string& text) {
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string markdown_cell(const std::string& text) {
  std::string cell;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto is_letter = [&](size_t at) {
      return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    // An underscore inside a word is no markup, and most frames' names have one.
    const bool is_inside_word = text[i] == '_' && is_letter(i - 1) && is_letter(i + 1);
    if (std::string_view("\\`*_[]<>|&~$").find(text[i]) != std::string::npos && !is_inside_word) cell += '\\';
    cell += text[i] == '\n' || text[i] == '\r' ? ' ' : text[i];
  }
  return cell;
}

std::string latex_cell(const std::string& text) {
  std::string cell;
  for (const char c : text) {
    if (std::string_view("#$%&_{}").find(c) != std::string::npos) {
      cell += {'\\', c};
    } else if (std::string_view("\\^~").find(c) != std::string::npos) {
      cell += fmt::format("\\text{}{{}}", c == '\\' ? "backslash" : c == '^' ? "asciicircum" : "asciitilde");
    } else {
      cell += c == '\n' || c == '\r' ? ' ' : c;
    }
  }
  // After the end of a row, LaTeX would take these as part of that command.
  return cell.starts_with('[') || cell.starts_with('*') ? "{}" + cell : cell;
}

}  // namespace vergence
