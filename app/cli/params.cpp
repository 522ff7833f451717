#include "app/cli/commands.h"
#include "app/external/opencv_code.h"
#include "app/params/parameter_file.h"
#include "app/params/presets.h"

namespace vergence {
namespace {

Json describe_parameter(const Parameter& parameter) {
  constexpr std::array kTypeNames = {"integer", "real", "switch", "choice", "file"};
  const Domain& domain = parameter.domain;
  Json row = {{"key", parameter.key},
              {"group", parameter.group},
              {"label", parameter.label},
              {"help", parameter.help},
              {"unit", parameter.unit},
              {"type", kTypeNames.at(static_cast<size_t>(domain.kind))},
              {"default", json_of(domain, parameter.initial)}};
  if (domain.kind == Domain::Kind::Choice) {
    row["choices"] = domain.choices;
  } else if (domain.kind != Domain::Kind::Switch && !parameter.is_file()) {
    row["min"] = json_of(domain, domain.min);
    row["max"] = json_of(domain, domain.max);
    row["step"] = json_of(domain, domain.step);
  }
  return row;
}

std::string values_text(const Parameter& parameter) {
  const bool names_unit = parameter.unit.size() > 1 && parameter.unit != "×";
  return parameter.domain.summary(names_unit ? " " + parameter.unit : "");
}

void print_table_as_json() {
  Json report = {{"parameters", Json::array()}, {"presets", Json::array()}};
  for (const Parameter& parameter : parameter_table())
    report["parameters"].push_back(describe_parameter(parameter));
  for (const Preset& preset : presets())
    report["presets"].push_back({{"name", preset.name}, {"help", preset.help}});
  print_json(report);
}

void print_table_as_text() {
  for (const Parameter& parameter : parameter_table()) {
    std::cout << parameter.key << " = " << parameter.domain.text_of(parameter.initial) << "  ("
              << values_text(parameter) << ")\n    " << parameter.help << '\n';
  }
  std::cout << "\nPresets:\n";
  for (const Preset& preset : presets()) std::cout << "  " << preset.name << ": " << preset.help << '\n';
}

void print_table_as_markdown() {
  std::cout
      << "# Parameters\n\nMade by `vergence-cli params --markdown`. Change one with `--set KEY=VALUE`, or "
         "with its control in the window.\n";
  std::string group;
  for (const Parameter& parameter : parameter_table()) {
    if (std::exchange(group, parameter.group) != parameter.group) {
      std::cout << "\n## " << group
                << "\n\n| key | default | values | what it does |\n| --- | --- | --- | --- |\n";
    }
    std::cout << "| `" << parameter.key << "` | " << parameter.domain.text_of(parameter.initial) << " | "
              << values_text(parameter) << " | " << parameter.help << " |\n";
  }
  std::cout
      << "\n## Presets\n\n| name | what it is | how it differs from the defaults |\n| --- | --- | --- |\n";
  for (const Preset& preset : presets()) {
    std::cout << "| `" << preset.name << "` | " << preset.help << " |";
    for (const std::string& assignment : preset.assignments) std::cout << " `" << assignment << "`";
    std::cout << " |\n";
  }
}

struct ParamsCommand {
  ParameterOptions parameter_options;
  const CLI::App* options = nullptr;
  std::string target;
  bool markdown = false;
  bool json = false;

  void add_to(CLI::App& command) {
    options = &command;
    parameter_options.add_to(command);
    command
        .add_option("--as", target,
                    "Print the settings of OpenCV's matcher as code, or for stereo_image_proc")
        ->type_name("NAME")
        ->check(CLI::IsMember(std::vector<std::string>(kOpenCvCodeNames.begin(), kOpenCvCodeNames.end())));
    command.add_flag("--markdown", markdown, "Print the manual's table");
  }

  void run() const {
    if (const std::optional<OpenCvCode> code = choice_named<OpenCvCode>(kOpenCvCodeNames, target)) {
      std::cout << opencv_code(parameter_options.load().parameters, *code);
    } else if (options->count("--network") + options->count("--preset") + options->count("--set") +
                   options->count("--disparities") >
               0) {
      std::cout << encode_parameters(parameter_options.load().parameters);
    } else if (json) {
      print_table_as_json();
    } else if (markdown) {
      print_table_as_markdown();
    } else {
      print_table_as_text();
    }
  }
};

}  // namespace

void add_params_command(CLI::App& program) {
  add_command<ParamsCommand>(program, "params", "List the parameters, or print a preset as a parameter file",
                             "params --preset default --set sgm.paths=8 > mine.json");
}

}  // namespace vergence
