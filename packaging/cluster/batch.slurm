#!/usr/bin/env bash
# One shard of a batch for each task of a job array:
#   sbatch --array=0-7 batch.slurm 8 INPUT -o FOLDER [more options of vergence-cli batch]
# The number of shards is an argument, so that --array=2,5 runs just those two of the same split again.
#SBATCH --job-name=vergence
#SBATCH --output=vergence-%A_%a.log
#SBATCH --requeue
set -euo pipefail

shards=${1:?give the number of shards, and then the arguments of vergence-cli batch}
exec vergence-cli batch --shard "${SLURM_ARRAY_TASK_ID:?submit this with --array}/$shards" \
  --threads "$SLURM_CPUS_ON_NODE" "${@:2}"
