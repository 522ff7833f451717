#pragma once

#include <QString>

namespace vergence {

/// A message as the window says it. The command line's advice names flags, which are of no use here.
struct WindowWording {
  QString text;          ///< It lacks the clauses that name a flag.
  bool is_about_camera;  ///< The Camera dialog has what one of those flags sets.
};

WindowWording window_wording(const QString& message);

}  // namespace vergence
