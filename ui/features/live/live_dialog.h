#pragma once

#include <optional>

#include "app/source/live/live_source.h"

class QWidget;

namespace vergence {

/// Asks which cameras to connect to, and gives nothing if it is cancelled. It remembers the answers, but no
/// user or password of a URL.
std::optional<LiveRequest> ask_for_cameras(QWidget& window);

}  // namespace vergence
