// Finding a board's corners in both views of a pair.
#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "app/calibrate/board.h"

namespace vergence {

using GreyViews = std::array<cv::Mat1b, 2>;

/// The corners that both cameras see. It is empty if they see no board.
struct BoardObservation {
  std::vector<cv::Point3f> on_board;                ///< In metres, with z = 0.
  std::array<std::vector<cv::Point2f>, 2> corners;  ///< Their pixels in the left and the right view.
  cv::Size grid{};  ///< A chessboard's corners, which are listed row by row. A ChArUco board has none.

  bool empty() const { return on_board.empty(); }
};

/// Both views must show the whole board.
BoardObservation find_chessboard(const GreyViews& views, const Board& board);

/// A part of the board is enough. It works out the markers' dictionary, and which colour the board starts
/// with.
BoardObservation find_charuco(const GreyViews& views, const Board& board);

/// A chessboard's corners have no names, so this lists them in the order that is most like that of the left
/// view of `model`. A ChArUco board's stay as they are.
BoardObservation ordered_like(BoardObservation observation, const BoardObservation& model);

struct CornerCount {
  cv::Size size;    ///< The longer side comes first.
  bool is_cut_off;  ///< The board reaches the picture's edge, so it may have more corners.
};

/// Counts the inner corners of whatever chessboard the picture shows.
std::optional<CornerCount> count_chessboard(const cv::Mat1b& view);

/// Moves a corner to where the edges within `reach` pixels of it meet.
cv::Point2f refined_corner(const cv::Mat1b& view, cv::Point2f corner, double reach);

}  // namespace vergence
