#include "ui/window/features.h"

namespace vergence {

Actions add_probing(MainWindow& /*window*/) {
  return {};
}

}  // namespace vergence
