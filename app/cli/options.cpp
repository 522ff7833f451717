#include "app/cli/options.h"
#include "app/jobs/thread_limit.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <iostream>

#include "app/cli/notices.h"
#include "app/core/failure.h"
#include "app/core/numbers.h"
#include "app/external/user_network.h"
#include "app/pipeline/work_limits.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/portable.h"

namespace vergence {
namespace {

/// Makes an Error from `parse` a usage error.
CLI::Validator parsed_by(const std::function<void(const std::string&)>& parse) {
  const auto problem_with = [parse](const std::string& text) -> std::string {
    try {
      parse(text);
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  };
  return {problem_with, ""};
}

double parse_scale(const std::string& text) {
  const double scale = parse_number(text).value_or(0);
  if (scale < 1e-6 || scale > 1e6)
    throw Error(fmt::format("A scale is a positive number, such as 4, and not '{}'.", text));
  return scale;
}

std::string version_text(const std::string& program) {
  const Device device;
  const std::string processor =
      device.is_cuda() ? device.name() : device.name() + ", " + std::to_string(device.threads()) + " threads";
  std::string cuda = "without CUDA";
  std::string driver = "not used";
  if constexpr (kBuiltWithCuda) {
    cuda = cuda_build_text();
    driver = cuda_driver_text();
  }
  return program + " " VERGENCE_VERSION "\nBuild: " VERGENCE_BUILD ", " + cuda + "\nDevice: " + processor +
         "\nDriver: " + driver + (device.notice().empty() ? "" : "\n" + device.notice());
}

}  // namespace

void ParameterOptions::add_to(CLI::App& command) {
  command
      .add_option("--disparities", disparities,
                  "N for 0 to N-1, MIN:MAX, or auto; by default the data set's, or auto")
      ->type_name("RANGE")
      ->check(parsed_by([](const std::string& text) {
        if (text != "auto") parse_disparity_range(text);
      }));
  add_settings_to(command);
  add_region_option(command, crop, "Match only this rectangle of the left view", "--crop");
  command.add_option("--ignore", mask, "Leave out the white pixels of this mask")->type_name("FILE");
  command
      .add_option("--network", network, "Match with this .onnx file, or this .py file's match(left, right)")
      ->type_name("FILE");
  command.add_option("--python", python, "The Python that runs it; by default VERGENCE_PYTHON, or python3")
      ->type_name("PROGRAM");
  command.add_option("--rate", rate_hz, "Frames a second, for a source without time stamps")
      ->type_name("HZ")
      ->check(CLI::Range(0.001, 10000.0).description(""));
}

Settings ParameterOptions::load() const {
  Settings settings = load_settings(preset, disparities, assignments);
  if (!crop.empty()) set_crop(settings.parameters, {crop[0], crop[1], crop[2], crop[3]});
  if (!mask.empty()) settings.parameters.set_text(keys::kWorkIgnore, mask);
  if (!network.empty()) settings.use_network(network);
  choose_python(python);
  if (rate_hz > 0) settings.parameters.set(keys::kObjectsRate, rate_hz);
  return settings;
}

void ParameterOptions::add_settings_to(CLI::App& command) {
  command.add_option("--preset", preset, "A preset's name, or a parameter file")->type_name("NAME|FILE");
  command.add_option("--set", assignments, "Change a parameter; 'vergence-cli params' lists them")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->check(parsed_by([](const std::string& assignment) { Parameters().assign(assignment); }));
}

void add_device_options(CLI::App& command, DeviceOptions& options) {
  const auto choose = [&options](const std::string& name) { options = device_named(name, options); };
  const auto limit = [&options](int mebibytes) {
    options.memory_limit = static_cast<size_t>(mebibytes) << 20;
  };
  // The command keeps this function, and with it the limit.
  const auto bound = [&options, kept = std::make_shared<std::shared_ptr<void>>()](int threads) {
    options.threads = threads;
    *kept = limit_threads(threads);
  };
  command.add_option_function<std::string>("--device", choose, "Where to compute; auto prefers the GPU")
      ->type_name("auto|cuda[:N]|cpu")
      ->check(parsed_by([](const std::string& name) { device_named(name); }));
  command
      .add_option_function<int>("--threads", bound,
                                "The most CPU threads to compute on; by default one for each core")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  command
      .add_option_function<int>("--memory", limit, "The most device memory to use; by default what is free")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 30).description(""));
}

void add_encoding_options(CLI::App& command, const std::string& what, DisparityEncoding& encoding) {
  const std::vector<std::string> names(kDisparityFormatNames.begin(), kDisparityFormatNames.end());
  const auto choose = [&encoding, names](const std::string& name) {
    encoding.format = static_cast<DisparityFormat>(std::ranges::find(names, name) - names.begin());
  };
  const auto scale = [&encoding](const std::string& text) { encoding.scale = parse_scale(text); };
  command
      .add_option_function<std::string>("--" + encoding.format_setting, choose,
                                        "The format of " + what + ": " + alternatives_text(names))
      ->type_name("NAME")
      ->check(CLI::IsMember(names).description(""));
  command
      .add_option_function<std::string>("--" + encoding.scale_setting, scale,
                                        "What to divide " + what + " by, if it is an 8-bit image")
      ->type_name("S")
      ->check(parsed_by(parse_scale));
}

CLI::Option* add_truth_options(CLI::App& command, const std::string& name, TruthFiles& files) {
  const auto add_path = [&](const std::string& option, Path& path, const std::string& help) {
    const auto remember = [&path](const std::string& text) { path = text; };
    return command.add_option_function<std::string>(option, remember, help)->type_name("FILE");
  };
  CLI::Option* truth = add_path(name, files.disparity, "The left view's true disparity");
  add_path("--mask", files.mask, "The truth's mask: 255 seen, 128 occluded, 0 unknown");
  add_encoding_options(command, "the truth", files.encoding);
  return truth;
}

int run_command_line(CLI::App& program, int argc, char** argv) {
  program.set_version_flag(
      "--version", [&] { return version_text(program.get_name()); },
      "Show the version, the build, the device and the driver");
  program.failure_message([](const CLI::App* app, const CLI::Error& error) {
    const std::string text = error.what();
    return app->get_name() + ": " + text + (text.ends_with('.') ? "\n" : "; see --help.\n");
  });
  try {
    program.parse(argc, argv);
    if (!std::cout.flush()) throw Error("Cannot write the standard output; see if its disk is full.");
    return 0;
  } catch (const CLI::RuntimeError& reported) {
    return reported.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& failure) {
    std::cerr << program.get_name() << ": " << finding_of(failure).worded(flag_of) << '\n';
    return 1;
  }
}

}  // namespace vergence
