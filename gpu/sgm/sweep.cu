// The first pass of eight paths. One sweep goes down the rows and one up, and each serves three directions,
// so that it reads the costs once and writes one sum.
//
// A sweep works on slanted lines, u = x + y, with the image turned by half a turn for the upward one. A
// pixel's three predecessors then lie on the lines u, u − 1 and u − 2, so a warp that has a few neighbouring
// lines depends only on the warp before it. Blocks take their strips of lines in the order in which they
// start, so none waits for a block that is not yet running.
#include "gpu/sgm/partial_sums.cuh"

namespace vergence {
namespace {

/// A path moves by 0, 1 or 2 lines in each row.
constexpr int kShifts = 3;

/// Fewer lines keep the paths in registers, and fewer warps keep what they hand over in shared memory.
template <int K>
struct Strips {
  static constexpr int kWarpLines = K <= 8 ? 4 : 2;
  static constexpr int kWarps = K <= 16 ? 8 : 128 / K;
  static constexpr int kLines = kWarps * kWarpLines;

  int width;
  int height;

  VERGENCE_HD int count() const { return divide_up(width + height - 1, kLines); }
  /// The rows in which a strip has pixels.
  VERGENCE_HD int first_row(int strip) const { return std::max(0, strip * kLines - width + 1); }
  VERGENCE_HD int end_row(int strip) const { return std::min(height, (strip + 1) * kLines); }
  VERGENCE_HD int most_rows() const { return std::min(height, width + kLines); }
};

/// The paths that leave a warp's last two lines, as [path][lane].
template <int K>
struct Handover {
  LaneCells<K, uint8_t> paths[3][kWarpSize];
};

/// One block's Handover to the next, through memory that starts out clear. Each word is stored inverted and
/// is never 0, so it shows by itself that it has arrived, and no fence is needed. That may turn 255 into 254,
/// and either is more than a jump costs.
template <int K>
struct SweepMailbox {
  uint32_t words[3][K / 4][kWarpSize];

  __device__ void post(int lane, const LaneCells<K, uint8_t> (&paths)[3]) volatile {
#pragma unroll
    for (int i = 0; i < 3 * K / 4; ++i) words[i % 3][i / 3][lane] = std::max(~paths[i % 3].words[i / 3], 1U);
  }

  __device__ void look(int lane, LaneCells<K, uint8_t> (&seen)[3]) const volatile {
#pragma unroll
    for (int i = 0; i < 3 * K / 4; ++i) seen[i % 3].words[i / 3] = words[i % 3][i / 3][lane];
  }

  /// Turns what a look has seen into the paths, and looks again until they have arrived.
  __device__ void receive(int lane, LaneCells<K, uint8_t> (&seen)[3], LaneCells<K, uint8_t> (&paths)[3]) const
      volatile {
    for (;; look(lane, seen)) {
      uint32_t least = UINT32_MAX;
#pragma unroll
      for (int i = 0; i < 3 * K / 4; ++i) least = std::min(least, seen[i % 3].words[i / 3]);
      if (warp_min(least) != 0) break;
    }
#pragma unroll
    for (int i = 0; i < 3 * K / 4; ++i) paths[i % 3].words[i / 3] = ~seen[i % 3].words[i / 3];
  }
};

/// A warp's lines, and their paths.
template <int K>
class SweptLines {
 public:
  static constexpr int kLines = Strips<K>::kWarpLines;

  struct Row {
    LaneCells<K, uint8_t> costs[kLines];
    uint32_t edge_flags;
  };

