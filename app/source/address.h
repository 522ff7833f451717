// The address of a camera may hold a password in its user's part, its path or its query.
#pragma once

#include <string>

namespace vergence {

/// The address as it can be shown and stored. Of its fields, only those that choose a channel are left.
std::string public_address(const std::string& address);

/// The public address, with a short tag if it leaves out fields that may tell two cameras apart.
std::string camera_name(const std::string& address);

}  // namespace vergence
