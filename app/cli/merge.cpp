#include "app/jobs/batch/merge.h"

#include "app/cli/commands.h"

namespace vergence {
namespace {

struct MergeCommand {
  std::vector<std::string> paths;
  std::string output;
  bool json = false;

  void add_to(CLI::App& command) {
    command.add_option("tables", paths, "The shards' tables, or the folders that hold them")
        ->type_name("PATH")
        ->required();
    command
        .add_option("-o,--output", output, "The whole table; by default scores.csv beside the first shard's")
        ->type_name("FILE");
  }

  void run() const {
    const MergedTable merged = merge_shard_tables({paths.begin(), paths.end()});
    const Path table =
        output.empty() ? merged.shard_tables.front().parent_path() / "scores.csv" : Path(output);
    check_outputs({table}, merged.shard_tables);
    write_file(table, merged.csv);
    if (json) {
      print_json({{"shards", merged.shard_tables.size()},
                  {"frames", merged.frames},
                  {"failed", merged.failed},
                  {"table", table.string()}});
    } else {
      std::cout << merged.frames << " frames from " << merged.shard_tables.size() << " shards, "
                << merged.failed << " failed. The table is " << in_quotes(table) << ".\n";
    }
    if (merged.failed > 0) throw CLI::RuntimeError(1);
  }
};

}  // namespace

void add_merge_command(CLI::App& program) {
  add_command<MergeCommand>(program, "merge", "Join the tables of a batch's shards into one",
                            "merge results");
}

}  // namespace vergence
