#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/calibrate/sighting.h"

namespace vergence {
namespace {

/// The detectors are slow on large pictures, and find no more in them.
cv::Mat1b reduced_for_search(const cv::Mat1b& view) {
  constexpr double kLongestSide = 1400;
  const double scale = std::min(1.0, kLongestSide / std::max(view.cols, view.rows));
  cv::Mat1b small;
  cv::resize(view, small, {cvCeil(view.cols * scale), cvCeil(view.rows * scale)}, 0, 0, cv::INTER_AREA);
  return small;
}

bool is_large_enough_for_board(const cv::Mat& view) {
  return std::min(view.cols, view.rows) >= 32;
}

/// Gives a row of the matrix for each row of corners, or an empty matrix.
cv::Mat2f find_corner_grid(const cv::Mat1b& view, cv::Size size) {
  const cv::Mat1b small = reduced_for_search(view);
  cv::Mat found;
  // The second detector takes ten times as long, but copes with the bent lines at a fisheye's edge.
  constexpr int kQuick =
      cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK;
  if (!is_large_enough_for_board(small) || !(cv::findChessboardCorners(small, size, found, kQuick) ||
                                             cv::findChessboardCornersSB(small, size, found)))
    return {};

  const cv::Scalar half = cv::Scalar::all(0.5);
  cv::Mat2f grid =
      (found.reshape(2, size.height) + half) * (static_cast<double>(view.cols) / small.cols) - half;
  double spacing = INFINITY;
  for (int y = 1; y < grid.rows; ++y) {
    for (int x = 1; x < grid.cols; ++x)
      spacing =
          std::min({spacing, cv::norm(grid(y, x), grid(y - 1, x)), cv::norm(grid(y, x), grid(y, x - 1))});
  }
  for (cv::Vec2f& corner : grid) corner = refined_corner(view, corner, 0.4 * spacing);
  return grid;
}

/// A chessboard looks the same from its other end, so the detector may start anywhere. This turns the grid
/// until its rows and columns run as those of `model` do.
cv::Mat2f aligned_with(cv::Mat2f grid, const cv::Mat2f& model) {
  const auto across = [](const cv::Mat2f& of) { return cv::normalize(of(0, of.cols - 1) - of(0, 0)); };
  const auto down = [](const cv::Mat2f& of) { return cv::normalize(of(of.rows - 1, 0) - of(0, 0)); };
  if (grid.rows == grid.cols &&
      std::abs(down(grid).dot(across(model))) > std::abs(across(grid).dot(across(model))))
    cv::transpose(grid, grid);
  if (across(grid).dot(across(model)) < 0) cv::flip(grid, grid, 1);
  if (down(grid).dot(down(model)) < 0) cv::flip(grid, grid, 0);
  return grid;
}

}  // namespace

cv::Point2f refined_corner(const cv::Mat1b& view, cv::Point2f corner, double reach) {
  // A wider window gains nothing, and takes in the bend of the edges.
  const int widest = std::max(view.cols, view.rows) / 120 + 2;
  const int radius = std::clamp(cvRound(reach), 2, widest);
  std::vector<cv::Point2f> corners = {corner};
  if (!cv::Rect2f(0, 0, view.cols - 1, view.rows - 1).contains(corner)) return corner;
  cv::cornerSubPix(view, corners, {radius, radius}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 30, 0.01});
  return corners.front();
}

Sighting find_chessboard(const GreyViews& views, const Board& board) {
  const cv::Mat2f left = find_corner_grid(views[0], board.size);
  const cv::Mat2f found = left.empty() ? left : find_corner_grid(views[1], board.size);
  if (found.empty()) return {};
  const cv::Mat2f right = aligned_with(found, left);
  Sighting sighting;
  for (int y = 0; y < left.rows; ++y) {
    for (int x = 0; x < left.cols; ++x) {
      sighting.on_board.emplace_back(x * board.square_m, y * board.square_m, 0);
      sighting.corners[0].emplace_back(left(y, x));
      sighting.corners[1].emplace_back(right(y, x));
    }
  }
  return sighting;
}

std::optional<cv::Size> count_chessboard(const cv::Mat1b& view) {
  const cv::Mat1b small = reduced_for_search(view);
  cv::Mat corners;
  cv::Mat grid;
  if (!is_large_enough_for_board(small) ||
      !cv::findChessboardCornersSB(small, {3, 3}, corners, cv::CALIB_CB_LARGER, grid))
    return std::nullopt;
  return cv::Size(std::max(grid.cols, grid.rows), std::min(grid.cols, grid.rows));
}

}  // namespace vergence
