// The thread sanitizer dies in the clone by which QProcess starts a program, and qemu 7 refuses it. Both know
// fork.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int clone(int (*child)(void*), void* /*stack*/, int /*flags*/, void* argument, ...) noexcept {
  const pid_t process = fork();
  if (process == 0) _exit(child(argument));
  va_list more;
  va_start(more, argument);
  *va_arg(more, int*) = static_cast<int>(syscall(SYS_pidfd_open, process, 0));
  va_end(more);
  return process;
}
