#include <random>

#include "app/project/command_line.h"
#include "app/project/project_file.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class ProjectTest : public QObject {
  Q_OBJECT

  const Path sample_ = kTestData / "project-v1.vergence";

  QString error_with(const std::string& part, const std::string& replacement) const {
    std::string bytes = read_file(sample_);
    bytes.replace(bytes.find(part), part.size(), replacement);
    return error_of([&] { decode_project("p.vergence", bytes); });
  }

  static void check_sample(const Project& project) {
    const Path scene = std::filesystem::canonical(kSampleFolder);
    QVERIFY((project.inputs == std::vector{scene / "im0.png", scene / "im1.png"}));
    const CameraOptions& camera = project.options.camera;
    QVERIFY(camera.calibration == std::vector{scene / "calib.txt"});
    QVERIFY(camera.metres_per_unit == 0.001 && camera.focal_px == 1000.5 && camera.baseline == 250);
    QVERIFY((project.options.corrections == Corrections{false, Rectify::Off, -0.5}));
    QCOMPARE(project.truths.at(0).files.disparity, scene / "disp0GT.pfm");
    QCOMPARE(project.truths[0].files.encoding.format, DisparityFormat::Pfm);
    QCOMPARE(project.parameters.integer(keys::kSgmP2), 150);
    QVERIFY((project.parameters.range() == DisparityRange{-4, 72}));
    QVERIFY(std::filesystem::equivalent(project.parameters.text(keys::kCostWeights),
                                        kTestData / "network/weights-v1.safetensors"));
    QVERIFY(project.superres_camera == Camera::Right && project.superres_region == cv::Rect(8, 16, 64, 32));
    const ProjectView& view = project.view;
    QVERIFY(view.name == "compare" && view.panes == 4 && view.holes == Holes::CountAsBad &&
            view.snapshot == 1);
    QVERIFY(view.compare_mode == "better-worse" && view.compare_score == "bad_2");
    QVERIFY(view.input_mode == "anaglyph" && view.row_guides);
    QVERIFY((view.style == DisparityStyle{ColorMap::Turbo, ValueRange{5, 60}, 0.75}));
    QVERIFY((view.stixels == StixelStyle{true, false, false, 0.5}));
    const Snapshot& first = *project.snapshots.at(0);
    QVERIFY(first.name == "Žbontar" && first.fingerprint == (Fingerprint{UINT64_MAX, 7}));
    QVERIFY(same_pixels(first.disparity, cv::Mat1f({2, 3}, {1, 2.5, INFINITY, -3, 0.125, 60})));
    QCOMPARE(first.parameters.value().integer(keys::kSgmP2), 90);
    QVERIFY(first.scores.value().d1 == 1.5 && std::isnan(first.scores->rms));
    QVERIFY(!project.snapshots.at(1)->parameters && project.snapshots[1]->origin == "Read from 'other.pfm'");
  }

 private slots:
  void version_1_stays_readable() { check_sample(read_project(sample_)); }

  void version_2_stays_readable() {
    const Project project = read_project(kTestData / "project-v2.vergence");
    const Corrections expected{.shift = 1.25,
                               .check = false,
                               .order_is_given = true,
                               .shift_is_given = true,
                               .vertical = true,
                               .bayer = Bayer::Grbg};
    QVERIFY(project.options.corrections == expected);
    QVERIFY(project.options.camera.baseline == 2.5 && project.options.camera.metres_per_unit == 0.0254);
    QCOMPARE(project.parameters.integer(keys::kRefinePasses), 2);
    QCOMPARE(project.snapshots.size(), 2);
  }

  void version_3_stays_readable() {
    const Path file = kTestData / "project-v3.vergence";
    const Project project = decode_project(file, encode_project(file, read_project(file)));
    QCOMPARE(project.live_cameras, "rtsp://recorder.test/main?channel=2");
    QVERIFY(project.inputs.empty() && project.options.corrections.shift == 1.25);
  }

  void what_is_written_is_read_again() {
    const Scratch folder;
    const Path file = folder / "p.vergence";
    check_sample(decode_project(file, encode_project(file, read_project(sample_))));
  }

  void maps_keep_every_bit() {
    cv::Mat1f values(9, 12);
    cv::RNG(3).fill(values, cv::RNG::UNIFORM, -300, 300);
    const cv::Mat1f part = values(cv::Rect(1, 1, 7, 5));
    const Project project{.inputs = {"a"}, .snapshots = {std::make_shared<Snapshot>(Snapshot{"s", part})}};
    QVERIFY(same_pixels(decode_project("p", encode_project("p", project)).snapshots.at(0)->disparity, part));
  }

  void a_map_is_saved_as_base64_and_refused_if_that_is_damaged() {
    const cv::Mat1f map(1, 1, 1.0F);
    const Project project{.inputs = {"a"}, .snapshots = {std::make_shared<Snapshot>(Snapshot{"s", map})}};
    const QString saved = encode_project("p", project).c_str();
    VERIFY_CONTAINS(saved, "\"AACAPw==\"");
    for (const char* text : {"", "AACA", "AAC Pw==", "AACAPwA=", "AACAPwAAgD8="}) {
      const std::string damaged = QString(saved).replace("AACAPw==", text).toStdString();
      VERIFY_CONTAINS(error_of([&] { decode_project("p", damaged); }), "does not hold the values");
    }
  }

  void paths_move_with_the_folder_also_through_links() {
    namespace fs = std::filesystem;
    const Scratch folder;
    for (const char* name : {"disk", "work/projects", "deep/er"}) fs::create_directories(folder / name);
    folder.write("disk/left.png", "x");
    folder.write("work/weights", "x");
    fs::create_directory_symlink(folder / "disk", folder / "work/data");
    fs::create_directory_symlink(folder / "work", folder / "link");
    Project project{.inputs = {folder / "link/data/left.png"}};
    project.parameters.set_text(keys::kCostWeights, (folder / "link/weights").string());
    const Path file = folder / "link/projects/p.vergence";
    write_file(file, encode_project(file, project));
    fs::rename(folder / "work", folder / "deep/er/moved");

    const Project read = read_project(folder / "deep/er/moved/projects/p.vergence");
    const Path moved = fs::canonical(folder / "deep/er/moved");
    QCOMPARE(read.inputs.at(0), moved / "data/left.png");
    QCOMPARE(Path(read.parameters.text(keys::kCostWeights)), moved / "weights");
  }

  void looking_around_is_no_change() {
    const Project saved = read_project(sample_);
    Project project = saved;
    project.view.name = "depth";
    project.frame.index = 3;
    QVERIFY(is_same_work(project, saved));
    project.parameters.set_range({0, 8});
    QVERIFY(!is_same_work(project, saved));
    project = saved;
    project.truths[0].files.encoding.scale = 2;
    QVERIFY(!is_same_work(project, saved));
  }

  void faults_get_a_sentence() {
    VERIFY_CONTAINS(error_with("\"version\": 1", "\"version\": 4"),
                    "'p.vergence': it has format version 4, which needs a newer");
    VERIFY_CONTAINS(error_with("vergence-project", "other"), "not a Vergence project");
    VERIFY_CONTAINS(error_with("\"layout\"", "\"lay\""), "its 'layout' is missing");
    VERIFY_CONTAINS(error_with("\"off\"", "\"of\""),
                    "'corrections/rectify' is not auto, calibration, features or off");
    VERIFY_CONTAINS(error_with("\"sgm.p2\": 150", "\"sgm.p2\": -1"), "In 'p.vergence': sgm.p2 must be");
    VERIFY_CONTAINS(error_with("\"width\": 3", "\"width\": 3e9"),
                    "'snapshots/0/width' is not a number from 1 to 32768");
    VERIFY_CONTAINS(error_with("\"width\": 3", "\"width\": 32768"), "does not hold the values");
    const std::string nested = std::string(200'000, '[') + std::string(200'000, ']');
    VERIFY_CONTAINS(error_with("\"sgm.p2\": 150", "\"sgm.p2\": " + nested),
                    "'parameters/sgm.p2' is not a text");
    VERIFY_CONTAINS(error_of([] { encode_project("p", {.inputs = {"caf\xE9.png"}}); }), "not in UTF-8");
  }

  void damage_throws_nothing_but_errors_that_name_the_file() {
    const std::string whole = read_file(sample_);
    std::mt19937 random(8);
    for (int round = 0; round < 1000; ++round) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] = "019-.e[{x \xFF"[random() % 11];
      const QString sentence = error_of([&] { decode_project("p.vergence", bytes); });
      if (sentence != "no error") VERIFY_CONTAINS(sentence, "'p.vergence'");
      bytes.resize(random() % (whole.size() - 2));
      VERIFY_CONTAINS(error_of([&] { decode_project("p.vergence", bytes); }), "cut short");
    }
  }

  void a_command_says_only_what_differs() {
    Project project{.inputs = {"/data/my clip"}, .source = {"-l,-r"}, .frame = {4}};
    project.options.corrections = {.swap = true, .shift = -1.5};
    project.parameters.set_range({-8, 40});
    for (const char* setting : {"sgm.p2=77", "superres.radius=9"}) project.parameters.assign(setting);
    QCOMPARE(shell_line("vergence-cli", match_command(project)).c_str(),
             "vergence-cli match '/data/my clip' --layout=-l,-r --frame 4 --swap --shift=-1.5 "
             "--disparities=-8:31 --set sgm.p2=77 -o disparity.pfm");
    QCOMPARE(shell_line("vergence-cli", superres_command(project)).c_str(),
             "vergence-cli superres '/data/my clip' --layout=-l,-r --camera right --reference 4 "
             "--set superres.radius=9 -o superres.png");
  }

  void the_shell_passes_every_word_on() {
    const CommandWords words = {"[%s]", "it's", "a  b", "$HOME", "\"q\"", "`pwd`", "=x",
                                "-y",   "",     "*",    "~",     "a\nb",  "\\",    "#;&é"};
    QProcess shell;
    shell.start("sh", {"-c", QString::fromStdString(shell_line("printf", words))});
    QVERIFY(shell.waitForFinished(-1));
    std::string expected;
    for (size_t index = 1; index < words.size(); ++index) expected += "[" + words[index] + "]";
    QCOMPARE(shell.readAllStandardOutput(), QByteArray::fromStdString(expected));
  }
};

VERGENCE_SUITE(ProjectTest, "project");

}  // namespace vergence::test

#include "project_test.moc"
