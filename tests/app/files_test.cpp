#include <sys/resource.h>

#include <csignal>

#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class FilesTest : public QObject {
  Q_OBJECT

 private slots:
  void reading_names_the_file_and_the_cause() {
    const Scratch folder;
    VERIFY_CONTAINS(error_of([&] { read_file(folder / "gone.png"); }),
                    "gone.png': no such file or directory.");
    VERIFY_CONTAINS(error_of([&] { read_file(folder.write("void.png", "")); }),
                    "void.png': the file is empty.");
    VERIFY_CONTAINS(error_of([&] { read_file(folder / "."); }), "it is a folder");
  }

  void outputs_are_checked() {
    const Scratch folder;
    const Path input = folder.write("in.png", "x");
    VERIFY_CONTAINS(error_of([&] { check_outputs({folder / "no/out.pfm"}); }), "its folder does not exist");
    VERIFY_CONTAINS(error_of([&] { check_outputs({folder / "./in.png"}, {input}); }), "one of the inputs");
    VERIFY_CONTAINS(error_of([&] { check_outputs({folder / "a", folder / "a"}); }), "two outputs");
    VERIFY_CONTAINS(error_of([&] { check_outputs({folder / "."}); }), "it is a folder");
  }

  void a_failure_among_several_files_changes_none() {
    const Scratch folder;
    const Path kept = folder.write("kept", "old");
    VERIFY_CONTAINS(error_of([&] {
                      OutputFiles files;
                      files.add(kept, "new");
                      files.add(folder / "no/such", "new");
                      files.commit();
                    }),
                    "Cannot write");
    QCOMPARE(read_file(kept), "old");
    QCOMPARE(folder.names(), {"kept"});
  }

  void a_write_that_runs_out_of_room_leaves_the_old_file() {
    const Scratch folder;
    const Path kept = folder.write("kept", "old");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tight{1000, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const QString error = error_of([&] { write_file(kept, std::string(5000, 'x')); });
    setrlimit(RLIMIT_FSIZE, &before);
    VERIFY_CONTAINS(error, "kept': file too large.");
    QCOMPARE(read_file(kept), "old");
    QCOMPARE(folder.names(), {"kept"});
  }

  void writing_through_a_link_keeps_the_link() {
    const Scratch folder;
    std::filesystem::create_symlink(folder.write("real", "old"), folder / "link");
    write_file(folder / "link", "new");
    QCOMPARE(read_file(folder / "real"), "new");
    QVERIFY(std::filesystem::is_symlink(folder / "link"));
  }
};

VERGENCE_SUITE(FilesTest, "files");

}  // namespace vergence::test

#include "files_test.moc"
