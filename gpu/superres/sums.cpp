#include "gpu/superres/sums.h"

#include <array>

#include "gpu/runtime/for_each_team.h"
#include "gpu/runtime/mailbox.h"

namespace vergence {
namespace {

struct AddUpRows {
  using Members = Team<512>;
  std::array<const double*, kMostSums> rows{};
  std::array<int, kMostSums> lengths{};
  double* totals = nullptr;

  VERGENCE_HD void operator()(int row, int /*y*/) const {
    double sum = 0;
    VERGENCE_UNROLL_BY_8
    for (int i = Members::rank(); i < lengths[row]; i += Members::kSize) sum += rows[row][i];
    sum = Members::reduce(sum);
    if (Members::rank() == 0) totals[row] = sum;
  }
};

}  // namespace

std::vector<double> add_up(Device& device, std::initializer_list<ImageView<const double>> sums) {
  AddUpRows step;
  int count = 0;
  for (const ImageView<const double>& parts : sums) {
    for (int row = 0; row < parts.height; ++row, ++count) {
      step.rows.at(count) = parts.row(row);
      step.lengths.at(count) = parts.width;
    }
  }
  Mailbox<double> totals(device, count);
  step.totals = totals.data();
  for_each_team(device, count, 1, step);
  return totals.collect();
}

}  // namespace vergence