  __device__ SweptLines(const PathJob& job, const LaneShare<K>& share, int sweep, int first_line)
      : job_(job),
        share_(share),
        sweep_(sweep),
        heading_(1 - 2 * sweep),
        corner_(sweep * (job.cost.width * job.cost.height - 1)),
        first_line_(first_line) {
    // PathPlan lists each downward direction before its opposite: to the right, to the left, then straight.
    const Direction& direction = job.directions[(2 * lane_shift_ + 2) % 6 + sweep];
    edge_bit_ = direction.edge_bit;
    edge_offset_ = direction.edge_dy * job.cost.width + direction.edge_dx;
    plain_ = PairPenalties::of(direction.penalties[0], false);
    relaxed_ = PairPenalties::of(direction.penalties[1], false);
#pragma unroll
    for (int i = 0; i < kLines * kShifts; ++i)
      paths_[i / kShifts][i % kShifts] = {share, job.cost.range.count};
  }

  __device__ Row load(int row) const {
    Row loaded;
#pragma unroll
    for (int line = 0; line < kLines; ++line)
      loaded.costs[line] = LaneCells<K, uint8_t>::load(job_.cost.data + share_.cells_of(pixel_at(line, row)));
    const int pixel = static_cast<int>(pixel_at(lane_line_, row));
    loaded.edge_flags =
        job_.left_edges.data[clamp_index(pixel + edge_offset_, job_.cost.width * job_.cost.height)];
    constexpr int kRowsAhead = 4;
    prefetch(job_.cost.data +
             share_.template part_of<kLines>(pixel_at(share_.lane % kLines, row + kRowsAhead)));
    return loaded;
  }

  /// Takes some of a row's lines, from the last to the first, so that each path is read before it is
  /// replaced. Only the first two need what the warp before has handed over from the row before.
  template <int First, int End>
  __device__ void step(int row, const Row& loaded, const LaneCells<K, uint8_t> (&handed)[3],
                       const PartialSums<K, 8>& partial) {
    const bool has_edge = (loaded.edge_flags & edge_bit_) != 0;
    const bool starts_path =
        row == 0 || !job_.left_edges.has_column(first_line_ + lane_line_ - lane_shift_ - row + 1);
    const PairPenalties of_lane = {has_edge ? relaxed_.from_lower : plain_.from_lower,
                                   has_edge ? relaxed_.from_higher : plain_.from_higher,
                                   starts_path ? 0
                                   : has_edge  ? relaxed_.jump
                                               : plain_.jump};
#pragma unroll
    for (int line = End - 1; line >= First; --line) {
      uint32_t sums[K / 2] = {};
#pragma unroll
      for (int shift = 0; shift < kShifts; ++shift) {
        WarpPath<K>& path = paths_[line][shift];
        if (line >= shift) {
          path = paths_[std::max(0, line - shift)][shift];
        } else {
          path.resume(handed[shift - 1 + line]);
        }
        path.step(loaded.costs[line], of_lane.from_lane(line * kShifts + shift));
#pragma unroll
        for (int i = 0; i < K / 2; ++i) sums[i] += path.pairs[i];
      }
      // A line outside the image must not store, but a branch here would keep the lines from overlapping.
      partial.store(sweep_, pixel_at(line, row), share_, sums,
                    job_.left_edges.has_column(first_line_ + line - row));
    }
  }

  __device__ void save_leaving(LaneCells<K, uint8_t> (&leaving)[3]) const {
    leaving[0] = paths_[kLines - 1][1].saved();
    leaving[1] = paths_[kLines - 2][2].saved();
    leaving[2] = paths_[kLines - 1][2].saved();
  }

 private:
  __device__ uint32_t pixel_at(int line, int row) const {
    const int x = clamp_index(first_line_ + line - row, job_.cost.width);
    return corner_ + heading_ * (std::min(row, job_.cost.height - 1) * job_.cost.width + x);
  }

  const PathJob& job_;
  LaneShare<K> share_;
  int sweep_;
  int heading_;
  int corner_;
  int first_line_;

  // Each lane looks after the penalties of one path.
  int lane_line_ = share_.lane / kShifts;
  int lane_shift_ = share_.lane % kShifts;
  int edge_bit_;
  int edge_offset_;
  PairPenalties plain_;
  PairPenalties relaxed_;

