#pragma once

#include "app/io/files.h"
#include "app/stixels/stixel_world.h"

namespace vergence {

/// Throws Error unless the name ends in .json or .csv.
void check_stixel_extension(const Path& path);

std::string encode_stixels(const Path& path, const StixelWorld& world);

}  // namespace vergence
