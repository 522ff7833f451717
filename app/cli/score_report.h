// What match and eval share about scoring.
#pragma once

#include "app/cli/commands.h"
#include "app/evaluate/evaluation.h"

namespace vergence {

void add_holes_option(CLI::App& command, Holes& holes);

/// The headline's scores at the top level, and each region's under its own key.
Json json_of(const ScoreSheet& sheet);
/// The same, with the truth's name and how holes were treated.
Json json_of(const Evaluation& evaluation);

void print_scores(const ScoreSheet& sheet);
void print_scores(const Evaluation& evaluation);

}  // namespace vergence
