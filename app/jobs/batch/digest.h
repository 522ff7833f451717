#pragma once

#include <string>

namespace vergence {

/// The MD5 sum in hexadecimal. Unlike std::hash, it is the same in every build, so it may be written to disk.
std::string digest_of(std::string_view bytes);

}  // namespace vergence
