#include "app/jobs/batch/folder_claim.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <fstream>

#include "app/camera/calibration.h"
#include "app/core/numbers.h"
#include "app/core/version.h"
#include "app/jobs/batch/digest.h"
#include "app/params/parameter_file.h"
#include "app/params/parameter_json.h"

namespace vergence {
namespace {

std::string short_hash(const std::string& bytes) {
  // The letter keeps a spreadsheet from reading it as a number.
  return "r" + digest_of(bytes).substr(0, 12);
}

/// Everything that decides the results, apart from the frames' own files.
Json record_of_batch(const BatchJob& job) {
  const InputOptions& options = job.input.options;
  const Settings& settings = job.settings;
  constexpr std::array kPolicyNames = {"fixed", "default", "auto"};
  Json record = {
      {"version", program_version()},
      {"hash", "md5"},  // Records without this key are of runs whose ids and stamps cannot be compared.
      {"input", Json::array()},
      {"layout", job.input.source.layout},
      {"range", kPolicyNames.at(static_cast<size_t>(settings.range_policy))},
      {"holes", name_of(job.holes)},
      {"cloud", {job.cloud.is_clean, number_text(job.cloud.nearest_m), number_text(job.cloud.farthest_m)}},
      {"parameters",
       Json::parse(encode_parameters(settings.parameters, options.corrections, options.camera))},
      {"contents", Json::array()}};
  for (const Path& path : job.input.paths)
    record["input"].push_back(with_links_followed(absolute_path(path)).string());
  std::vector<Path> files = settings.parameters.files();
  for (const Path& path : options.camera.calibration) {
    files.push_back(path);
    std::ranges::copy(calibrations_under(path), std::back_inserter(files));
  }
  for (const Path& file : files) {
    if (std::filesystem::is_regular_file(file)) record["contents"].push_back(short_hash(read_file(file)));
  }
  // Names that are not UTF-8 must compare as they will be read back.
  return Json::parse(record.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Path made_hidden_folder(const Path& folder) {
  make_folder(folder);
  make_folder(folder / ".vergence");
  return folder / ".vergence";
}

}  // namespace

FileLock::FileLock(const Path& file) : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_to_write(file, std::error_code(errno, std::generic_category()));
}

FileLock::~FileLock() {
  close(descriptor_);
}

bool FileLock::take(int operation) const {
  return flock(descriptor_, operation) == 0 || errno != EWOULDBLOCK;
}

FolderClaim::FolderClaim(const BatchJob& job, const std::vector<Path>& maps)
    : run_lock_(made_hidden_folder(job.folder) / "run.lock"),
      shard_lock_(job.folder / ".vergence" / fmt::format("batch{}.lock", job.shard.suffix())) {
  const Json record = record_of_batch(job);
  run_id_ = short_hash(record.dump());

  // Shards that start together take turns, so that each finds the record whole.
  const FileLock turn(job.folder / ".vergence/start.lock");
  turn.take(LOCK_EX);
  const Path record_file = job.folder / ".vergence/run.json";
  Json found = Json::parse(std::ifstream(record_file), nullptr, /*allow_exceptions=*/false);
  if (found.is_discarded()) found = nullptr;  // A discarded value is neither equal nor unequal to another.
  if (!shard_lock_.take(LOCK_EX | LOCK_NB) || (found != record && !run_lock_.take(LOCK_EX | LOCK_NB)))
    fail_to_write(job.folder, "another batch is writing there; wait for it, or choose another folder");

  const bool has_record = found.contains("input");
  const bool replaces_other_input = has_record && found["input"] != record["input"];
  const auto present =
      has_record ? maps.end()
                 : std::ranges::find_if(maps, [](const Path& map) { return std::filesystem::exists(map); });
  if (!job.overwrite && (replaces_other_input || present != maps.end())) {
    fail_to_write(
        job.folder,
        fmt::format("it holds {}, so choose another folder",
                    has_record ? "the results of " + found["input"].dump()
                               : "maps of an unknown input, such as " + in_quotes(present->filename())),
        {{"overwrite", {}, "to replace them"}});
  }
  if (found != record) write_file(record_file, record.dump(2) + "\n");
  run_lock_.take(LOCK_SH);
}

}  // namespace vergence
