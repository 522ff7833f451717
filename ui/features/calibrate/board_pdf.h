#pragma once

#include <string>

#include "app/calibrate/board.h"

namespace vergence {

/// One page with the board at its true size and a caption, on the smallest sheet from A4 up that holds it.
/// Throws Error if there can be no such board.
std::string encode_board_pdf(const Board& board);

}  // namespace vergence
