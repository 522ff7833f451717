#include "app/training/training_data.h"

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/progress.h"

namespace vergence {
namespace {

struct TrainingDataCommand {
  std::vector<std::string> data_sets;
  std::string output;
  TrainingDataJob job{.folder = {}, .count = 1000};
  std::vector<int> size = {job.size.width, job.size.height};
  bool json = false;

  void add_to(CLI::App& command) {
    command
        .add_option("data", data_sets,
                    "Data sets with ground truth, for crops and for pictures on the rendered surfaces")
        ->type_name("FOLDER");
    command.add_option("-o,--output", output, "Where the examples go; those that are there are kept")
        ->type_name("FOLDER")
        ->required();
    command.add_option("--count", job.count, "How many examples; each takes 2.2 MB at the default size")
        ->check(CLI::Range(1, 999999))
        ->capture_default_str();
    command
        .add_option("--real", job.real_share,
                    "The share that is cut from the data sets; the rest is rendered")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    command.add_option("--size", size, "The size of each example")
        ->type_name("WxH")
        ->delimiter('x')
        ->expected(2)
        ->allow_extra_args(false)
        ->check(CLI::Range(32, 2048))
        ->default_str(fmt::format("{}x{}", size[0], size[1]));
    command.add_option("--seed", job.seed, "Another seed gives other examples, under other names")
        ->capture_default_str();
    add_device_options(command, job.device);
  }

  void read_real_pairs(const Path& data_set) {
    const Input input(open_source({data_set}), {});
    const size_t before = job.real_pairs.size();
    for (size_t index = 0; index < input.size(); ++index) {
      const Frame frame = input.frame(index);
      print_notices(frame.rig->findings);
      print_notices(frame.notices);
      if (frame.truth)
        job.real_pairs.push_back(
            {frame.pair->left.to_bgr(), frame.pair->right.to_bgr(), frame.truth->disparity});
    }
    if (job.real_pairs.size() == before)
      throw Error(fmt::format("No pair in {} has ground truth beside it.", in_quotes(data_set)));
  }

  void run() {
    job.folder = output;
    job.size = {size[0], size[1]};
    for (const std::string& data_set : data_sets) read_real_pairs(data_set);
    Progress progress;
    const int written = make_training_data(job, [&](int done) { progress.show(done, job.count); });
    if (json) {
      print_json({{"written", written},
                  {"kept", job.count - written},
                  {"real_pairs", job.real_pairs.size()},
                  {"seconds", progress.seconds()}});
    } else {
      fmt::print("\n{} examples written to {} in {:.0f} s, with {} real pairs; {} were there already.\n",
                 written, in_quotes(job.folder), progress.seconds(), job.real_pairs.size(),
                 job.count - written);
    }
  }
};

}  // namespace

void add_training_data_command(CLI::App& program) {
  add_command<TrainingDataCommand>(program, "training-data",
                                   "Render and match examples to train the refining network on",
                                   "training-data middlebury2006 --count 32000 -o examples");
}

}  // namespace vergence
