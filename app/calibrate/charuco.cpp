// OpenCV finds the markers. Its own ChArUco layout changed in version 4.6, and boards of both kinds are in
// use, so the corners between the markers are worked out here.
#include <map>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "app/calibrate/markers.h"
#include "app/calibrate/observation.h"

namespace vergence {
namespace {

/// Where a marker puts a corner of its square, and how far that is from the marker.
struct CornerGuess {
  cv::Point2f pixel;
  double gap;
  double marker_side;
};

/// Corners by their column and row on the board.
using CornerGuesses = std::map<std::pair<int, int>, CornerGuess>;

/// Each inner corner lies between two markers. Keeping those on which both agree also tests the layout.
CornerGuesses corners_between(const FoundMarkers& markers, const std::vector<cv::Point>& squares,
                              const Board& board) {
  const auto margin = static_cast<float>(1 - board.marker_m / board.square_m) / 2;
  const std::vector<cv::Point2f> of_square = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  const std::vector<cv::Point2f> of_marker = {
      {margin, margin}, {1 - margin, margin}, {1 - margin, 1 - margin}, {margin, 1 - margin}};
  CornerGuesses once;
  CornerGuesses twice;
  for (size_t i = 0; i < markers.numbers.size(); ++i) {
    if (markers.numbers[i] >= std::ssize(squares)) continue;
    const std::vector<cv::Point2f>& outline = markers.outlines[i];
    std::vector<cv::Point2f> pixels;
    cv::perspectiveTransform(of_square, pixels, cv::getPerspectiveTransform(of_marker, outline));
    for (size_t k = 0; k < 4; ++k) {
      const cv::Point place = squares[markers.numbers[i]] + cv::Point(of_square[k]);
      const CornerGuess guess{pixels[k], cv::norm(pixels[k] - outline[k]),
                              cv::norm(outline[k] - outline[(k + 1) % 4])};
      const auto [entry, is_first] = once.try_emplace({place.x, place.y}, guess);
      const CornerGuess& other = entry->second;
      if (!is_first && cv::norm(guess.pixel - other.pixel) < 0.3 * guess.marker_side)
        twice[entry->first] = {(guess.pixel + other.pixel) / 2, std::min(guess.gap, other.gap),
                               guess.marker_side};
    }
  }
  return twice;
}

/// Tries the board both ways round and with either colour first, and keeps what explains the most markers.
std::array<CornerGuesses, 2> corners_of_best_layout(const std::array<FoundMarkers, 2>& markers,
                                                    const Board& board) {
  std::array<CornerGuesses, 2> best;
  for (const cv::Size size : {board.size, cv::Size(board.size.height, board.size.width)}) {
    for (const bool starts_with_marker : {false, true}) {
      const std::vector<cv::Point> squares = marker_squares(size, starts_with_marker);
      std::array corners = {corners_between(markers[0], squares, board),
                            corners_between(markers[1], squares, board)};
      std::erase_if(corners[0], [&](const auto& corner) { return !corners[1].contains(corner.first); });
      if (corners[0].size() > best[0].size()) best = std::move(corners);
    }
  }
  return best;
}

/// Corners that lie nearly on a line do not tell how the board is held.
bool spans_enough_of_board(const CornerGuesses& corners) {
  std::vector<cv::Point> places;
  for (const auto& [place, guess] : corners) places.emplace_back(place.first, place.second);
  if (places.size() < 9) return false;
  const cv::Size2f extent = cv::minAreaRect(places).size;
  return std::min(extent.width, extent.height) > 1.9F;
}

}  // namespace

BoardObservation find_charuco(const GreyViews& views, const Board& board) {
  for (size_t family = 0; family < kMarkerFamilyCount; ++family) {
    std::array<FoundMarkers, 2> markers = {find_markers(views[0], family)};
    if (markers[0].numbers.size() < 4) continue;
    markers[1] = find_markers(views[1], family);
    const std::array<CornerGuesses, 2> corners = corners_of_best_layout(markers, board);
    if (!spans_enough_of_board(corners[0])) continue;

    BoardObservation observation;
    for (const auto& [place, in_left] : corners[0]) {
      observation.on_board.emplace_back(place.first * board.square_m, place.second * board.square_m, 0);
      for (size_t view = 0; view < 2; ++view) {
        const CornerGuess& guess = corners[view].at(place);
        observation.corners[view].push_back(refined_corner(views[view], guess.pixel, 0.7 * guess.gap));
      }
    }
    return observation;
  }
  return {};
}

}  // namespace vergence
