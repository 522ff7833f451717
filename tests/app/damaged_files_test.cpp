#include <QRegularExpression>

#include "tests/fuzz/parsers.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class DamagedFilesTest : public QObject {
  Q_OBJECT

  Scratch folder_;

  QString refusal(const std::string& parser, const std::string& bytes) const {
    return error_of([&] { parsers().at(parser)(folder_ / "", bytes); });
  }

  static void add_rows_for_files_in(const std::string& kind) {
    QTest::addColumn<QString>("file");
    for (const auto& entry : std::filesystem::recursive_directory_iterator(kTestData / "../fuzz" / kind)) {
      if (entry.is_regular_file()) QTest::newRow(entry.path().filename().c_str()) << entry.path().c_str();
    }
  }

  QString refusal_of_row() const {
    QFETCH(QString, file);
    const Path path = file.toStdString();
    return refusal(path.parent_path().filename(), read_file(path));
  }

  static std::string repeated(const char* text, int times) {
    return QString(text).repeated(times).toStdString();
  }

 private slots:
  void the_fuzzer_starts_from_sound_files_data() { add_rows_for_files_in("seeds"); }
  void the_fuzzer_starts_from_sound_files() { QCOMPARE(refusal_of_row(), "no error"); }

  void what_the_fuzzer_found_is_refused_by_name_data() { add_rows_for_files_in("findings"); }
  void what_the_fuzzer_found_is_refused_by_name() {
    VERIFY_CONTAINS(refusal_of_row(), (folder_ / "").c_str());
  }

  void a_file_cut_anywhere_is_read_or_refused_by_name_data() { add_rows_for_files_in("seeds"); }
  void a_file_cut_anywhere_is_read_or_refused_by_name() {
    QFETCH(QString, file);
    const Path path = file.toStdString();
    const std::string whole = read_file(path);
    for (size_t length = 0; length < whole.size(); length += 1 + length / 500) {
      const QString answer = refusal(path.parent_path().filename(), whole.substr(0, length));
      if (answer != "no error") VERIFY_CONTAINS(answer, (folder_ / "").c_str());
    }
  }

  void a_huge_size_is_refused_from_the_header() {
    VERIFY_CONTAINS(refusal("pfm", "PF\n2000000000 2000000000\n-1\nabcd"), "the limits are");
    VERIFY_CONTAINS(refusal("pfm", "PF\n9000 9000\n-1\nabcd"), "too short for its 9000×9000");
    VERIFY_CONTAINS(refusal("npy", std::string("\x93NUMPY\2\0\xFF\xFF\xFF\xFF{}", 14)), "header is damaged");
    VERIFY_CONTAINS(refusal("weights", repeated("\x7F", 8) + "{}"), "ends within its header");

    std::string mpo = read_file(kTestData / "../fuzz/seeds/mpo/intel.mpo");
    mpo.replace(mpo.find("\xFF\xC0") + 5, 4, "\x7F\xFF\x7F\xFF");
    VERIFY_CONTAINS(refusal("mpo", mpo), "32767×32767, and the limits are");

    QString project = read_file(kTestData / "project-v1.vergence").c_str();
    project.replace(QRegularExpression(R"re(("width"|"height"): \d+)re"), "\\1: 9000");
    VERIFY_CONTAINS(refusal("project", project.toStdString()), "does not hold the values");
  }

  void deep_nesting_leaves_the_stack_alone() {
    const std::string lists = repeated("[", 200'000) + repeated("]", 200'000);
    VERIFY_CONTAINS(refusal("parameters", "{\"a\": " + repeated("[", 100'000)), "nested too deeply");
    VERIFY_CONTAINS(refusal("project", "{\"a\": " + lists + "}"), "not a Vergence project");
    // These stay below the size at which a calibration is refused unread.
    VERIFY_CONTAINS(refusal("calibration", "a: " + repeated("[", 150'000) + repeated("]", 150'000)),
                    "malformed");
    VERIFY_CONTAINS(refusal("calibration", "<?xml version=\"1.0\"?>\n<opencv_storage>" +
                                               repeated("<a><!-- </a> -->", 20'000)),
                    "cut short");
    VERIFY_CONTAINS(refusal("calibration", repeated("<a>", 50'000) + repeated("</a>", 50'000)),
                    "camera matrices are missing");
  }

  void aliases_cannot_multiply_a_calibration() {
    std::string yaml = "a0: &a0 [" + repeated("1,", 200) + "]\n";
    for (int level = 1; level < 4; ++level) {
      yaml += QString("a%1: &a%1\n").arg(level).toStdString();
      for (int key = 0; key < 200; ++key)
        yaml += QString("  k%1: *a%2\n").arg(key).arg(level - 1).toStdString();
    }
    VERIFY_CONTAINS(refusal("calibration", yaml), "its aliases repeat");
  }

  void a_saved_shift_has_the_limits_of_the_option() {
    VERIFY_CONTAINS(refusal("parameters", "{\"version\": 1, \"corrections\": {\"shift\": 1e300}}"),
                    "its corrections should");
  }
};

VERGENCE_SUITE(DamagedFilesTest, "damaged_files");

}  // namespace vergence::test

#include "damaged_files_test.moc"
