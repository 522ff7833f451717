#include "gpu/runtime/host_memory.h"

#include <QTemporaryDir>
#include <QTest>
#include <fstream>
#include <map>

#include "tests/support/suite.h"

namespace vergence::test {

class HostMemoryTest : public QObject {
  Q_OBJECT

  /// What is free on a machine with 1,024,000 bytes available and these further files.
  static size_t free_with(std::map<std::string, std::string> files) {
    const QTemporaryDir folder;
    const std::filesystem::path root = folder.path().toStdString();
    files["proc/meminfo"] = "MemTotal: 4000 kB\nMemAvailable: 1000 kB\n";
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((root / name).parent_path());
      std::ofstream(root / name) << text;
    }
    return host_free_bytes(root);
  }

 private slots:
  void without_a_limit_it_is_what_the_system_has() {
    QCOMPARE(free_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "max\n"}}), 1'024'000U);
  }

  void a_container_has_its_limit_less_what_it_uses_apart_from_cached_files() {
    QCOMPARE(free_with({{"sys/fs/cgroup/memory.max", "900\n"},
                        {"sys/fs/cgroup/memory.current", "700\n"},
                        {"sys/fs/cgroup/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n"}}),
             500U);
  }

  void the_tightest_group_above_a_job_counts() {
    QCOMPARE(free_with({{"proc/self/cgroup", "0::/slurm/job_7/task_0\n"},
                        {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                        {"sys/fs/cgroup/slurm/job_7/memory.max", "300\n"},
                        {"sys/fs/cgroup/slurm/job_7/memory.current", "50\n"},
                        {"sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n"},
                        {"sys/fs/cgroup/slurm/job_8/memory.max", "1\n"}}),
             250U);
  }

  void the_first_version_of_control_groups_counts_too() {
    QCOMPARE(free_with({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n"},
                        {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "300\n"},
                        {"sys/fs/cgroup/memory/job/memory.usage_in_bytes", "400\n"}}),
             0U);
  }
};

VERGENCE_SUITE(HostMemoryTest, "host_memory");

}  // namespace vergence::test

#include "host_memory_test.moc"
