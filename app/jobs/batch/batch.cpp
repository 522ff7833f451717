#include "app/jobs/batch/batch.h"

#include <fmt/format.h>
#include <set>

#include "app/evaluate/evaluation.h"
#include "app/jobs/batch/folder_claim.h"
#include "app/jobs/batch/journal.h"
#include "app/jobs/frame_loop.h"
#include "app/jobs/safeguards.h"
#include "app/source/listing.h"
#include "app/stixels/stixel_file.h"

namespace vergence {
namespace {

void write_batch_frame(const FrameOutcome& outcome, const BatchJob& job, Journal& journal, BatchRow& row) {
  const OpenFrame& frame = *outcome.frame;
  const MatchResult& result = *outcome.result;
  row.range = result.parameters.range();
  row.match_ms = result.total_ms;
  row.shift = frame.pair->corrections.shift;
  const std::vector<Path> paths = job.outputs_of(row.name);
  if (frame.truth) row.scores = evaluate(result.disparity, frame.truth, job.holes)->scores.headline();
  std::vector<std::string> outputs = {encode_disparity(paths[0], result.disparity)};
  if (result.stixels) outputs.push_back(encode_stixels(paths[1], *result.stixels));
  journal.finish(frame.input->source()->describe(row.index), row, outputs);
  row.status = BatchRow::Status::Done;
}

}  // namespace

std::vector<Path> BatchJob::outputs_of(const std::string& name) const {
  std::vector<Path> paths = {folder / (name + "." + format)};
  if (!stixel_format.empty()) paths.push_back(folder / (name + ".stixels." + stixel_format));
  return paths;
}

std::vector<BatchRow> run_batch(Device& device, const BatchJob& job, const BatchListener& listener) {
  FrameLoop loop{open_input(job.input), {}, job.settings};
  const Source& source = *loop.input->source();
  std::ranges::for_each(source.notices, listener.notice);

  refuse_faulty_sequence(*loop.input, job.settings);

  const Path table = job.folder / job.shard.table_name();
  std::vector<Path> maps;
  for (size_t index = 0; index < source.size(); ++index)
    std::ranges::copy(job.outputs_of(source.describe(index).name), std::back_inserter(maps));
  const std::vector<Path> inputs = files_in_use(*loop.input, job.settings);
  if (is_existing_folder(job.folder)) {
    check_outputs(maps, inputs);
    check_outputs({table}, inputs);
  }
  const FolderClaim claim(job, maps);
  Journal journal(job, claim.run_id());
  if (claim.replaces_other_input()) journal.remove_earlier_results(inputs);
  std::vector<BatchRow> rows;
  for (size_t index = job.shard.index; index < source.size(); index += job.shard.count) {
    const FrameInfo info = source.describe(index);
    BatchRow& row = rows.emplace_back(journal.finished_row(info).value_or(BatchRow{}));
    row.index = index;
    row.name = info.name;
    row.run = claim.run_id();
    if (row.status != BatchRow::Status::Skipped) loop.indices.push_back(index);
  }
  // A table vouches for a finished run, so none may outlive a kill of this one.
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
    write_batch_frame(outcome, job, journal, row_of(outcome));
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
