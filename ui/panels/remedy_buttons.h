// The window's words for remedies.
#pragma once

#include "ui/model/input_checker.h"
#include "ui/widgets/banner.h"

namespace vergence {

/// Gives the banner's message a button that applies the first remedy, if one click can, and a button for the
/// Camera dialog, if that has any of the others.
void offer_remedies(Banner& banner, const Remedies& remedies, InputChecker& checker,
                    const std::function<void()>& show_camera_dialog);

}  // namespace vergence
