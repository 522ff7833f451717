#include "ui/window/features.h"

namespace vergence {

Actions add_tuning(MainWindow& /*window*/) {
  return {};
}

}  // namespace vergence
