#include "app/core/table_text.h"

#include <cctype>
#include <iomanip>
#include <map>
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
  // These are commands, or TeX's default fonts have another sign in their place.
  static const std::map<char, std::string_view> kSpelledOut = {
      {'\\', "\\textbackslash{}"}, {'^', "\\textasciicircum{}"},  {'~', "\\textasciitilde{}"},
      {'|', "\\textbar{}"},        {'<', "\\textless{}"},         {'>', "\\textgreater{}"},
      {'`', "\\textasciigrave{}"}, {'\'', "\\textquotesingle{}"}, {'"', "\\texttt{\\char34}"}};
  std::string cell;
  for (const char c : text) {
    // Two hyphens would join into a dash, and two commas into a quotation mark.
    if ((c == '-' || c == ',') && cell.ends_with(c)) cell += "{}";
    if (std::string_view("#$%&_{}").find(c) != std::string::npos) {
      cell += {'\\', c};
    } else if (kSpelledOut.contains(c)) {
      cell += kSpelledOut.at(c);
    } else {
      cell += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
    }
  }
  // After the end of a row, LaTeX would take these as part of that command, even behind spaces.
  return cell.find_first_of("[* ") == 0 ? "{}" + cell : cell;
}

}  // namespace vergence
