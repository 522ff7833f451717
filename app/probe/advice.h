// These functions say which parameters to try for each kind of error. The best advice comes first.
#pragma once

#include "app/probe/verdict.h"

namespace vergence {

std::vector<Advice> advice_to_widen(bool downwards);
std::vector<Advice> advice_to_fill(const ProbeReading& outlier);
std::vector<Advice> advice_to_guess_more();
std::vector<Advice> advice_to_reject_more(const Parameters& parameters);
std::vector<Advice> advice_to_reject_less(const Parameters& parameters);
std::vector<Advice> advice_to_filter_less(const std::string& stage);
std::vector<Advice> advice_to_smooth_more(const Parameters& parameters);
std::vector<Advice> advice_to_smooth_less(bool is_small_step);
std::vector<Advice> advice_for_slopes();
std::vector<Advice> advice_for_cost();
std::vector<Advice> advice_for_candidates();

}  // namespace vergence
