// everyn-checks [options]: a suite whose functions go wrong in every way. Each is run with --only.
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <everyn/everyn.hpp>
#include <mutex>
#include <thread>

namespace {

using everyn::between;
using everyn::Check;

int same(int n) { return n; }

// The compiler must not see what these do, or it would remove or move them.
int opaque(int n) {
  const volatile int hidden = n;
  return hidden;
}

[[gnu::noinline]] int overflow_the_stack(int depth) {
  return opaque(depth) < 0 ? 0 : opaque(overflow_the_stack(depth + 1));
}

int spin() {
  while (opaque(1) == 1) {
    const std::vector<int> allocated(static_cast<std::size_t>(opaque(100'000)));
    opaque(allocated[5]);
  }
  return 0;
}

int crashing(int n) {
  if (n == -700) return 0;
  if (n == -5) std::raise(SIGFPE);
  if (n == 1000) std::abort();
  if (n == 2000) __builtin_trap();
  if (n == 3000) return overflow_the_stack(0);
  return n == 4000 ? 0 : n;
}

int hanging(int n) {
  if (n == 20) return 0;
  if (n == 30'000) return spin();
  if (n == 30'001) std::this_thread::sleep_for(std::chrono::hours(1));
  return n;
}

int aborts_if(bool condition, int n) {
  if (condition) std::abort();
  return n;
}

void copy_or_abort(std::span<const int> in, std::span<int> out) {
  for (std::size_t i = 0; i < in.size(); ++i) out[i] = aborts_if(in[i] == 777, in[i]);
}

// Its results depend on the batch, as those of a vector loop with a scalar tail may.
void sines(std::span<const float> in, std::span<float> out) {
  for (std::size_t i = 0; i < in.size(); ++i)
    out[i] = i < in.size() / 8 * 8 ? std::nextafter(std::sin(in[i]), 2.0F) : std::sin(in[i]);
}

auto ends_on_a_thread(void (*end)(int)) {
  return [end](int n) {
    if (n == 5) std::thread(end, 0).join();
    return n;
  };
}

std::vector<Check> all_checks() {
  const auto ints = between(-100'000, 100'000);
  const auto sine = [](double x) { return std::sin(x); };
  static std::atomic<bool> first_time{true};
  static std::mutex mutex;
  return {
      Check("fine", ints, same, same),
      Check("a <\"b\"> & c/d", ints, same, [](int n) { return n == 7 ? 0 : n; }),
      Check("crashes", ints, same, crashing),
      Check("hangs", ints, same, hanging),
      Check("often", ints, same, [](int n) { return aborts_if(n % 1000 == 1, n); }),
      Check("buried", ints, same, [](int n) { return aborts_if(n == 90'000, 0); }),
      Check("once", ints, same,
            [](int n) { return aborts_if(n == 5 && first_time.exchange(false), n); }),
      Check("exits", ints, same, [](int n) { return n == 5 ? (std::exit(0), 0) : n; }),
      Check("quick-exit", ints, same, [](int n) { return n == 5 ? (std::quick_exit(0), 0) : n; }),
      Check("_exit", ints, same, [](int n) { return n == 5 ? (::_exit(0), 0) : n; }),
      Check("_Exit", ints, same, [](int n) { return n == 5 ? (std::_Exit(0), 0) : n; }),
      Check("thread-exit", ints, same, ends_on_a_thread(std::exit)),
      Check("thread-quick_exit", ints, same, ends_on_a_thread(std::quick_exit)),
      Check("thread-_exit", ints, same, ends_on_a_thread(::_exit)),
      Check("exit_group", ints, same,
            [](int n) { return n == 5 ? (::syscall(SYS_exit_group, 0), 0) : n; }),
      Check("execl", ints, same,
            [](int n) { return n == 5 ? ::execl("/bin/true", "true", nullptr) : n; }),
      Check("child-exits", everyn::between(0, 9), same,
            [](int n) {
              const pid_t child = ::fork();
              if (child == 0) ::_exit(n);
              int status = 0;
              ::waitpid(child, &status, 0);
              return WEXITSTATUS(status);
            }),
      Check("locked", ints, same,
            [](int n) {
              const std::scoped_lock lock(mutex);
              return aborts_if(n == 777, n);
            }),
      Check("slow", between(0, 40), same,
            [](int n) {
              return std::this_thread::sleep_for(std::chrono::milliseconds(n > 10 ? 30 : 0)), n;
            }),
      Check("batch-crash", ints, same, everyn::batched<int, int>(copy_or_abort)),
      Check("sin", between(-1.0F, 1.0F), sine, everyn::batched<float, float>(sines)).within_ulps(2),
      Check(
          "pair", everyn::product(between(-9, 9), between(1.0F, 1.001F)),
          [](int a, double x) { return a * x; },
          [](int a, float x) { return a == 3 ? x : static_cast<float>(a) * x; })
          .within_ulps(0.5)};
}

}  // namespace

int main(int argc, char** argv) { return everyn::main(argc, argv, all_checks()); }
