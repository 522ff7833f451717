#include "app/calibrate/board.h"

#include <fmt/format.h>
#include <opencv2/core.hpp>

#include "app/calibrate/markers.h"
#include "gpu/runtime/error.h"

namespace vergence {

void check_board(const Board& board) {
  constexpr int kMostMarkers = 1000;
  if (std::min(board.squares().width, board.squares().height) < 4 ||
      std::max(board.size.width, board.size.height) > 100)
    throw Error("A board needs from 4 to 100 squares each way, which is at least 3 inner corners.");
  if (!(board.square_m > 0 && board.square_m < 1))
    throw Error(fmt::format("The side of a square is in metres, so it cannot be {:g}; 25 mm is 0.025.",
                            board.square_m));
  if (!(board.marker_m >= 0 && board.marker_m < board.square_m))
    throw Error("A marker must be smaller than a square. Both are in metres.");
  if (board.is_charuco() && board.size.area() > 2 * kMostMarkers)
    throw Error(fmt::format("A ChArUco board has at most {} squares.", 2 * kMostMarkers));
}

std::vector<cv::Point> marker_squares(cv::Size squares, bool starts_with_marker) {
  std::vector<cv::Point> places;
  for (int y = 0; y < squares.height; ++y) {
    for (int x = (y + (starts_with_marker ? 0 : 1)) % 2; x < squares.width; x += 2) places.emplace_back(x, y);
  }
  return places;
}

std::vector<cv::Rect2d> black_areas(const Board& board) {
  const double side = board.square_m;
  std::vector<cv::Rect2d> areas;
  // The black squares lie where the markers of a board that starts with one would.
  for (const cv::Point place : marker_squares(board.squares(), true))
    areas.emplace_back(place.x * side, place.y * side, side, side);
  if (!board.is_charuco()) return areas;

  constexpr int kCells = 6;  // These are four bits and the black frame.
  const double cell = board.marker_m / kCells;
  const double margin = (side - board.marker_m) / 2;
  int number = 0;
  for (const cv::Point place : marker_squares(board.size, false)) {
    cv::Mat1b is_white;
    cv::copyMakeBorder(marker_bits(number++), is_white, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
    std::vector<cv::Point> black;
    cv::findNonZero(is_white == 0, black);
    for (const cv::Point bit : black)
      areas.emplace_back(place.x * side + margin + bit.x * cell, place.y * side + margin + bit.y * cell, cell,
                         cell);
  }
  return areas;
}

}  // namespace vergence
