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
std::atomic<unsigned> caught_signals{0};  // one bit for each
std::atomic<bool> are_blocked{false};

// A handler, unlike SIG_IGN, is not inherited by the programs that everyn starts.
bool handle_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return false;
  action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(signal, &action, nullptr) == 0;
}

}  // namespace

void catch_stop_signals() {
  for (const auto& [signal, name] : kStopSignals) {
    if (handle_unless_ignored(signal, [](int which) { received_signal = which; }))
      caught_signals |= 1U << static_cast<unsigned>(signal);
  }
}

void block_stop_signals() {
  if (caught_signals == 0) return;
  sigset_t signals;
  sigemptyset(&signals);
  for (const auto& [signal, name] : kStopSignals) sigaddset(&signals, signal);
  are_blocked = pthread_sigmask(SIG_BLOCK, &signals, nullptr) == 0;
}

SavedHandlers::SavedHandlers() {
  for (std::size_t signal = 1; signal < actions_.size(); ++signal)
    sigaction(static_cast<int>(signal), nullptr, &actions_[signal]);
}

void SavedHandlers::restore() const {
  for (std::size_t signal = 1; signal < actions_.size(); ++signal)
    sigaction(static_cast<int>(signal), &actions_[signal], nullptr);
}

std::optional<std::string> stop_signal() {
  sigset_t pending;
  sigemptyset(&pending);
  if (are_blocked) sigpending(&pending);
  for (const auto& [signal, name] : kStopSignals) {
    const bool is_caught = (caught_signals >> static_cast<unsigned>(signal) & 1U) != 0;
    if (signal == received_signal || (is_caught && sigismember(&pending, signal) == 1)) return name;
  }
  return std::nullopt;
}

void survive_failed_writes() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle_unless_ignored(signal, [](int /*signal*/) {});
}

}  // namespace everyn
