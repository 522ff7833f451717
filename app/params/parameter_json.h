#pragma once

#include <nlohmann/json.hpp>

#include "app/params/parameter.h"

namespace vergence {

using Json = nlohmann::ordered_json;

/// A value in its natural JSON type.
inline Json json_of(const Domain& domain, double value) {
  if (domain.kind == Domain::Kind::Integer) return static_cast<int>(value);
  if (domain.kind == Domain::Kind::Switch) return value != 0;
  if (domain.kind == Domain::Kind::Choice || domain.kind == Domain::Kind::File) return domain.text_of(value);
  return value;
}

}  // namespace vergence
