#include <opencv2/imgproc.hpp>

#include "app/camera/formats/formats.h"
#include "app/camera/formats/parts.h"

namespace vergence {
namespace {

/// cv::remap takes a table of points, one table for each axis, or whole points with a table of fractions.
enum class TableKind { Points, Columns, Rows, Fractions };

/// Names such as "map1" and "mapX" are used for every kind, so the values decide.
TableKind kind_of_table(const cv::Mat& table) {
  if (table.channels() == 2) return TableKind::Points;
  if (table.depth() != CV_32F && table.depth() != CV_64F) return TableKind::Fractions;
  const cv::Mat1d row = table.row(table.rows / 2);
  const cv::Mat1d column = table.col(table.cols / 2);
  const double across = row(0, row.cols * 3 / 4) - row(0, row.cols / 4);
  const double down = column(column.rows * 3 / 4, 0) - column(column.rows / 4, 0);
  return std::abs(across) > std::abs(down) ? TableKind::Columns : TableKind::Rows;
}

cv::Mat2f joined_table(const std::map<TableKind, cv::Mat>& tables) {
  cv::Mat2f joined;
  if (!tables.contains(TableKind::Points)) {
    cv::merge(
        std::vector<cv::Mat>{cv::Mat1f(tables.at(TableKind::Columns)), cv::Mat1f(tables.at(TableKind::Rows))},
        joined);
  } else if (tables.contains(TableKind::Fractions)) {
    cv::convertMaps(cv::Mat2s(tables.at(TableKind::Points)), cv::Mat1w(tables.at(TableKind::Fractions)),
                    joined, cv::noArray(), CV_32FC2);
  } else {
    joined = tables.at(TableKind::Points);
  }
  cv::patchNaNs(joined, -1);
  return joined;
}

}  // namespace

std::optional<RemapTables> read_remap_tables(const Parts& parts) {
  constexpr size_t kMostTables = 8;
  const std::vector<Part> candidates = parts.all(Role::Table);
  if (candidates.size() < 2 || candidates.size() > kMostTables) return {};
  std::map<const Field*, cv::Mat> loaded;
  std::map<TableKind, std::vector<Part>> by_kind;
  for (const Part& part : candidates) {
    const cv::Mat table = part.field->load_table();
    if (table.rows < 2 || table.cols < 2 || table.channels() > 2) continue;
    loaded[part.field] = table;
    by_kind[kind_of_table(table)].push_back(part);
  }

  std::map<TableKind, cv::Mat> left;
  std::map<TableKind, cv::Mat> right;
  for (const auto& [kind, tables] : by_kind) {
    const std::optional<PartPair> both = parts.pair_among(tables);
    if (!both) return {};
    left[kind] = loaded.at((*both)[0].field);
    right[kind] = loaded.at((*both)[1].field);
    if (left[kind].size() != right[kind].size() || left[kind].size() != left.begin()->second.size())
      (*both)[0].file->fail("its remap tables differ in size");
  }
  if (!left.contains(TableKind::Points) &&
      !(left.contains(TableKind::Columns) && left.contains(TableKind::Rows)))
    return {};
  return RemapTables{joined_table(left), joined_table(right)};
}

}  // namespace vergence
