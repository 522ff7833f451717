#include "ui/window/features.h"

namespace vergence {

Actions add_comparing(MainWindow& /*window*/) {
  return {};
}

}  // namespace vergence
