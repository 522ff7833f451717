#include "ui/window/features.h"

namespace vergence {

Actions add_projects(MainWindow& /*window*/) {
  return {};
}

}  // namespace vergence
