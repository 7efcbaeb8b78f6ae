#include "guard/guard.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "guard/code_segments.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __ubsan_get_current_report_data(const char** kind,
                                                              const char** message,
                                                              const char** file, unsigned* line,
                                                              unsigned* column, char** address);

namespace everyn {
namespace {

constexpr std::array<std::pair<int, const char*>, 7> kCaughtSignals{{
    {SIGSEGV, "SIGSEGV (a bad address, or a stack overflow)"},
    {SIGBUS, "SIGBUS (a bad address)"},
    {SIGFPE, "SIGFPE (an arithmetic error, such as a division by zero)"},
    {SIGILL, "SIGILL (a trap, such as a sanitizer's, or an instruction that this CPU lacks)"},
    {SIGTRAP, "SIGTRAP (a trap, such as a sanitizer's)"},
    {SIGABRT, "SIGABRT (an abort, such as a failed assertion)"},
    {SIGURG, "SIGURG"},
}};

// It is ignored by default, so one that comes late does no harm.
constexpr int kInterruptSignal = SIGURG;

// Initial-exec, because other models may allocate on first use, which a handler must not do.
[[gnu::tls_model("initial-exec")]] thread_local Guard* running_guard = nullptr;

std::atomic<bool> ubsan_reported{false};

// A handler needs a stack of its own to run after a stack overflow.
class ThreadForFaults {
 public:
  ThreadForFaults() {
    stack_t present{};
    if (::sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
    memory_.resize(std::size_t{64} << 10U);
    const stack_t own{.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = memory_.size()};
    ::sigaltstack(&own, nullptr);
  }
  ThreadForFaults(const ThreadForFaults&) = delete;
  ThreadForFaults& operator=(const ThreadForFaults&) = delete;

  ~ThreadForFaults() {
    // This is the first thing that exit() runs, before it destroys what other threads still use.
    if (running_guard != nullptr) running_guard->end_process("a function called exit()");
    const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    if (!memory_.empty()) ::sigaltstack(&none, nullptr);
  }

  [[nodiscard]] pid_t id() const { return id_; }

 private:
  pid_t id_ = static_cast<pid_t>(::syscall(SYS_gettid));
  std::vector<char> memory_;
};

}  // namespace

/// The process's signal handlers, shared by all guards.
class FaultHandlers {
 public:
  static void acquire() {
    const std::scoped_lock lock(mutex);
    if (users++ > 0) return;
    allocator = code_around(reinterpret_cast<const void*>(&std::malloc));
    const Range program = code_of_program();
    for (const auto& [signal, text] : kCaughtSignals) {
      struct sigaction& before = previous(signal);
      ::sigaction(signal, nullptr, &before);
      // A handler in a shared library, such as MPI's, would only print a backtrace and die.
      if (program.contains(reinterpret_cast<std::uintptr_t>(before.sa_handler))) continue;
      struct sigaction action{};
      action.sa_sigaction = handle;
      // With SA_NODEFER nothing is blocked, so the jump has no signal mask to restore.
      action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
      ::sigaction(signal, &action, nullptr);
    }
    [[maybe_unused]] static const int once = std::at_quick_exit([] {
      if (running_guard != nullptr) running_guard->end_process("a function called quick_exit()");
    });
    watch_sanitizer(RTLD_DEFAULT);
    // With GCC, UBSan beside ASan has a callback of its own.
    if (void* const ubsan = ::dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD))
      watch_sanitizer(ubsan);
  }

  static void release() {
    const std::scoped_lock lock(mutex);
    if (--users > 0) return;
    for (const auto& [signal, text] : kCaughtSignals) {
      struct sigaction present{};
      ::sigaction(signal, nullptr, &present);
      if (present.sa_sigaction == handle) ::sigaction(signal, &previous(signal), nullptr);
    }
  }

 private:
  static struct sigaction& previous(int signal) {
    static std::array<struct sigaction, NSIG> actions{};
    return actions[static_cast<std::size_t>(signal)];
  }

  static void watch_sanitizer(void* library) {
    using Setter = void (*)(void (*)());
    if (auto set = reinterpret_cast<Setter>(::dlsym(library, "__sanitizer_set_death_callback"))) {
      set([] {
        if (running_guard != nullptr) running_guard->jump_out({Interruption::Kind::sanitizer});
      });
    }
  }

  static void handle(int signal, siginfo_t* info, void* context) {
    Guard* const guard = running_guard;
    // A signal that another process has sent says nothing about the input in hand.
    const bool own = info->si_code > 0 || info->si_pid == ::getpid();
    if (guard == nullptr || !own) {
      pass_on(signal, info, context);
    } else if (signal == kInterruptSignal) {
      guard->on_interrupt(!allocator.contains(interrupted_address(context)));
    } else {
      guard->jump_out({Interruption::Kind::signal, signal});
    }
  }

  static void pass_on(int signal, siginfo_t* info, void* context) {
    const struct sigaction& before = previous(signal);
    if (before.sa_handler == SIG_DFL || before.sa_handler == SIG_IGN) {
      if (signal == kInterruptSignal) return;
      ::sigaction(signal, &before, nullptr);
      ::raise(signal);
    } else if ((before.sa_flags & SA_SIGINFO) != 0) {
      before.sa_sigaction(signal, info, context);
    } else {
      before.sa_handler(signal);
    }
  }

