#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include "app/calibrate/observation.h"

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

/// A chessboard looks the same from its other end, so the detector may start anywhere. This rotates the grid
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

cv::Mat2f grid_of(const BoardObservation& observation, size_t view) {
  return cv::Mat(observation.corners[view], true).reshape(2, observation.grid.height);
}

/// Tells whether another row of corners, on any side, would lie too near the picture's edge to be found.
bool reaches_edge(cv::Mat2f grid, cv::Size image) {
  constexpr float kSquares = 1.3F;
  const cv::Rect2f picture({}, cv::Size2f(image));
  for (int side = 0; side < 4; ++side) {
    for (int x = 0; x < grid.cols; ++x) {
      if (!picture.contains(cv::Point2f(grid(0, x) + kSquares * (grid(0, x) - grid(1, x))))) return true;
    }
    cv::Mat2f rotated;
    cv::rotate(grid, rotated, cv::ROTATE_90_CLOCKWISE);
    grid = rotated;
  }
  return false;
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

BoardObservation find_chessboard(const GreyViews& views, const Board& board) {
  const cv::Mat2f left = find_corner_grid(views[0], board.size);
  const cv::Mat2f found = left.empty() ? left : find_corner_grid(views[1], board.size);
  if (found.empty()) return {};
  const cv::Mat2f right = aligned_with(found, left);
  BoardObservation observation;
  observation.grid = board.size;
  for (int y = 0; y < left.rows; ++y) {
    for (int x = 0; x < left.cols; ++x) {
      observation.on_board.emplace_back(x * board.square_m, y * board.square_m, 0);
      observation.corners[0].emplace_back(left(y, x));
      observation.corners[1].emplace_back(right(y, x));
    }
  }
  return observation;
}

BoardObservation ordered_like(BoardObservation observation, const BoardObservation& model) {
  if (observation.grid.empty()) return observation;
  cv::Mat2f grid = grid_of(model, 0);
  for (size_t view = 0; view < 2; ++view) {
    grid = aligned_with(grid_of(observation, view), grid);
    std::copy(grid.begin(), grid.end(), observation.corners[view].begin());
  }
  return observation;
}

std::optional<CornerCount> count_chessboard(const cv::Mat1b& view) {
  const cv::Mat1b small = reduced_for_search(view);
  cv::Mat corners;
  cv::Mat grid;
  if (!is_large_enough_for_board(small) ||
      !cv::findChessboardCornersSB(small, {3, 3}, corners, cv::CALIB_CB_LARGER, grid))
    return std::nullopt;
  return CornerCount{{std::max(grid.cols, grid.rows), std::min(grid.cols, grid.rows)},
                     reaches_edge(corners.reshape(2, grid.rows), small.size())};
}

}  // namespace vergence
