#include <malloc.h>

#include "app/cli/commands.h"
#include "app/source/codec_logs.h"

// NOLINTNEXTLINE(bugprone-exception-escape): only a misdeclared option throws here.
int main(int argc, char** argv) {
  // Every frame's images have the sizes of the last one's, and pages that went back to the system would be
  // cleared again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
  vergence::quieten_codecs();
  CLI::App program("Stereo matching on the GPU or the CPU.", "vergence-cli");
  program.require_subcommand(1);
  vergence::add_match_command(program);
  vergence::add_eval_command(program);
  vergence::add_convert_command(program);
  vergence::add_check_command(program);
  vergence::add_calibration_command(program);
  vergence::add_calibrate_command(program);
  vergence::add_plane_command(program);
  vergence::add_record_command(program);
  vergence::add_stixels_command(program);
  vergence::add_odometry_command(program);
  vergence::add_superres_command(program);
  vergence::add_batch_command(program);
  vergence::add_merge_command(program);
  vergence::add_tune_command(program);
  vergence::add_bench_command(program);
  vergence::add_training_data_command(program);
  vergence::add_params_command(program);
  return vergence::run_command_line(program, argc, argv);
}
