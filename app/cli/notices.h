// The command line's words for findings.
#pragma once

#include "app/core/finding.h"

namespace vergence {

/// Spells a remedy as a flag with its values.
std::string flag_of(const Remedy& remedy);

/// Prints a finding on standard error, and keeps it for printed_notices.
void print_notice(const Finding& notice);
void print_notices(const Findings& notices);
const Findings& printed_notices();

}  // namespace vergence
