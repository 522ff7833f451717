// What the rows of the parameter table are written with. To add a slider, add a row and read it in its stage.
#pragma once

#include "app/params/parameters.h"

namespace vergence {

std::vector<Parameter> matching_rows();
std::vector<Parameter> external_rows();
std::vector<Parameter> stixel_rows();
std::vector<Parameter> superres_rows();

inline Domain integers(double min, double max, double step = 1) {
  return {Domain::Kind::Integer, min, max, step, min, max, {}};
}

inline Domain reals(double min, double max, double step) {
  return {Domain::Kind::Real, min, max, step, min, max, {}};
}

inline Domain on_or_off() {
  return {Domain::Kind::Switch, 0, 1, 1, 0, 1, {}};
}

inline Domain a_file() {
  return {Domain::Kind::File, 0, 0, 1, 0, 0, {}};
}

inline Domain with_slider(Domain domain, double min, double max) {
  domain.slider_min = min;
  domain.slider_max = max;
  return domain;
}

/// For a choice, "auto" must be the first.
inline Domain or_automatic(Domain domain) {
  domain.may_be_automatic = true;
  return domain;
}

inline Domain one_of(const std::vector<Choice>& choices) {
  const auto last = static_cast<double>(choices.size() - 1);
  Domain domain{Domain::Kind::Choice, 0, last, 1, 0, last, {}};
  for (const Choice& choice : choices) domain.choices.emplace_back(choice.name);
  return domain;
}

}  // namespace vergence
