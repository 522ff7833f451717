#include "app/evaluate/method_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/core/numbers.h"
#include "app/core/table_text.h"
#include "app/io/files.h"

namespace vergence {
namespace {

using TableRow = std::vector<std::string>;

/// The table as plain texts, which each format escapes in its own way.
struct TableCells {
  TableRow header;
  std::vector<TableRow> rows;
  std::vector<std::string> notes;  ///< Each method has one, which is empty unless it lacks scenes.
};

std::optional<Scores> mean_of_region(const std::vector<ScoreSheet>& sheets, const Region& region) {
  std::vector<Scores> known;
  for (const ScoreSheet& sheet : sheets) {
    if (const std::optional<Scores>& scores = sheet.*region.scores) known.push_back(*scores);
  }
  if (known.empty()) return std::nullopt;
  Scores mean;
  for (const Scores& scores : known) {
    mean.pixels += scores.pixels;
    for (const Metric& metric : kMetrics) mean.*metric.value += scores.*metric.value / known.size();
  }
  return mean;
}

TableCells cells_of(const MethodTable& table, const Metric& metric, int decimals, const std::string& blank) {
  const auto text_of = [&](const std::optional<ScoreSheet>& sheet) {
    const double value = sheet ? sheet->headline().*metric.value : NAN;
    return std::isfinite(value) ? fixed_text(value, decimals) : blank;
  };
  TableCells cells{{fmt::format("{} ({})", metric.label, metric.unit)}, {}, {}};
  cells.header.insert(cells.header.end(), table.scenes.begin(), table.scenes.end());
  cells.header.emplace_back("mean");
  for (const MethodScores& method : table.methods) {
    TableRow& row = cells.rows.emplace_back(TableRow{method.name});
    std::ranges::transform(method.scenes, std::back_inserter(row), text_of);
    row.push_back(text_of(method.mean()));
    cells.notes.push_back(fmt::format("{}", fmt::join(table.scenes_missing_from(method), ", ")));
  }
  return cells;
}

std::string joined_cells(TableRow row, std::string (*escape)(const std::string&), const char* separator) {
  std::ranges::transform(row, row.begin(), escape);
  return fmt::format("{}", fmt::join(row, separator));
}

std::string as_csv(const TableCells& cells) {
  TableRow header = cells.header;
  header.front() = "method";
  std::string text = joined_cells(header, csv_cell, ",") + ",missing,metric\n";
  for (size_t i = 0; i < cells.rows.size(); ++i)
    text += joined_cells(cells.rows[i], csv_cell, ",") + "," + csv_cell(cells.notes[i]) + "," +
            csv_cell(cells.header.front()) + "\n";
  return text;
}

/// Stars each mean that lacks scenes, and returns the sentences that explain the stars.
std::vector<std::string> mark_partial_means(TableCells& cells) {
  std::vector<std::string> sentences;
  for (size_t i = 0; i < cells.rows.size(); ++i) {
    if (cells.notes[i].empty()) continue;
    cells.rows[i].back() += "*";
    sentences.push_back(fmt::format("* The mean of {} lacks {}.", cells.rows[i].front(), cells.notes[i]));
  }
  return sentences;
}

std::string as_markdown(TableCells cells) {
  const std::vector<std::string> sentences = mark_partial_means(cells);
  const auto line = [](const TableRow& row) {
    return "| " + joined_cells(row, markdown_cell, " | ") + " |\n";
  };
  std::string text = line(cells.header) + "| --- |";
  for (size_t column = 1; column < cells.header.size(); ++column) text += " ---: |";
  text += "\n";
  for (const TableRow& row : cells.rows) text += line(row);
  for (const std::string& sentence : sentences) text += "\n" + markdown_cell(sentence) + "\n";
  return text;
}

std::string as_latex(TableCells cells) {
  const std::vector<std::string> sentences = mark_partial_means(cells);
  const auto line = [](const TableRow& row) { return joined_cells(row, latex_cell, " & ") + " \\\\\n"; };
  std::string text = "\\begin{tabular}{l" + std::string(cells.header.size() - 1, 'r') + "}\n\\hline\n" +
                     line(cells.header) + "\\hline\n";
  for (const TableRow& row : cells.rows) text += line(row);
  text += "\\hline\n\\end{tabular}\n";
  for (const std::string& sentence : sentences) text += "\n" + latex_cell(sentence) + "\n";
  return text;
}

}  // namespace

ScoreSheet mean_of(const std::vector<ScoreSheet>& sheets) {
  ScoreSheet mean;
  for (const Region& region : kRegions) mean.*region.scores = mean_of_region(sheets, region);
  return mean;
}

ScoreSheet MethodScores::mean() const {
  std::vector<ScoreSheet> present;
  for (const std::optional<ScoreSheet>& sheet : scenes) {
    if (sheet) present.push_back(*sheet);
  }
  return mean_of(present);
}

std::vector<std::string> MethodTable::scenes_missing_from(const MethodScores& method) const {
  std::vector<std::string> names;
  for (size_t i = 0; i < scenes.size(); ++i) {
    if (!method.scenes[i]) names.push_back(scenes[i]);
  }
  return names;
}

void check_table_format(const Path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".csv" && extension != ".md" && extension != ".tex")
    fail_to_write(path, "a table's name must end in .csv, .md or .tex");
}

std::string encode_method_table(const Path& path, const MethodTable& table, const Metric& metric) {
  check_table_format(path);
  if (extension_of(path) == ".csv") return as_csv(cells_of(table, metric, 3, ""));
  const TableCells cells = cells_of(table, metric, 2, "–");
  return extension_of(path) == ".md" ? as_markdown(cells) : as_latex(cells);
}

}  // namespace vergence
