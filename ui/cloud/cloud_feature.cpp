#include "ui/window/features.h"

namespace vergence {

Actions add_cloud_view(MainWindow& /*window*/) {
  return {};
}

}  // namespace vergence
