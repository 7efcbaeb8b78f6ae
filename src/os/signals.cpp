#include "os/signals.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

namespace everyn {
namespace {

constexpr std::array<std::pair<int, const char*>, 5> kStopSignals{{{SIGINT, "SIGINT"},
                                                                   {SIGTERM, "SIGTERM"},
                                                                   {SIGHUP, "SIGHUP"},
                                                                   {SIGUSR1, "SIGUSR1"},
                                                                   {SIGXCPU, "SIGXCPU"}}};

std::atomic<int> received_signal{0};

// A handler, unlike SIG_IGN, is not inherited by the programs that everyn starts.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
  for (const auto& [signal, name] : kStopSignals) {
    handle_unless_ignored(signal, [](int which) { received_signal = which; });
  }
}

std::optional<std::string> stop_signal() {
  for (const auto& [signal, name] : kStopSignals) {
    if (signal == received_signal) return name;
  }
  return std::nullopt;
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle_unless_ignored(signal, [](int /*signal*/) {});
}

}  // namespace everyn
