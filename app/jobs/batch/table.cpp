#include <fmt/format.h>

#include "app/core/numbers.h"
#include "app/core/table_text.h"
#include "app/jobs/batch/batch.h"

namespace vergence {
namespace {

std::string csv_number(double value) {
  return std::isfinite(value) ? fixed_text(value, 3) : "";
}

/// Each cell comes after a comma.
std::string score_cells(const std::optional<Scores>& scores) {
  std::string cells;
  for (const Metric& metric : kMetrics) cells += "," + csv_number(scores ? (*scores).*metric.value : NAN);
  return cells;
}

}  // namespace

std::string encode_batch_table(const std::vector<BatchRow>& rows) {
  std::string table = "frame,name,status,disparity_min,disparity_max,match_ms";
  for (const Metric& metric : kMetrics) table += "," + std::string(metric.key);
  table += ",error";
  for (const Metric& metric : kMetrics) table += ",all_" + std::string(metric.key);
  table += ",shift,run,flicker\n";
  for (const BatchRow& row : rows) {
    table += std::to_string(row.index) + "," + csv_cell(row.name);
    const bool failed = row.status == BatchRow::Status::Failed;
    table += failed ? ",failed,,,"
                    : ",done," + std::to_string(row.range.min) + "," + std::to_string(row.range.max()) + "," +
                          csv_number(row.match_ms);
    const std::optional<ScoreSheet> sheet = failed ? std::nullopt : row.scores;
    table += fmt::format("{},{}{},{:g},{},{}\n",
                         score_cells(sheet ? std::optional(sheet->headline()) : std::nullopt),
                         csv_cell(row.error), score_cells(sheet ? sheet->all : std::nullopt), row.shift,
                         row.run, csv_number(row.flicker.value_or(NAN)));
  }
  return table;
}

}  // namespace vergence
