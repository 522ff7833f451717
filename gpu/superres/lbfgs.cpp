// The two-loop recursion runs on the vectors' products with each other,
// and not on the vectors. An iteration then reads its history only twice: to take a step, and for the new
// products.
#include "gpu/superres/lbfgs.h"

#include <deque>
#include <utility>

#include "gpu/superres/stencil.h"

namespace vergence {
namespace {

using Vector = Image<float>;

constexpr int kHistory = 5;
constexpr double kSufficientDecrease = 1e-4;
constexpr double kCurvatureCondition = 0.9;
constexpr int kMostTrials = 12;
/// A step that promises less than this share of the energy changes nothing that can be seen, and rounding
/// would make its line search use up all its trials.
constexpr double kLeastGain = 2e-6;

/// Sets `step` to a weighted sum of vectors, of which it may be one, and `to` to `from` + `step`.
struct TakeStep {
  const float* from;
  float* step;
  float* to;
  int count = 0;
  std::array<const float*, 2 * kHistory + 1> vectors{};
  std::array<float, 2 * kHistory + 1> weights{};

  void add(double weight, const Vector& vector) {
    weights.at(count) = static_cast<float>(weight);
    vectors.at(count++) = vector.data();
  }

  template <class Run>
  VERGENCE_HD RunSums<0> operator()(const Run& run) const {
    float sums[Run::kLength];
    float starts[Run::kLength];
    for (int i = 0; i < Run::kLength; ++i) starts[i] = run(from, i);
    for (int i = 0; i < Run::kLength; ++i) sums[i] = weights[0] * run(vectors[0], i);
    // The history's vectors come in pairs, and a GPU waits for both at once.
    for (int k = 1; k < count; k += 2) {
      VERGENCE_VECTORISE
      for (int i = 0; i < Run::kLength; ++i)
        sums[i] += weights[k] * run(vectors[k], i) + weights[k + 1] * run(vectors[k + 1], i);
    }
    for (int i = 0; i < Run::kLength; ++i) run(step, i) = sums[i];
    for (int i = 0; i < Run::kLength; ++i) run(to, i) = starts[i] + sums[i];
    return {};
  }
};

template <int Length>
VERGENCE_HD float dot_of(const float (&x)[Length], const float (&y)[Length]) {
  float products[Length];
  for (int i = 0; i < Length; ++i) products[i] = x[i] * y[i];
  return sum_of(products);
}

template <class Run>
VERGENCE_HD void load_run(const Run& run, const float* vector, float (&values)[Run::kLength]) {
  for (int i = 0; i < Run::kLength; ++i) values[i] = run(vector, i);
}

struct SquareLength {
  const float* vector;

  template <class Run>
  VERGENCE_HD RunSums<1> operator()(const Run& run) const {
    float values[Run::kLength];
    load_run(run, vector, values);
    return RunSums<1>{dot_of(values, values)};
  }
};

/// Writes the change of the gradient over a step, and takes all the products that are new.
struct MeasureStep {
  /// Of the new gradient g, the step s and the change y. Two for each older step follow: g·s and g·y.
  enum Product : uint8_t { kGG, kGS, kGY, kSY, kYY, kFirstOlder };

  const float* old_gradient;
  const float* gradient;
  const float* step;
  float* change;
  int older_count = 0;
  std::array<const float*, kHistory - 1> older_steps{};
  std::array<const float*, kHistory - 1> older_changes{};

  template <class Run>
  VERGENCE_HD auto operator()(const Run& run) const -> RunSums<kFirstOlder + 2 * (kHistory - 1)> {
    float g[Run::kLength];
    float s[Run::kLength];
    float y[Run::kLength];
    load_run(run, gradient, g);
    load_run(run, step, s);
    for (int i = 0; i < Run::kLength; ++i) y[i] = g[i] - run(old_gradient, i);
    RunSums<kFirstOlder + 2 * (kHistory - 1)> sums{dot_of(g, g), dot_of(g, s), dot_of(g, y), dot_of(s, y),
                                                   dot_of(y, y)};
    for (int i = 0; i < Run::kLength; ++i) run(change, i) = y[i];
    VERGENCE_UNROLL
    for (int k = 0; k < kHistory - 1; ++k) {
      if (k >= older_count) break;
      load_run(run, older_steps[k], s);
      load_run(run, older_changes[k], y);
      sums[kFirstOlder + 2 * k] = dot_of(g, s);
      sums[kFirstOlder + 2 * k + 1] = dot_of(g, y);
    }
    return sums;
  }
};

class Lbfgs {
 public:
  Lbfgs(Device& device, const Objective& slope_at, Vector start)
      : device_(device),
        slope_at_(slope_at),
        point_(std::move(start)),
        slope_(slope_at(point_)),
        squared_gradient_(sums_of(SquareLength{slope_.gradient.data()}).front()) {}

  Vector& point() { return point_; }
  double energy() const { return slope_.energy; }

