/* The main() of a process that holds a user's function. It waits for everyn to ring, and calls
 * everyn_serve(), which is compiled after the user's text. It gets the user's flags, so it keeps to
 * what every version of C and C++ takes. The header's layout is that of host.hpp. */
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

struct everyn_header {
  unsigned long function, libraries;
  char thrown[240];
};

#ifdef __cplusplus
#include <exception>
extern "C" {
#endif
void everyn_serve(void* mailbox) __attribute__((weak));
unsigned long everyn_address(void) __attribute__((weak));
int __wrap_main(int argc, char** argv) __attribute__((used));
#ifdef __cplusplus
}
#endif

static void serve(struct everyn_header* header) {
#ifdef __cpp_exceptions
  try { everyn_serve(header + 1); }
  catch(const std::exception& error) {
    strncat(strcpy(header->thrown, "threw: "), error.what(), 200);
  }
  catch(...) { strcpy(header->thrown, "threw something that is no std::exception"); }
#else
  everyn_serve(header + 1);
#endif
}

/* The kernel's list has the files themselves. Only the loader knows the links that led to them. */
static void list_new_libraries(struct everyn_header* header) {
#ifdef __GLIBC__
  unsigned long count = 0;
  const struct link_map* library = _r_debug.r_map;
  for (; library; library = library->l_next) {
    FILE* list = 0;
    if (++count > header->libraries && library->l_name[0] == '/' && getenv("EVERYN_LOADED"))
      list = fopen(getenv("EVERYN_LOADED"), "a");
    if (!list) continue;
    fprintf(list, "%s\n", library->l_name);
    fclose(list);
  }
  header->libraries = count;
#endif
}

/* Arguments: the descriptor and the size of the shared memory, and the socket that is the bell. */
int __wrap_main(int argc, char** argv) {
  const int bell = atoi(argv[argc - 1]);
  struct everyn_header* const header = (struct everyn_header*)mmap(
      0, (size_t)atol(argv[argc - 2]), PROT_READ | PROT_WRITE, MAP_SHARED, atoi(argv[argc - 3]), 0);
  char byte = 0;
  if (header == MAP_FAILED) return 2;
  fcntl(bell, F_SETFD, FD_CLOEXEC);
  if (everyn_address) header->function = everyn_address();
  header->libraries = 0;
  for (;;) {
    list_new_libraries(header);
    if (send(bell, &byte, 1, 0) != 1 || recv(bell, &byte, 1, 0) != 1) return 2;
    serve(header);
  }
}
