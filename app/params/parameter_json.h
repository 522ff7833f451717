#pragma once

#include <nlohmann/json.hpp>

#include "app/core/corrections.h"
#include "app/params/parameter.h"

namespace vergence {

using Json = nlohmann::ordered_json;

/// A value in its natural JSON type.
inline Json json_of(const Domain& domain, double value) {
  if (domain.is_automatic(value)) return domain.text_of(value);
  if (domain.kind == Domain::Kind::Integer) return static_cast<int>(value);
  if (domain.kind == Domain::Kind::Switch) return value != 0;
  if (domain.kind == Domain::Kind::Choice || domain.kind == Domain::Kind::File) return domain.text_of(value);
  return value;
}

/// Parameter files and projects hold the corrections in this form.
inline Json json_of(const Corrections& corrections) {
  return {{"swap", corrections.swap},
          {"rectify", name_of(corrections.rectify)},
          {"shift", corrections.shift},
          {"check", corrections.check},
          {"order_is_given", corrections.order_is_given},
          {"shift_is_given", corrections.shift_is_given},
          {"vertical", corrections.vertical},
          {"bayer", name_of(corrections.bayer)}};
}

}  // namespace vergence
