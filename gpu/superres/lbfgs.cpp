#include "gpu/superres/lbfgs.h"

#include <deque>
#include <optional>

#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

using Vector = Image<float>;

constexpr size_t kHistory = 5;
constexpr double kSufficientDecrease = 1e-4;
constexpr double kCurvatureCondition = 0.9;
constexpr int kMostTrials = 12;

/// result = a·x + b·y; the sum is result · other. `result` may be any of the three.
struct Combine {
  float a;
  const float* x;
  float b;
  const float* y;
  float* result;
  const float* other;

  template <class Run>
  VERGENCE_HD float operator()(const Run& run) const {
    float values[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) values[i] = a * run(x, i) + b * run(y, i);
    for (int i = 0; i < Run::kLength; ++i) run(result, i) = values[i];
    for (int i = 0; i < Run::kLength; ++i) values[i] *= run(other, i);
    return sum_of(values);
  }
};

struct Dot {
  const float* x;
  const float* y;

  template <class Run>
  VERGENCE_HD float operator()(const Run& run) const {
    float products[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) products[i] = run(x, i) * run(y, i);
    return sum_of(products);
  }
};

class Lbfgs {
 public:
  Lbfgs(Device& device, const Objective& slope_at, Vector start)
      : device_(device), slope_at_(slope_at), point_(std::move(start)), slope_(slope_at(point_)) {}

  Vector& point() { return point_; }
  double energy() const { return slope_.energy; }

  bool iterate() {
    Vector direction = blank();
    const double descent = find_direction(direction);
    if (!(descent < 0)) return false;
    if (history_.size() == kHistory) history_.pop_front();
    std::optional<Trial> trial = search_line(direction, descent);
    if (!trial) return false;

    // The old point and gradient turn into the differences that the history keeps.
    Vector& gradient = slope_.gradient;
    const double squared_change = combine(gradient, 1, trial->slope.gradient, -1, gradient, gradient);
    const double curvature = combine(point_, 1, trial->point, -1, point_, gradient);
    if (curvature > 0) {
      history_.push_back({std::move(point_), std::move(gradient), curvature});
      inverse_curvature_ = curvature / squared_change;
    }
    point_ = std::move(trial->point);
    slope_ = std::move(trial->slope);
    return true;
  }

 private:
  struct Change {
    Vector step;
    Vector gradient;
    double curvature;  ///< step · gradient.
  };

  struct Trial {
    Vector point;
    Slope slope;
  };

  Vector blank() const { return {device_, point_.width(), point_.height(), point_.channels()}; }

  double dot(const Vector& x, const Vector& y) const {
    return sum_over_runs(device_, {x, 0, 0}, Dot{x.data(), y.data()});
  }

  /// Sets `result` to a·x + b·y, and returns its product with `other` from the same pass.
  double combine(Vector& result, double a, const Vector& x, double b, const Vector& y,
                 const Vector& other) const {
    return sum_over_runs(device_, {x, 0, 0},
                         Combine{static_cast<float>(a), x.data(), static_cast<float>(b), y.data(),
                                 result.data(), other.data()});
  }

  /// The two-loop recursion. Returns the energy's derivative along the direction.
  double find_direction(Vector& direction) const {
    const Vector& gradient = slope_.gradient;
    if (history_.empty()) return combine(direction, -inverse_curvature_, gradient, 0, gradient, gradient);
    std::vector<double> shares(history_.size());
    double product = combine(direction, -1, gradient, 0, gradient, history_.back().step);
    for (size_t k = history_.size(); k-- > 0;) {
      shares[k] = product / history_[k].curvature;
      const double gain = k == 0 ? inverse_curvature_ : 1;
      product = combine(direction, gain, direction, -gain * shares[k], history_[k].gradient,
                        k == 0 ? history_[0].gradient : history_[k - 1].step);
    }
    for (size_t k = 0; k < history_.size(); ++k) {
      product = combine(direction, 1, direction, shares[k] - product / history_[k].curvature,
                        history_[k].step, k + 1 < history_.size() ? history_[k + 1].gradient : gradient);
    }
    return product;
  }

  /// Doubles and halves the step until it meets the Wolfe conditions.
  std::optional<Trial> search_line(const Vector& direction, double descent) const {
    double too_short = 0;
    double too_long = 0;
    double length = 1;
    for (int attempt = 1; attempt <= kMostTrials; ++attempt) {
      device_.throw_if_cancelled();
      Vector point = blank();
      combine(point, 1, point_, length, direction, point);
      Slope slope = slope_at_(point);
      if (!(slope.energy < slope_.energy + kSufficientDecrease * length * descent)) {
        too_long = length;
      } else if (attempt < kMostTrials && dot(slope.gradient, direction) < kCurvatureCondition * descent) {
        too_short = length;
      } else {
        return Trial{std::move(point), std::move(slope)};
      }
      length = too_long > 0 ? (too_short + too_long) / 2 : 2 * length;
    }
    return std::nullopt;
  }

  Device& device_;
  const Objective& slope_at_;
  Vector point_;
  Slope slope_;
  std::deque<Change> history_;
  double inverse_curvature_ = 0.5;  // That of the data term where every sample is trusted.
};

}  // namespace

Image<float> minimise_lbfgs(Device& device, const Objective& slope_at, Image<float> start, int iterations,
                            const EstimateObserver& observe) {
  Lbfgs search(device, slope_at, std::move(start));
  observe(search.point(), search.energy());
  for (int iteration = 0; iteration < iterations && search.iterate(); ++iteration)
    observe(search.point(), search.energy());
  return std::move(search.point());
}

}  // namespace vergence
