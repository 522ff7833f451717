// Calibrating a rig from any input that shows a board.
#pragma once

#include <functional>

#include "app/calibrate/calibrator.h"
#include "app/input/input.h"

namespace vergence {

/// The same frames as the cameras recorded them. Of the corrections, only the swap and demosaicing stay.
SharedInput raw_input_of(const SharedSource& source, const Corrections& corrections);

BoardPair look_for_board(const Frame& frame, const Board& board);

/// Searches a raw input's frames, or a few hundred that are spread over a longer one. `report` hears how many
/// are done, and may throw Cancelled. Throws Error if the frames show another board than this one, or none.
BoardPairs find_boards(const SharedInput& raw, const Board& board,
                       const std::function<void(size_t done, size_t total)>& report);

/// Where a calibration goes. Either may be empty.
struct RigOutputs {
  Path file{};
  Path ros_folder{};  ///< It gets left.yaml and right.yaml.
};

/// Throws Error unless the outputs can be written without replacing a picture of the source.
void check_rig_outputs(const RigOutputs& outputs, const Source& source);

/// Writes all of the files or none, and returns their names.
std::vector<Path> write_rig(const RigOutputs& outputs, const RigCalibration& calibration);

}  // namespace vergence
