// Users' text as the cell of a table, in which it stays text.
#pragma once

#include <string>

namespace vergence {

std::string csv_cell(const std::string& text);
std::string markdown_cell(const std::string& text);
std::string latex_cell(const std::string& text);

}  // namespace vergence
