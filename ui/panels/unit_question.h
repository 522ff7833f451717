#pragma once

#include "ui/model/input_model.h"

class QWidget;

namespace vergence {

/// A line that asks for the baseline's unit while the calibration lacks one, with a button for each unit.
QWidget* make_unit_question(InputModel& input);

}  // namespace vergence
