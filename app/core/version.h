#pragma once

namespace vergence {

/// The version of Vergence, such as "0.1.0".
const char* program_version();

}  // namespace vergence
