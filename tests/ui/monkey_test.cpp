#include "tests/ui/monkey.h"

#include "app/sequence/sequence_pipeline.h"
#include "tests/support/suite.h"
#include "tests/ui/compare_driver.h"
#include "ui/features/cloud/cloud_feature.h"
#include "ui/features/tune/device_job.h"

namespace vergence::test {

/// VERGENCE_MONKEY_SEED and VERGENCE_MONKEY_ACTIONS choose another run. The seed fixes the dice, but not how
/// far the workers get between two actions.
class MonkeyTest : public QObject {
  Q_OBJECT

  static constexpr int kActionsInRound = 40;

  static int setting(const char* name, int otherwise) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
  }

  static void make_small(CompareDriver& user, const MonkeyFiles& files) {
    user.window.resize(640, 400);  // Painting is most of the work.
    user.drop(files.pair);
  }

  static void check_playback_moves(CompareDriver& user) {
    const size_t position = user.playhead().position();
    QVERIFY(QTest::qWaitFor(
        [&] { return !user.playhead().is_playing() || user.playhead().position() != position; }, kPatience));
  }

  static void come_to_rest(CompareDriver& user) {
    for (DeviceJob* job : user.window.findChildren<DeviceJob*>()) job->cancel();
    user.workbench.frame_exporter().cancel();
    user.playhead().set_playing(false);
    do {
      user.settle();
    } while (!user.workbench.is_idle() && !QTest::currentTestFailed());
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  static void check_same_layers(const Presentation& shown, const Presentation& fresh) {
    QVERIFY(same_pixels(shown.result->disparity, fresh.result->disparity));
    QCOMPARE(shown.layers.size(), fresh.layers.size());
    for (size_t pane = 0; pane < fresh.layers.size(); ++pane) {
      QCOMPARE(shown.layers[pane]->title, fresh.layers[pane]->title);
      QCOMPARE(shown.layers[pane]->placeholder, fresh.layers[pane]->placeholder);
      QCOMPARE(shown.layers[pane]->levels.front(), fresh.layers[pane]->levels.front());
    }
  }

  /// Reads the frame anew, and works on it without a cache. Throws Error if the settings allow no result.
  static void check_against_fresh_run(CompareDriver& user, Device& device) {
    Workbench& workbench = user.workbench;
    const OpenRequest& request = workbench.input().request();
    const SharedSource source = open_any_source(request.paths, request.source);
    if (!workbench.is_matching()) {
      SuperresRequest wanted = user.superres_model.request();
      wanted.source = source;
      const SharedSuperres fresh = SuperResolver(device).resolve(wanted);
      QVERIFY(workbench.is_up_to_date() && same_pixels(user.superres().image, fresh->image));
      return;
    }
    ViewSettings settings = workbench.view_settings();
    Extras extras = settings.view->extras;
    extras.map_after = settings.stage;
    const auto input = std::make_shared<const Input>(source, request.options);
    const SharedResult fresh =
        SequencePipeline(device).match(input, input->frame(user.playhead().position()),
                                       {user.parameters(), workbench.input().range_policy(), extras});
    QVERIFY(workbench.is_up_to_date());
    const SharedPresentation& shown = workbench.shown();
    // A sequence's colours are those of the frame that was seen first.
    if (source->is_sequence && !settings.style.locked_range)
      settings.style.locked_range = shown->settings.style.locked_range;
    check_same_layers(*shown, *Presenter().present(fresh, settings, workbench.truth()));
    if (settings.view == &kCompareView) QVERIFY(user.picture().live == shown);
    if (settings.view == &kCloudView)
      QVERIFY(user.window.findChild<CloudPane*>()->picture()->request.result == shown->pictured);
  }

  /// Settings that allow no result must make the window fail with the same sentence.
  static void check_fails_alike(CompareDriver& user, const QString& error) {
    QVERIFY2(!user.workbench.is_up_to_date(), qPrintable(error));
    user.window.banner().hide();
    user.trigger("Match Again");
    // The window gives the remedies as buttons.
    QCOMPARE(user.banner(), error.section(QRegularExpression("(?<=\\.) --"), 0, 0));
  }

  /// Most limits allow no result on most inputs, and would spoil the rounds that follow.
  static void reset_limits(CompareDriver& user) {
    for (const Parameter& parameter : parameter_table()) {
      if (parameter.stage == Stage::Limits) user.workbench.model().reset(parameter);
    }
  }

  /// Without the helpers that Qt makes once for a label or a list, when it is first used.
  static QStringList live_objects(const QObject& window) {
    QStringList classes;
    for (const QObject* object : window.findChildren<QObject*>()) {
      const QString name = object->metaObject()->className();
      if (object->isWidgetType() || name.startsWith("vergence::") || name == "QAction") classes << name;
    }
    classes.sort();
    return classes;
  }

  /// Brings both to the pair, with the used window's parameters and view.
  static void check_against_fresh_window(CompareDriver& used, const MonkeyFiles& files) {
    ParameterModel& model = used.workbench.model();
    model.reset(parameter_named("cost.weights"));
    reset_limits(used);
    used.drop(files.pair);
    used.workbench.edit_view_settings(
        [](ViewSettings& view) { view = {.view = &kOutliersView, .pane_count = 4, .style = view.style}; });
    used.settle();
    // The last round may have left settings that allow no result, such as a network without a file.
    if (!used.workbench.is_up_to_date()) used.trigger("Reset Parameters");
    CompareDriver fresh({}, RangePolicy::Default);
    make_small(fresh, files);
    fresh.workbench.model().replace(model.parameters(), "Copy");
    fresh.workbench.edit_view_settings([&](ViewSettings& view) { view = used.workbench.view_settings(); });
    for (CompareDriver* user : {&fresh, &used}) {
      user->settle();
      user->drop(files.pair);
      user->window.banner().show_hint("Without buttons");
      come_to_rest(*user);
      QVERIFY(user->workbench.is_up_to_date());
    }
    check_same_layers(*used.workbench.shown(), *fresh.workbench.shown());
    QCOMPARE(live_objects(used.window), live_objects(fresh.window));
    QCOMPARE(used.workbench.device().held_bytes(), fresh.workbench.device().held_bytes());
  }

 private slots:
  void whatever_is_done_the_picture_is_right_and_nothing_piles_up() {
    const MonkeyFiles files;
    CompareDriver user({}, RangePolicy::Default);
    make_small(user, files);
    std::vector<std::weak_ptr<const MatchResult>> results;
    const QObject watching;
    connect(&user.workbench, &Workbench::shown_changed, &watching, [&] {
      const SharedResult& result = user.workbench.shown()->result;
      std::erase_if(results, [&](const auto& each) { return each.expired() || each.lock() == result; });
      results.push_back(result);
    });
    Monkey monkey(user, files, setting("VERGENCE_MONKEY_SEED", 1));
    Device device;
    const int rounds = setting("VERGENCE_MONKEY_ACTIONS", 2000) / kActionsInRound;
    int rounds_with_result = 0;
    for (int round = 0; round < rounds; ++round) {
      for (int action = 0; action < kActionsInRound; ++action) monkey.act();
      if (round % 4 == 0) check_playback_moves(user);
      come_to_rest(user);
      if (monkey.take_cancellation()) user.trigger("Match Again");
      const QString error = error_of([&] { check_against_fresh_run(user, device); });
      if (error == "no error") {
        ++rounds_with_result;
      } else {
        check_fails_alike(user, error);
        reset_limits(user);
      }
      const QString trail = monkey.take_trail();
      if (QTest::currentTestFailed()) return qInfo("In round %d: %s", round, qPrintable(trail));
    }
    QVERIFY(rounds_with_result >= rounds / 2);
    check_against_fresh_window(user, files);
    // The 3D view keeps its latest, and the scores that of the last setting.
    QVERIFY(std::ranges::count_if(results, [](const auto& result) { return !result.expired(); }) <= 4);
  }

  void the_window_closes_in_the_midst_of_anything() {
    const MonkeyFiles files;
    for (int visit = 0; visit < setting("VERGENCE_MONKEY_ACTIONS", 2000) / 400; ++visit) {
      std::weak_ptr<const Input> input;
      {
        CompareDriver user({}, RangePolicy::Default);
        make_small(user, files);
        user.recovery.start();
        user.drop({files.folder / "street"});
        Monkey monkey(user, files, 1000 * setting("VERGENCE_MONKEY_SEED", 1) + visit);
        for (int action = 0; action < kActionsInRound; ++action) monkey.act();
        input = user.workbench.input().frame()->input;
        user.start_press(Qt::Key_Space);
        user.workbench.export_frames({0, user.playhead().count() - 1, files.folder / "out", ".pfm"});
        user.workbench.match();
        user.window.close();
      }
      QVERIFY(input.expired());
      QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
      QCOMPARE(QApplication::allWidgets(), {});
      QCOMPARE(
          QDir(to_qt((files.folder / "out").string())).entryList({".vergence-*"}, QDir::Hidden | QDir::Files),
          {});
    }
  }
};

VERGENCE_SUITE(MonkeyTest, "monkey");

}  // namespace vergence::test

#include "monkey_test.moc"
