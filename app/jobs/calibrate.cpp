#include "app/jobs/calibrate.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "app/calibrate/rig_file.h"
#include "app/core/image_size.h"
#include "app/io/files.h"
#include "app/jobs/frame_loop.h"

namespace vergence {
namespace {

std::vector<size_t> spread_indices(size_t count, size_t most) {
  std::vector<size_t> indices(std::min(count, most));
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = i * count / indices.size();
  return indices;
}

/// Counts the corners in both views of at most `most` of these frames.
void count_corners(const Input& raw, const std::vector<size_t>& frames, size_t most,
                   std::vector<CornerCount>& counts) {
  for (const size_t sample : spread_indices(frames.size(), most)) {
    const SharedPair pair = raw.frame(frames[sample]).pair;
    std::array<std::optional<CornerCount>, 2> found;
    tbb::parallel_for(0, 2, [&](int view) {
      found[view] = count_chessboard((view == 0 ? pair->left : pair->right).to_grey_bytes());
    });
    for (const std::optional<CornerCount>& count : found) {
      if (count) counts.push_back(*count);
    }
  }
}

/// A detector that is asked for too small a board may find a different part of it in each view, which would
/// give a wrong baseline without a word. So the corners are counted in a few frames.
void check_chessboard_size(const Input& raw, const std::vector<size_t>& with_board,
                           const std::vector<size_t>& without_board, const Board& board) {
  const cv::Size given(std::max(board.size.width, board.size.height),
                       std::min(board.size.width, board.size.height));
  std::vector<CornerCount> counts;
  const auto is_whole_and_given = [&](const CornerCount& count) {
    return count.size == given && !count.is_cut_off;
  };
  // A board of the wrong size is found in a few frames by chance, or where just that much of it shows.
  const bool was_found = 3 * with_board.size() >= without_board.size();
  count_corners(raw, with_board, 2, counts);
  if (was_found && std::ranges::count_if(counts, is_whole_and_given) >= 2) return;
  counts.clear();
  count_corners(raw, with_board, 6, counts);
  count_corners(raw, without_board, was_found ? 6 : 20, counts);
  if (counts.empty()) return;

  // A board that is cut off or partly hidden counts as a smaller one, and a lone count may be a mistake. So
  // the largest that comes twice is taken.
  const auto times = [&](cv::Size size) { return std::ranges::count(counts, size, &CornerCount::size); };
  const CornerCount best = std::ranges::max(counts, {}, [&](const CornerCount& count) {
    return std::tuple(times(count.size) > 1, count.size.area(), !count.is_cut_off);
  });
  const bool may_be_part = best.size.width <= given.width && best.size.height <= given.height;
  if (best.size == given || (may_be_part && (was_found || times(given) > 0))) return;
  if (was_found && std::ranges::count_if(counts, is_whole_and_given) > times(best.size)) return;
  if (may_be_part && best.is_cut_off) {
    throw Error(fmt::format(
        "The pictures show {} inner corners at most, and not {}. Either the board is cut off at their edge, "
        "or "
        "it has that size. A chessboard must be whole in both views, while a ChArUco board need not.",
        size_text(best.size), size_text(board.size)));
  }
  throw Error(
      fmt::format("The board in the pictures has {} inner corners, and not {}. Count the points where four "
                  "squares meet, and give that size.",
                  size_text(best.size), size_text(board.size)));
}

std::vector<Path> paths_of(const RigOutputs& outputs) {
  std::vector<Path> paths;
  if (!outputs.ros_folder.empty())
    paths = {outputs.ros_folder / "left.yaml", outputs.ros_folder / "right.yaml"};
  if (!outputs.file.empty()) paths.push_back(outputs.file);
  return paths;
}

}  // namespace

SharedInput raw_input_of(const SharedSource& source, const Corrections& corrections) {
  const Corrections kept{
      .swap = corrections.swap, .rectify = Rectify::Off, .check = false, .bayer = corrections.bayer};
  return std::make_shared<const Input>(source, InputOptions{.corrections = kept});
}

BoardPair look_for_board(const Frame& frame, const Board& board) {
  const GreyViews views = {frame.pair->left.to_grey_bytes(), frame.pair->right.to_grey_bytes()};
  BoardPair pair{frame.name, board.is_charuco() ? find_charuco(views, board) : find_chessboard(views, board),
                 views[0].size()};
  if (pair.observation.empty()) pair.left_out = "the board was not found in both views";
  constexpr double kPreviewSide = 480;
  const double scale = std::min(1.0, kPreviewSide / std::max(views[0].cols, views[0].rows));
  for (size_t view = 0; view < 2; ++view)
    cv::resize(views[view], pair.previews[view], {}, scale, scale, cv::INTER_AREA);
  return pair;
}

BoardPairs find_boards(const SharedInput& raw, const Board& board,
                       const std::function<void(size_t done, size_t total)>& report) {
  constexpr size_t kMostFrames = 300;
  check_board(board);
  const std::vector<size_t> indices = spread_indices(raw->size(), kMostFrames);
  BoardPairs boards{{}, std::vector<BoardPair>(indices.size())};
  const auto pair_of = [&](const FrameOutcome& outcome) -> BoardPair& {
    return boards.pairs[std::ranges::lower_bound(indices, outcome.index) - indices.begin()];
  };
  std::vector<size_t> without_board;
  std::vector<size_t> with_board;
  size_t done = 0;
  const auto search = [&](const FrameOutcome& outcome) {
    pair_of(outcome) = look_for_board(*outcome.frame, board);
  };
  const auto tally = [&](const FrameOutcome& outcome) {
    BoardPair& pair = pair_of(outcome);
    if (!outcome.failure.empty())
      pair = {.name = raw->source()->describe(outcome.index).name, .left_out = outcome.failure};
    else if (pair.observation.empty())
      without_board.push_back(outcome.index);
    pair.frame = outcome.index;
    if (!pair.observation.empty()) {
      if (with_board.empty()) boards.image = pair.image;
      with_board.push_back(outcome.index);
      if (pair.image != boards.image)
        pair = {.name = pair.name, .left_out = "its size is not the first pair's"};
    }
    report(++done, indices.size());
  };
  const Settings unmatched{{}, RangePolicy::Fixed};
  for_each_frame(
      {.input = raw, .indices = indices, .settings = unmatched, .finish = search, .report = tally});

  if (with_board.empty() && without_board.empty()) throw Error(boards.pairs.front().left_out);
  if (!board.is_charuco()) check_chessboard_size(*raw, with_board, without_board, board);
  if (with_board.empty()) {
    throw Error(fmt::format(
        "No pair shows a {} of {} {} in both views. Check its kind and its size, and that it is sharp{}.",
        board.is_charuco() ? "ChArUco board" : "chessboard", size_text(board.size),
        board.is_charuco() ? "squares" : "inner corners", board.is_charuco() ? "" : " and whole"));
  }
  return boards;
}

void check_rig_outputs(const RigOutputs& outputs, const Source& source) {
  if (!outputs.file.empty()) check_rig_format(outputs.file);
  // An earlier calibration beside the views is not read, so a new one may replace it.
  std::vector<Path> pictures;
  for (size_t index = 0; index < source.size(); ++index)
    std::ranges::copy(source.describe(index).files, std::back_inserter(pictures));
  check_outputs(
      paths_of({outputs.file, is_existing_folder(outputs.ros_folder) ? outputs.ros_folder : Path()}),
      pictures);
}

std::vector<Path> write_rig(const RigOutputs& outputs, const RigCalibration& calibration) {
  std::vector<Path> paths = paths_of(outputs);
  OutputFiles files;
  if (!outputs.file.empty()) files.add(outputs.file, encode_rig(outputs.file, calibration));
  if (!outputs.ros_folder.empty()) {
    make_folder(outputs.ros_folder);
    const std::array<std::string, 2> texts = encode_ros_pair(calibration);
    for (size_t view = 0; view < 2; ++view) files.add(paths[view], texts[view]);
  }
  files.commit();
  return paths;
}

}  // namespace vergence