  static inline std::mutex mutex;
  static inline unsigned users = 0;
  static inline Range allocator;
};

std::string fault_signal_text(int signal) {
  for (const auto& [caught, text] : kCaughtSignals) {
    if (caught == signal) return text;
  }
  return fmt::format("signal {}", signal);
}

bool has_one_report_sanitizer() {
  return std::ranges::any_of(
      std::array{"__asan_init", "__msan_init", "__tsan_init"},
      [](const char* name) { return ::dlsym(RTLD_DEFAULT, name) != nullptr; });
}

bool has_sanitizer() {
  return has_one_report_sanitizer() || __ubsan_get_current_report_data != nullptr;
}

bool ubsan_has_reported() { return ubsan_reported; }

Guard::Guard() { FaultHandlers::acquire(); }
Guard::~Guard() { FaultHandlers::release(); }

bool Guard::survives(const std::function<void()>& body) {
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): nothing else can leave a signal handler
  if (sigsetjmp(landing_, 0) != 0) return false;
  body();
  // The interrupt may have ended a sleep, after which the call returned as if all were well.
  return !interrupted_.load(std::memory_order_relaxed);
}

std::optional<Interruption> Guard::run(const std::function<void()>& body,
                                       const Whereabouts& whereabouts) {
  thread_local const ThreadForFaults thread;
  const auto step = [&] {
    entries_and_exits_.store(entries_and_exits_.load(std::memory_order_relaxed) + 1,
                             std::memory_order_release);
  };
  whereabouts_ = &whereabouts;
  thread_.store(thread.id(), std::memory_order_relaxed);
  in_hand_.store(0, std::memory_order_relaxed);
  interrupted_.store(false, std::memory_order_relaxed);
  Guard* const outer = std::exchange(running_guard, this);
  step();
  const bool survived = survives(body);
  running_guard = outer;
  if (!survived) {
    // If the call held the allocator's lock, this is where that shows, while the input is known.
    in_hand_ = fault_.place;
    recovering_ = true;
    void* volatile block = std::malloc(std::size_t{32} << 10U);
    std::free(block);
    recovering_ = false;
  }
  step();
  // A crash in the very call that UBSan reported is how a build without recovery ends.
  if (undefined_ && (survived || undefined_->place < fault_.place))
    return std::exchange(undefined_, std::nullopt);
  undefined_.reset();
  return survived ? std::nullopt : std::optional{fault_};
}

void Guard::on_undefined(std::string report) {
  if (undefined_) return;
  undefined_ = {Interruption::Kind::undefined, 0, in_hand_};
  undefined_report_ = std::move(report);
}

void Guard::jump_out(Interruption fault) {
  if (!interrupted_) {
    fault_ = fault;
    fault_.place = in_hand_;
  }
  siglongjmp(landing_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp): see survives()
}

void Guard::on_interrupt(bool at_safe_point) {
  if (!interrupted_ && position() == Position{interrupt_entry_, interrupt_place_}) {
    fault_ = {interrupt_reason_, 0, interrupt_place_};
    interrupted_ = true;
  }
  if (interrupted_ && (at_safe_point || interrupt_anywhere_)) jump_out(fault_);
}

Guard::Position Guard::position() const { return {entries_and_exits_, in_hand_}; }

// A jump out of the C library could leave the allocator locked. So it first tries to catch the
// thread elsewhere, which a loop soon allows, and a sleep or a deadlock never does.
void Guard::interrupt(Position stuck_at, Interruption::Kind reason) {
  constexpr int kTries = 100;
  interrupt_reason_ = reason;
  interrupt_place_ = stuck_at.place;
  interrupt_entry_ = stuck_at.entries_and_exits;
  for (int tries = 0; tries <= kTries && entries_and_exits_ == stuck_at.entries_and_exits;
       ++tries) {
    if (recovering_ || (in_hand_ != stuck_at.place && !interrupted_)) return;
    interrupt_anywhere_ = tries == kTries;
    ::syscall(SYS_tgkill, ::getpid(), thread_.load(), kInterruptSignal);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Guard::end_process(std::string_view what_happened) const {
  inform(fmt::format("{} at {}. The process cannot go on; a ledger has all up to its last save",
                     what_happened, (*whereabouts_)(in_hand_)));
  exit_at_once(static_cast<int>(ExitCode::error));
}

void Guard::on_exit_at_once() const {
  // A child that the function has forked may end as it likes.
  if (thread_ == ::syscall(SYS_gettid)) end_process("a function called _exit()");
}

}  // namespace everyn

// No handler runs on _exit(), so a function could end a sweep with the status of one that holds.
// These two stand in front of the C library's, and outside a check they only pass it on.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::weak]] void _exit(int status) {
  if (everyn::running_guard != nullptr) everyn::running_guard->on_exit_at_once();
  everyn::ExitWatch::notice("_exit()");
  everyn::exit_at_once(status);
}

extern "C" [[gnu::weak]] void _Exit(int status) noexcept { _exit(status); }

// UBSan calls this after each report. It is not weak, because UBSan's own empty one is.
extern "C" void __ubsan_on_report() {  // NOLINT(readability-identifier-naming)
  everyn::ubsan_reported = true;
  if (everyn::running_guard == nullptr) return;
  std::array<const char*, 3> texts{};
  std::array<unsigned, 2> place{};
  char* address = nullptr;
  auto& [kind, message, file] = texts;
  __ubsan_get_current_report_data(&kind, &message, &file, &place.front(), &place.back(), &address);
  everyn::running_guard->on_undefined(fmt::format("{}:{}: {}", file, place.front(), message));
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
