// PairFault a board's corners in both views of a pair.
#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "app/calibrate/board.h"

namespace vergence {

using GreyViews = std::array<cv::Mat1b, 2>;

/// The corners that both cameras see. It is empty if they see no board.
struct Sighting {
  std::vector<cv::Point3f> on_board;                ///< In metres, with z = 0.
  std::array<std::vector<cv::Point2f>, 2> corners;  ///< Their pixels in the left and the right view.

  bool empty() const { return on_board.empty(); }
};

/// Both views must show the whole board.
Sighting find_chessboard(const GreyViews& views, const Board& board);

/// A part of the board is enough. It works out the markers' dictionary, and which colour the board starts
/// with.
Sighting find_charuco(const GreyViews& views, const Board& board);

/// Counts the inner corners of whatever chessboard the picture shows, with the longer side first.
std::optional<cv::Size> count_chessboard(const cv::Mat1b& view);

/// Moves a corner to where the edges within `reach` pixels of it meet.
cv::Point2f refined_corner(const cv::Mat1b& view, cv::Point2f corner, double reach);

}  // namespace vergence