  /// Doubles and halves the step until it meets the Wolfe conditions.
  bool iterate() {
    Vector step = blank();
    Vector point = blank();
    TakeStep take{point_.data(), step.data(), point.data()};
    const double descent = find_direction(take);
    if (!(descent < -kLeastGain * slope_.energy)) return false;
    for_each_run(device_, {point_, 0, 0}, take);
    if (history_.size() == kHistory) history_.pop_front();

    double too_short = 0;
    double too_long = 0;
    double length = 1;
    for (int attempt = 1; attempt <= kMostTrials; ++attempt) {
      device_.throw_if_cancelled();
      Slope slope = slope_at_(point);
      if (slope.energy < slope_.energy + kSufficientDecrease * length * descent) {
        Vector change = blank();
        const std::vector<double> products = measure(step, slope.gradient, change);
        if (attempt == kMostTrials ||
            !(products[MeasureStep::kGS] < kCurvatureCondition * length * descent)) {
          remember(std::move(step), std::move(change), products);
          point_ = std::move(point);
          slope_ = std::move(slope);
          return true;
        }
        too_short = length;
      } else {
        too_long = length;
      }
      const double next = too_long > 0 ? (too_short + too_long) / 2 : 2 * length;
      take.count = 0;
      take.add(next / length, step);
      for_each_run(device_, {point_, 0, 0}, take);
      length = next;
    }
    return false;
  }

 private:
  /// The products of a step and of its change with some other vector.
  struct Products {
    double step;
    double change;
  };

  struct PastStep {
    Vector step;
    Vector change;  ///< Of the gradient.
    Products with_gradient;
    std::vector<Products> with_changes;  ///< Its own, and then each later one.

    double curvature() const { return with_changes.front().step; }
  };

  Vector blank() const { return {device_, point_.width(), point_.height(), point_.channels()}; }

  template <class Step>
  std::vector<double> sums_of(const Step& step) const {
    return add_up(device_, {for_each_run(device_, {point_, 0, 0}, step).view()});
  }

  /// The two-loop recursion, which gives `take` its terms. Returns the energy's derivative along their sum.
  double find_direction(TakeStep& take) const {
    const size_t count = history_.size();
    const auto products = [&](size_t earlier, size_t later) {
      return history_[earlier].with_changes[later - earlier];
    };
    std::vector<double> shares(count);
    for (size_t k = count; k-- > 0;) {
      double product = -history_[k].with_gradient.step;
      for (size_t j = k + 1; j < count; ++j) product -= shares[j] * products(k, j).step;
      shares[k] = product / history_[k].curvature();
    }
    take.add(-inverse_curvature_, slope_.gradient);
    double descent = -inverse_curvature_ * squared_gradient_;
    std::vector<double> step_weights(count);
    for (size_t k = 0; k < count; ++k) {
      const PastStep& past = history_[k];
      double product = -past.with_gradient.change;
      for (size_t j = 0; j < count; ++j)
        product -= shares[j] * products(std::min(j, k), std::max(j, k)).change;
      product *= inverse_curvature_;
      for (size_t j = 0; j < k; ++j) product += step_weights[j] * products(j, k).step;
      step_weights[k] = shares[k] - product / past.curvature();
      const double change_weight = -inverse_curvature_ * shares[k];
      take.add(step_weights[k], past.step);
      take.add(change_weight, past.change);
      descent += step_weights[k] * past.with_gradient.step + change_weight * past.with_gradient.change;
    }
    return descent;
  }

  std::vector<double> measure(const Vector& step, const Vector& gradient, Vector& change) const {
    MeasureStep measure{slope_.gradient.data(), gradient.data(), step.data(), change.data()};
    for (const PastStep& past : history_) {
      measure.older_steps.at(measure.older_count) = past.step.data();
      measure.older_changes.at(measure.older_count++) = past.change.data();
    }
    return sums_of(measure);
  }

  void remember(Vector step, Vector change, const std::vector<double>& products) {
    const bool is_convex = products[MeasureStep::kSY] > 0;
    size_t next = MeasureStep::kFirstOlder;
    for (PastStep& past : history_) {
      const Products before = std::exchange(past.with_gradient, {products[next], products[next + 1]});
      next += 2;
      if (is_convex)
        past.with_changes.push_back(
            {past.with_gradient.step - before.step, past.with_gradient.change - before.change});
    }
    squared_gradient_ = products[MeasureStep::kGG];
    if (!is_convex) return;
    history_.push_back({std::move(step),
                        std::move(change),
                        {products[MeasureStep::kGS], products[MeasureStep::kGY]},
                        {{products[MeasureStep::kSY], products[MeasureStep::kYY]}}});
    inverse_curvature_ = products[MeasureStep::kSY] / products[MeasureStep::kYY];
  }

  Device& device_;
  const Objective& slope_at_;
  Vector point_;
  Slope slope_;
  double squared_gradient_;
  std::deque<PastStep> history_;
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
