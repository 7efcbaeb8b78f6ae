/* Points everyn_function at a symbol of the shared library $EVERYN_LIBRARY. The library is opened
 * and not linked, so that it is this very file even if another has the same soname. */
#include <dlfcn.h>
#include <stdio.h>

/* The library's calls of its own functions must reach its own. ASan does not allow that. */
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__)
#define EVERYN_MODE (RTLD_NOW | RTLD_DEEPBIND)
#else
#define EVERYN_MODE RTLD_NOW
#endif

__attribute__((constructor)) static void everyn_open_library(void) {
  void* const library = dlopen(getenv("EVERYN_LIBRARY"), EVERYN_MODE);
  void* const function = library ? dlsym(library, EVERYN_SYMBOL) : 0;
  Dl_info place;
  if (!function) exit(fprintf(stderr, "%s\n", dlerror()) != 0);
  /* dlsym also looks in the libraries that this one needs. */
  if (dladdr(function, &place) && dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) != library)
    exit(fprintf(stderr, "%s is not its own, but from %s\n", EVERYN_SYMBOL, place.dli_fname) != 0);
  everyn_function = __extension__(__typeof__(&*everyn_function)) function;
}
