#include "app/core/version.h"

namespace vergence {

const char* program_version() {
  return VERGENCE_VERSION;
}

}  // namespace vergence
