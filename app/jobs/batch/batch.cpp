#include "app/jobs/batch/batch.h"

#include <fmt/format.h>

#include "app/evaluate/evaluation.h"
#include "app/jobs/batch/folder_claim.h"
#include "app/jobs/batch/journal.h"
#include "app/jobs/frame_loop.h"
#include "app/jobs/safeguards.h"
#include "app/sequence/sequence_pipeline.h"
#include "app/source/listing.h"

namespace vergence {
namespace {

void write_batch_frame(const FrameOutcome& outcome, const BatchJob& job, Journal& journal, BatchRow& row) {
  const OpenFrame& frame = *outcome.frame;
  const MatchResult& result = *outcome.result;
  row.range = result.range;
  row.match_ms = result.total_ms;
  row.flicker = result.sequence.flicker;
  row.shift = frame.pair->corrections.shift;
  const SharedEvaluation evaluation =
      frame.truth ? evaluate(result.disparity, frame.truth, job.holes) : nullptr;
  if (evaluation) row.scores = evaluation->scores;
  EncodedExports encoded = encode_exports(job.outputs_of(row.name),
                                          {.result = result, .evaluation = evaluation, .cloud = job.cloud});
  journal.finish(row, encoded.bytes);
  row.notices = std::move(encoded.notices);
  add_new(row.notices, result.notices);
  if (result.stixels) add_new(row.notices, result.stixels->notices);
  row.status = BatchRow::Status::Done;
}

}  // namespace

Export further_export(const std::string& word) {
  const std::string name = Path(word).stem();
  std::vector<const ExportKind*> further = export_kinds();
  std::erase(further, &exports::kDisparity);
  const ExportKind& kind = export_kind_named(name, further);
  Export file{&kind, name == word ? name + kind.formats.front().extension : word};
  check_export_extension(file);
  return file;
}

std::vector<size_t> Shard::frames_among(size_t total, bool as_run) const {
  std::vector<size_t> frames;
  const size_t end = as_run ? (index + 1) * total / count : total;
  for (size_t frame = as_run ? index * total / count : index; frame < end; frame += as_run ? 1 : count)
    frames.push_back(frame);
  return frames;
}

Extras BatchJob::extras(const Source& source) const {
  Extras wanted = extras_for(also);
  wanted.flicker = scores_flicker && source.is_sequence;
  return wanted;
}

std::vector<Export> BatchJob::outputs_of(const std::string& name) const {
  std::vector<Export> files = {{&exports::kDisparity, folder / (name + "." + format)}};
  for (const auto& [kind, ending] : also) {
    const Path path = folder / (name + "." + ending.string());
    if (std::ranges::count(files, path, &Export::path) == 0) files.push_back({kind, path});
  }
  return files;
}

std::vector<BatchRow> run_batch(Device& device, const BatchJob& job, const BatchListener& listener) {
  FrameLoop loop{open_input(job.input), {}, job.settings};
  const Source& source = *loop.input->source();
  listener.opened(source);
  std::ranges::for_each(source.notices, listener.notice);

  refuse_faulty_sequence(*loop.input, job.settings);

  const Path table = job.folder / job.shard.table_name();
  std::vector<Path> maps;
  for (size_t index = 0; index < source.size(); ++index)
    std::ranges::transform(job.outputs_of(source.describe(index).name), std::back_inserter(maps),
                           &Export::path);
  const std::vector<Path> inputs = files_in_use(*loop.input, job.settings);
  if (is_existing_folder(job.folder)) {
    check_outputs(maps, inputs);
    check_outputs({table}, inputs);
  }
  const FolderClaim claim(job, maps);
  Journal journal(job, claim.run_id(), source, inputs);
  if (journal.removed() > 0) {
    listener.notice(
        {"stale_results_removed",
         fmt::format(
             "Files that an earlier batch made from other settings or pictures were removed: {} in all.",
             journal.removed())});
  }
  std::vector<BatchRow> rows;
  // Where the files depend on earlier frames, neighbours share that work.
  const bool needs_runs =
      source.is_sequence && earlier_frames_needed(job.settings.parameters, extras_for(job.also)) > 0;
  for (const size_t index : job.shard.frames_among(source.size(), needs_runs)) {
    const FrameInfo info = source.describe(index);
    BatchRow& row = rows.emplace_back(journal.finished_row(index).value_or(BatchRow{}));
    row.index = index;
    row.name = info.name;
    row.run = claim.run_id();
    if (row.status != BatchRow::Status::Skipped) loop.indices.push_back(index);
  }
  if (!loop.indices.empty()) journal.remove_overlapping_tables();

  SequencePipeline pipeline(device);
  FramesInFlight in_flight(device.options());
  loop.in_flight = &in_flight;
  loop.extras = job.extras(source);
  const FindingListener say_once = without_repeats(listener.notice);
  size_t done = 0;
  const auto row_of = [&](const FrameOutcome& outcome) -> BatchRow& {
    return *std::ranges::lower_bound(rows, outcome.index, {}, &BatchRow::index);
  };
  loop.match = [&](const OpenFrame& frame, const Parameters& parameters) {
    check_export_needs(job.outputs_of(frame.name), *frame.pair, frame.truth != nullptr);
    return pipeline.match(loop.input, frame, {parameters, job.settings.range_policy, loop.extras});
  };
  loop.finish = [&](const FrameOutcome& outcome) {
    write_batch_frame(outcome, job, journal, row_of(outcome));
  };
  loop.report = [&](const FrameOutcome& outcome) {
    BatchRow& row = row_of(outcome);
    row.error = outcome.failure;
    if (outcome.frame) std::ranges::copy(outcome.frame->all_notices(), std::back_inserter(row.notices));
    std::ranges::for_each(std::exchange(row.notices, {}), say_once);
    if (!row.error.empty()) listener.notice(outcome.skipped(row.name + ": "));
    listener.progress(++done, loop.indices.size());
  };
  for_each_frame(loop);
  write_file(table, encode_batch_table(rows));
  return rows;
}

}  // namespace vergence
