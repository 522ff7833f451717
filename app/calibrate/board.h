#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace vergence {

/// A printed pattern to calibrate with.
struct Board {
  /// A chessboard is counted in inner corners, and a ChArUco board in squares, as their makers label them.
  cv::Size size{9, 6};
  double square_m = 0.025;
  double marker_m = 0;  ///< The side of a ChArUco board's markers. A chessboard has none.

  bool is_charuco() const { return marker_m > 0; }
  cv::Size squares() const { return is_charuco() ? size : size + cv::Size(1, 1); }
  bool operator==(const Board&) const = default;
};

/// Throws Error if there can be no such board.
void check_board(const Board& board);

/// The squares that hold a ChArUco board's markers, in the order of their numbers.
std::vector<cv::Point> marker_squares(cv::Size squares, bool starts_with_marker);

/// What a printer must paint, in metres from the top left corner. Markers are from OpenCV's 4×4 dictionary.
std::vector<cv::Rect2d> black_areas(const Board& board);

}  // namespace vergence
