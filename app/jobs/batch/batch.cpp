#include "app/jobs/batch/batch.h"

#include <fmt/format.h>
#include <set>

#include "app/evaluate/evaluation.h"
#include "app/io/truth_lookup.h"
#include "app/jobs/batch/journal.h"
#include "app/jobs/frame_loop.h"
#include "app/stixels/stixel_file.h"

namespace vergence {
namespace {

void write_batch_frame(const FrameOutcome& outcome, Holes holes, Journal& journal, BatchRow& row) {
  const OpenFrame& frame = *outcome.frame;
  const MatchResult& result = *outcome.result;
  row.range = result.parameters.range();
  row.match_ms = result.total_ms;
  const std::vector<Path> paths = journal.outputs_of(row.name);
  check_outputs(paths, input_files(*frame.pair, frame.truth));
  if (frame.truth) row.scores = evaluate(result.disparity, frame.truth, holes)->scores.headline();
  std::vector<std::string> outputs = {encode_disparity(paths[0], result.disparity)};
  if (result.stixels) outputs.push_back(encode_stixels(paths[1], *result.stixels));
  journal.finish(frame.input->source()->describe(row.index), row, outputs);
  row.status = BatchRow::Status::Done;
}

}  // namespace

std::vector<BatchRow> run_batch(Device& device, const BatchJob& job, const BatchListener& listener) {
  FrameLoop loop{open_input(job.input), {}, job.settings};
  const Source& source = *loop.input->source();
  std::ranges::for_each(source.notices, listener.notice);

  Journal journal(job);
  std::vector<BatchRow> rows;
  for (size_t index = job.shard.index; index < source.size(); index += job.shard.count) {
    const FrameInfo info = source.describe(index);
    BatchRow& row = rows.emplace_back(journal.finished_row(info).value_or(BatchRow{}));
    row.index = index;
    row.name = info.name;
    if (row.status != BatchRow::Status::Skipped) loop.indices.push_back(index);
  }
  // A table vouches for a finished run, so none may outlive a kill of this one.
  const Path table = job.folder / job.shard.table_name();
  std::error_code ignored;
  if (!loop.indices.empty()) std::filesystem::remove(table, ignored);

  Pipeline pipeline(device);
  std::set<std::string> said;
  size_t done = 0;
  const auto row_of = [&](const FrameOutcome& outcome) -> BatchRow& {
    return rows[outcome.index / job.shard.count];
  };
  loop.match = [&](const OpenFrame& frame, const Parameters& parameters) {
    return pipeline.match(frame.pair, parameters, {.stixels = !job.stixel_format.empty()});
  };
  loop.finish = [&](const FrameOutcome& outcome) {
    write_batch_frame(outcome, job.holes, journal, row_of(outcome));
  };
  loop.report = [&](const FrameOutcome& outcome) {
    BatchRow& row = row_of(outcome);
    row.error = outcome.failure;
    for (const std::string& notice :
         outcome.frame ? outcome.frame->all_notices() : std::vector<std::string>()) {
      if (said.insert(notice).second) listener.notice(notice);
    }
    if (!row.error.empty()) listener.notice(fmt::format("{}: {}", row.name, row.error));
    listener.progress(++done, loop.indices.size());
  };
  for_each_frame(loop);
  write_file(table, encode_batch_table(rows));
  return rows;
}

}  // namespace vergence
