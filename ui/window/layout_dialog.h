#pragma once

#include <QWidget>

#include "ui/model/input_model.h"

namespace vergence {

/// Shows the first pair of each pairing, and opens the one that the user picks. Returns at once.
void ask_for_layout(QWidget& window, const LayoutQuestion& question, InputModel& input);

}  // namespace vergence
