#include <QJsonDocument>
#include <QJsonObject>
#include <set>

#include "app/params/parameter_file.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class ParametersTest : public QObject {
  Q_OBJECT

  static QString error_of_setting(const char* assignment) {
    return error_of([&] { Parameters().assign(assignment); });
  }

  static QString error_of_file(const std::string& text) {
    return error_of([&] { read_parameter_file(Scratch().write("p.json", text)); });
  }

 private slots:
  void the_table_is_sound() {
    std::set<std::string> keys;
    for (const Parameter& parameter : parameter_table()) {
      const Domain& domain = parameter.domain;
      QVERIFY2(keys.insert(parameter.key).second, parameter.key.c_str());
      QVERIFY2(domain.contains(parameter.initial) && domain.contains(domain.slider_min) &&
                   domain.contains(domain.slider_max),
               parameter.key.c_str());
      QVERIFY2(parameter.help.ends_with('.'), parameter.key.c_str());
    }
  }

  void settings_are_parsed() {
    Parameters parameters;
    for (const char* assignment : {" sgm.p2 = 99 ", "sgm.edge_relax=2.5", "refine.subpixel=off"})
      parameters.assign(assignment);
    QCOMPARE(parameters.integer(keys::kSgmP2), 99);
    QCOMPARE(parameters.real(keys::kSgmEdgeRelax), 2.5F);
    QCOMPARE(parameters.text(keys::kRefineSubpixel), "false");
  }

  void bad_settings_say_what_is_allowed() {
    QCOMPARE(error_of_setting("sgm.paths=6"), "sgm.paths must be 4 or 8, not '6'.");
    QCOMPARE(error_of_setting("filter.median=4"),
             "filter.median must be an odd number from 1 to 11, not '4'.");
    VERIFY_CONTAINS(error_of_setting("sgm.p2=1.5"), "a whole number from 0 to 4000");
    VERIFY_CONTAINS(error_of_setting("sgm.edge_relax=nan"), "not 'nan'");
    VERIFY_CONTAINS(error_of_setting("sgm.edge_relax=2,5"), "not '2,5'");
    VERIFY_CONTAINS(error_of_setting("sgm.p3=1"), "no parameter 'sgm.p3'");
    VERIFY_CONTAINS(error_of_setting("sgm.p2"), "looks like");
  }

  void ranges_are_parsed() {
    QCOMPARE(parse_disparity_range("70"), (DisparityRange{0, 70}));
    QCOMPARE(parse_disparity_range("-105:-87"), (DisparityRange{-105, 19}));
    QCOMPARE(parse_disparity_range("5:5"), (DisparityRange{5, 1}));
    for (const char* bad : {"", "0", "-4", "9:3", "1.5", "a:b", "1:2:3", "2049", "1e30:1e30"}) {
      VERIFY_CONTAINS(error_of([&] { parse_disparity_range(bad); }), "disparity range");
    }
  }

  void files_round_trip() {
    Parameters extreme;
    for (const Parameter& parameter : parameter_table()) extreme.set(parameter, parameter.domain.max);
    extreme.set(keys::kSgmEdgeRelax, 10.0 / 3);
    QVERIFY(read_parameter_file(Scratch().write("p.json", encode_parameters(extreme))).parameters == extreme);
  }

  void a_file_of_version_1_opens_whole() {
    const auto [saved, has_range, corrections, camera] =
        read_parameter_file(kTestData / "parameters-v1.json");
    const QByteArray text = QByteArray::fromStdString(read_file(kTestData / "parameters-v1.json"));
    const QVariantMap values = QJsonDocument::fromJson(text).object().toVariantMap();
    QVERIFY(values.size() > 80);
    QVERIFY(has_range && corrections == (Corrections{true, Rectify::Features, -1.5}));
    for (const auto& [key, value] : values.asKeyValueRange()) {
      if (key != "version" && key != "corrections")
        QCOMPARE(QString::fromStdString(saved.text(parameter_named(key.toStdString()))), value.toString());
    }
  }

  void files_as_editors_save_them_read_the_same() {
    const Scratch folder;
    const Path file = folder.write(
        "p.json", "\xEF\xBB\xBF\r\n {\r\n\t\"sgm.p1\" : 9.0, // low\r\n\r\n \"version\": 1}\r\n");
    const LoadedPreset loaded = load_preset(file);
    QCOMPARE(loaded.parameters.integer(keys::kSgmP1), 9);
    QVERIFY(!loaded.has_range);
  }

  void bad_files_name_the_cause() {
    VERIFY_CONTAINS(error_of_file("{\n\"version\": 1,\n oops}"), "p.json': line 3 is not valid JSON");
    VERIFY_CONTAINS(error_of_file("[1]"), "not a parameter file");
    VERIFY_CONTAINS(error_of_file(R"({"version": 2})"), "needs a newer Vergence");
    VERIFY_CONTAINS(error_of_file(R"({"version": 1, "sgm.p2": -1})"), "p.json': sgm.p2 must be");
    VERIFY_CONTAINS(error_of_file(R"({"version": 1, "nope": 1})"), "no parameter 'nope'");
    VERIFY_CONTAINS(error_of([] { load_preset("nope"); }), "neither a file nor a preset");
  }
};

VERGENCE_SUITE(ParametersTest, "parameters");

}  // namespace vergence::test

#include "parameters_test.moc"
