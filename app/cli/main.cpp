#include "app/cli/commands.h"

int main(int argc,
         char** argv) {  // NOLINT(bugprone-exception-escape): only a misdeclared option throws here.
  CLI::App program("Stereo matching on the GPU or the CPU.", "vergence-cli");
  program.require_subcommand(1);
  vergence::add_match_command(program);
  vergence::add_bench_command(program);
  vergence::add_params_command(program);
  return vergence::run_command_line(program, argc, argv).value_or(0);
}
