#include "guard/nested_loops.hpp"

#include <dlfcn.h>
#include <oneapi/tbb/task.h>
#include <oneapi/tbb/task_group.h>

#include <utility>

namespace everyn {
namespace {

// The library does not link OpenMP, but the user's program may.
template <class Function>
Function* loaded_function(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

// GCC's threads keep the modes in which they were started. LLVM's take those of each loop.
void end_openmp_threads() {
  constexpr int kSoftPause = 1;
  static const bool is_llvm = loaded_function<void()>("__kmpc_fork_call") != nullptr;
  static const auto pause = loaded_function<int(int)>("omp_pause_resource_all");
  if (pause != nullptr && !is_llvm) pause(kSoftPause);
}

}  // namespace

void run_in_modes(const FloatModes& modes, const std::function<void()>& body) {
  static const FloatModes standard = FloatModes::standard();
  thread_local FloatModes last = standard;
  if (std::exchange(last, modes) != modes) end_openmp_threads();
  modes.apply();
  if (modes == standard) {
    body();
    return;
  }
  // A oneTBB loop takes its modes from the context around it, and not from its thread.
  using Context = tbb::task_group_context;
  Context context(Context::isolated, Context::fp_settings);
  tbb::task_group(context).run_and_wait(body);
}

EnclosingLoop EnclosingLoop::current() {
  static const auto level = loaded_function<int()>("omp_get_level");
  return {tbb::task::current_context(), level != nullptr ? level() : 0};
}

}  // namespace everyn
