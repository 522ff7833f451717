#include <CLI/CLI.hpp>
#include <QApplication>
#include <QBuffer>
#include <QIcon>
#include <QLoggingCategory>

#include "app/cli/options.h"
#include "app/jobs/safeguards.h"
#include "app/project/project_file.h"
#include "app/source/codec_logs.h"
#include "gpu/runtime/error.h"
#include "ui/features/app_window.h"
#include "ui/window/theme.h"

namespace vergence {
namespace {

/// Waits until the window has nothing left to do, and throws its first failure.
void wait_for_result(Workbench& workbench) {
  QEventLoop loop;
  std::optional<Error> failure;
  QObject::connect(&workbench, &Workbench::failed, &loop,
                   [&](const QString& sentence, const Remedies& remedies) {
                     if (!failure) failure = Error(sentence.toStdString(), remedies);
                   });
  QObject::connect(&workbench.input(), &InputModel::layout_unclear, &loop,
                   [&](const LayoutQuestion& question) {
                     failure = Error(question.sentence.toStdString(), {{"layout"}});
                   });
  while (!workbench.is_idle()) loop.processEvents(QEventLoop::WaitForMoreEvents);
  if (failure) throw Error(*failure);
}

void save_screenshot(QWidget& window, const Path& path) {
  QApplication::processEvents();
  QBuffer png;
  window.grab().save(&png, "PNG");
  write_file(path, png.data().toStdString());
}

struct WindowCommand {
  InputArguments input;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  std::string view;
  std::string screenshot;
  bool is_live = false;

  void add_to(CLI::App& program) {
    std::vector<std::string> views(all_views().size());
    std::ranges::transform(all_views(), views.begin(), &View::name);
    input.add_to(program, false);
    program.get_option("input")->expected(
        1, CLI::detail::expected_max_vector_size);  // Or the frames of one view.
    add_truth_options(program, "--truth", input.given.options.truth);
    parameter_options.add_to(program);
    add_device_options(program, device_options);
    program.add_option("--view", view, "The view to start with")
        ->type_name("NAME")
        ->check(CLI::IsMember(views));
    program.add_option("--screenshot", screenshot, "Save the window as PNG once it has a result, and exit")
        ->type_name("FILE");
    program.add_flag("--live", is_live, "The input is a camera or a stream with both views, or one for each")
        ->needs("input")
        ->excludes("--screenshot");
    program.footer(
        "Example:\n  vergence left.png right.png --disparities 96 --view outliers\n  vergence drive/ --frame "
        "12 --view depth\n  vergence tuning.vergence");
  }

  void choose_platform() const {
    if (!qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
        !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
      return;
    }
    if (screenshot.empty())
      throw Error("There is no display to open the window on; use --screenshot, or vergence-cli.");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false");  // About what only a real display can do.
  }

  bool names_project() const { return std::ranges::any_of(input.given.paths, is_project_file); }

  void check_project_stands_alone(const CLI::App& program) const {
    if (input.given.paths.size() > 1)
      throw CLI::ValidationError("A project names its own inputs, so give it by itself.");
    const std::set<std::string> allowed = {"input",    "--view",    "--screenshot",
                                           "--device", "--threads", "--memory"};
    for (const CLI::Option* option : program.parse_order()) {
      if (!allowed.contains(option->get_name()))
        throw CLI::ValidationError("A project has its own settings, so leave out " + option->get_name() +
                                   ".");
    }
  }

  void choose_view(Workbench& workbench) const {
    if (const View* named = find_view(all_views(), view)) workbench.show_view(*named);
  }

  void run(const CLI::App& program, char* program_name) const {
    if (names_project()) check_project_stands_alone(program);
    const Settings settings = parameter_options.load();
    OpenRequest request = input.request(settings);
    if (!screenshot.empty()) check_outputs({screenshot}, input.given.paths);
    choose_platform();
    int argument_count = 1;
    const QApplication application(argument_count, &program_name);
    QApplication::setOrganizationName("Vergence");
    QApplication::setApplicationName("Vergence");
    QApplication::setApplicationDisplayName("Vergence");
    QApplication::setApplicationVersion(VERGENCE_VERSION);
    QApplication::setDesktopFileName("vergence");
    QApplication::setWindowIcon(QIcon(":/icons/vergence.svg"));
    set_theme(remembered_theme());

    Workbench workbench(device_options, settings.parameters, settings.range_policy);
    AppWindow window(workbench);
    if (screenshot.empty()) window.restore_layout();
    choose_view(workbench);
    if (request.paths.empty())
      request.paths = {sample_folder(workbench.is_matching() ? "motorcycle" : "street")};
    if (is_live) {
      window.cameras().connect_to(
          {{request.paths.begin(), request.paths.end()}, live_packing(request.source.layout)},
          request.options);
    } else if (names_project()) {
      window.project().open(request.paths.front(), [&] { choose_view(workbench); });
    } else {
      workbench.input().open(request);
    }
    window.show();
    if (screenshot.empty()) {
      window.recovery().start();
      QApplication::exec();
    } else {
      wait_for_result(workbench);
      check_outputs({screenshot}, files_in_use(*workbench.input().frame(), settings));
      save_screenshot(window, screenshot);
    }
  }
};

}  // namespace
}  // namespace vergence

// NOLINTNEXTLINE(bugprone-exception-escape): only a misdeclared option throws here.
int main(int argc, char** argv) {
  vergence::quieten_codecs();
  CLI::App program("A workbench for stereo vision.", "vergence");
  vergence::WindowCommand command;
  command.add_to(program);
  program.callback([&] { command.run(program, argv[0]); });
  return vergence::run_command_line(program, argc, argv);
}