  WarpPath<K> paths_[kLines][kShifts];
};

/// `mailboxes` are laid out as [strip][sweep][row of the strip], and the count of started blocks is 0.
template <int K>
__global__ void __launch_bounds__(Strips<K>::kWarps* kWarpSize, 1)
    sweep_kernel(const __grid_constant__ PathJob job, const PartialSums<K, 8> partial,
                 SweepMailbox<K>* mailboxes, int* started) {
  constexpr int kWarps = Strips<K>::kWarps;
  constexpr int kWarpLines = Strips<K>::kWarpLines;
  // Rows take turns, so that one barrier for each is enough.
  __shared__ Handover<K> handovers[2][kWarps - 1];
  __shared__ int shared_ticket;
  if (threadIdx.x == 0) shared_ticket = atomicAdd(started, 1);
  __syncthreads();
  const int ticket = warp_min(shared_ticket);
  const int strip = ticket / 2;
  const int warp = warp_index();
  const LaneShare<K> share(job.cost);
  const Strips<K> strips{job.cost.width, job.cost.height};
  const auto mailbox = [&](int strips_back, int row) {
    return mailboxes + static_cast<size_t>(ticket - 2 * strips_back) * strips.most_rows() + row -
           strips.first_row(strip - strips_back);
  };

  SweptLines<K> lines(job, share, ticket % 2, strip * Strips<K>::kLines + warp * kWarpLines);
  const int first_row = strips.first_row(strip);
  auto next = lines.load(first_row);
  for (int row = first_row; row < strips.end_row(strip); ++row) {
    const auto loaded = next;
    // Where nothing is handed over, the paths start anew or lie outside the image.
    LaneCells<K, uint8_t> handed[3] = {};
    if (warp > 0 && row > first_row) {
#pragma unroll
      for (int i = 0; i < 3; ++i) handed[i] = handovers[1 - row % 2][warp - 1].paths[i][share.lane];
    }
    const bool has_mail = warp == 0 && row > 0 && row <= strips.end_row(strip - 1);
    LaneCells<K, uint8_t> seen[3] = {};
    if (has_mail) mailbox(1, row - 1)->look(share.lane, seen);
    next = lines.load(row + 1);
    const auto hand_over = [&] {
      LaneCells<K, uint8_t> leaving[3];
      lines.save_leaving(leaving);
      if (warp == kWarps - 1) return mailbox(0, row)->post(share.lane, leaving);
#pragma unroll
      for (int i = 0; i < 3; ++i) handovers[row % 2][warp].paths[i][share.lane] = leaving[i];
    };
    // Handing over early and receiving late gives the mail a whole row's time.
    lines.template step<2, kWarpLines>(row, loaded, handed, partial);
    if constexpr (kWarpLines >= 4) hand_over();
    if (has_mail) mailbox(1, row - 1)->receive(share.lane, seen, handed);
    lines.template step<0, 2>(row, loaded, handed, partial);
    if constexpr (kWarpLines < 4) hand_over();
    __syncthreads();
  }
}

}  // namespace

void sweep_on_gpu(Device& device, const PathJob& job, uint8_t* partial_sums) {
  with_lane_share(job.cost.stride, [&](auto share) {
    constexpr int kShare = decltype(share)::value;
    const Strips<kShare> strips{job.cost.width, job.cost.height};
    // The count of started blocks lies in one more at the end, which saves clearing it apart.
    const size_t count = size_t{2} * strips.count() * strips.most_rows();
    Buffer<SweepMailbox<kShare>> mailboxes(device, count + 1);
    mailboxes.clear();
    launch(device, sweep_kernel<kShare>, 2 * strips.count(), Strips<kShare>::kWarps * kWarpSize, job,
           PartialSums<kShare, 8>(job.cost, partial_sums), mailboxes.data(),
           reinterpret_cast<int*>(mailboxes.data() + count));
  });
}

}  // namespace vergence
