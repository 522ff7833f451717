#include "app/jobs/batch/batch.h"

#include <deque>

#include "app/core/failure.h"
#include "app/evaluate/evaluation.h"
#include "app/input/read_ahead.h"
#include "app/io/truth_lookup.h"
#include "app/jobs/batch/journal.h"
#include "app/pipeline/pipeline.h"
#include "app/stixels/stixel_file.h"

namespace vergence {
namespace {

class BatchRunner {
 public:
  BatchRunner(const SharedInput& input, Device& device, const BatchJob& job)
      : source_(*input->source()),
        job_(job),
        depth_(std::max(2, device.threads())),
        journal_(job),
        reader_(input, static_cast<int>(depth_)),
        pipeline_(device) {
    for (size_t index = job.shard.index; index < input->size(); index += job.shard.count) {
      const FrameInfo info = source_.describe(index);
      BatchRow& row = rows_.emplace_back(journal_.finished_row(info).value_or(BatchRow{}));
      row.index = index;
      row.name = info.name;
      if (row.status != BatchRow::Status::Skipped) to_do_.push_back(index);
    }
    // A table vouches for a finished run, so none may outlive a kill of this one.
    std::error_code ignored;
    if (!to_do_.empty()) std::filesystem::remove(job.folder / job.shard.table_name(), ignored);
  }

  std::vector<BatchRow> run(const std::function<void(const BatchRow&, size_t)>& on_row) {
    std::deque<std::future<void>> writing;
    size_t reported = 0;
    const auto report_oldest = [&] {
      if (writing.front().valid()) writing.front().get();
      writing.pop_front();
      on_row(rows_[reported++], rows_.size());
    };
    for (BatchRow& row : rows_) {
      writing.emplace_back();
      if (row.status != BatchRow::Status::Skipped)
        attempt(row, [&] { writing.back() = match_and_start_writing(row); });
      if (writing.size() > depth_) report_oldest();
    }
    while (!writing.empty()) report_oldest();
    return rows_;
  }

 private:
  struct Prepared {
    Frame frame;
    Parameters parameters;
  };

  static void attempt(BatchRow& row, const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& failure) {
      row.error = failure_text(failure);
    }
  }

  /// Finding a frame's range can take longer than matching it, so that too happens ahead.
  void prepare_next() {
    const size_t index = to_do_.front();
    to_do_.pop_front();
    const auto ahead = static_cast<ptrdiff_t>(std::min(depth_, to_do_.size()));
    std::packaged_task<Frame()> read([&] {
      return reader_.get(index, {to_do_.begin(), to_do_.begin() + ahead});
    });
    read();
    prepared_.push_back(std::async(std::launch::async, [this, frame = read.get_future().share()] {
      return Prepared{frame.get(), job_.parameters_for(frame.get())};
    }));
  }

  std::future<void> match_and_start_writing(BatchRow& row) {
    while (!to_do_.empty() && prepared_.size() < depth_) prepare_next();
    std::future<Prepared> next = std::move(prepared_.front());
    prepared_.pop_front();
    const Prepared prepared = next.get();
    const Frame& frame = prepared.frame;
    const SharedResult result =
        pipeline_.match(frame.pair, prepared.parameters, {.stixels = !job_.stixel_format.empty()});
    row.range = result->parameters.range();
    row.match_ms = result->total_ms;
    return std::async(std::launch::async,
                      [this, &row, frame, result] { attempt(row, [&] { write(row, frame, *result); }); });
  }

  void write(BatchRow& row, const Frame& frame, const MatchResult& result) {
    const std::vector<Path> paths = journal_.outputs_of(row.name);
    check_outputs(paths, input_files(*frame.pair, frame.truth));
    if (frame.truth) row.scores = evaluate(result.disparity, frame.truth, job_.holes)->scores.headline();
    std::vector<std::string> outputs = {encode_disparity(paths[0], result.disparity)};
    if (result.stixels) outputs.push_back(encode_stixels(paths[1], *result.stixels));
    journal_.finish(source_.describe(row.index), row, outputs);
    row.status = BatchRow::Status::Done;
  }

  const Source& source_;
  const BatchJob& job_;
  size_t depth_;  ///< How many frames may be in decoding, in preparation and in writing, each.
  Journal journal_;
  ReadAhead reader_;
  Pipeline pipeline_;
  std::vector<BatchRow> rows_;
  std::deque<size_t> to_do_;
  std::deque<std::future<Prepared>> prepared_;
};

}  // namespace

std::vector<BatchRow> run_batch(const SharedInput& input, Device& device, const BatchJob& job,
                                const std::function<void(const BatchRow&, size_t)>& on_row) {
  return BatchRunner(input, device, job).run(on_row);
}

}  // namespace vergence
