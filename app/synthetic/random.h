#pragma once

#include <cmath>
#include <initializer_list>
#include <numbers>
#include <random>

namespace vergence {

/// Seeded draws from the distributions that scenes and cameras are made with.
class Random {
 public:
  explicit Random(std::initializer_list<uint32_t> seeds) {
    std::seed_seq sequence(seeds);
    engine_.seed(sequence);
  }

  uint32_t bits() { return static_cast<uint32_t>(engine_()); }
  float uniform(float low, float high) {
    return low + (high - low) * static_cast<float>(bits() >> 8) / (1 << 24);
  }
  /// Each doubling is as likely as the next.
  float log_uniform(float low, float high) { return std::exp(uniform(std::log(low), std::log(high))); }
  /// Within ±`most`, and mostly near 0.
  float spread(float most) { return uniform(-1, 1) * uniform(0, most); }
  /// Both ends are included.
  int integer(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<uint32_t>(high - low + 1));
  }
  bool chance(float probability) { return uniform(0, 1) < probability; }
  float sign() { return chance(0.5F) ? 1 : -1; }
  float angle() { return uniform(0, 2 * std::numbers::pi_v<float>); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace vergence
