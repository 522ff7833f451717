// What the thread sanitizer needs in order to follow Qt, which is not instrumented.
#include <sanitizer/tsan_interface.h>

#include <QCoreApplication>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,readability-identifier-naming): the linker's --wrap
// chooses the names.
#define QT_INVOKE(prefix) \
  prefix##_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv

extern "C" bool QT_INVOKE(__real_)(QObject* receiver, void* call, int type, void* result);

extern "C" bool QT_INVOKE(__wrap_)(QObject* receiver, void* call, int type, void* result) {
  __tsan_release(receiver);
  return QT_INVOKE(__real_)(receiver, call, type, result);
}
// NOLINTEND(clang-diagnostic-reserved-identifier,readability-identifier-naming)

namespace {

/// A queued call happens after its sending.
class QueuedCallWatcher : public QObject {
  bool eventFilter(QObject* receiver, QEvent* event) override {
    if (event->type() == QEvent::MetaCall) __tsan_acquire(receiver);
    return false;
  }
};

void watch_queued_calls() {
  static QueuedCallWatcher watcher;
  QCoreApplication::instance()->installEventFilter(&watcher);
}

}  // namespace

Q_COREAPP_STARTUP_FUNCTION(watch_queued_calls)
