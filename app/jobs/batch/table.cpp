#include <fmt/format.h>
#include <iomanip>
#include <sstream>

#include "app/core/numbers.h"
#include "app/jobs/batch/batch.h"

namespace vergence {
namespace {

std::string csv_text(const std::string& text) {
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string csv_number(double value) {
  return std::isfinite(value) ? fixed_text(value, 3) : "";
}

}  // namespace

std::string encode_batch_table(const std::vector<BatchRow>& rows) {
  std::string table = "frame,name,status,disparity_min,disparity_max,match_ms";
  for (const Metric& metric : kMetrics) table += "," + std::string(metric.key);
  table += ",error,shift,run\n";
  for (const BatchRow& row : rows) {
    table += std::to_string(row.index) + "," + csv_text(row.name);
    const bool failed = row.status == BatchRow::Status::Failed;
    table += failed ? ",failed,,,"
                    : ",done," + std::to_string(row.range.min) + "," + std::to_string(row.range.max()) + "," +
                          csv_number(row.match_ms);
    for (const Metric& metric : kMetrics)
      table += "," + csv_number(row.scores && !failed ? (*row.scores).*metric.value : NAN);
    table += fmt::format(",{},{:g},{}\n", csv_text(row.error), row.shift, row.run);
  }
  return table;
}

}  // namespace vergence
