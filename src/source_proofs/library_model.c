/* The parts of the C and C++ libraries that solutions use, in C that everyn-prover interprets along
 * with the user's code. A call of anything that is not here leaves the proof undecided.
 *
 * Input is not text here: it is the count of games and then each N, as numbers. Output is judged a
 * line at a time. A function has no input, and what it prints is dropped. */
typedef unsigned long u64;

/* What the interpreter itself provides; see interpreter/calls.cpp. */
void* __everyn_allocate(u64 size, int zeroed, int family);
void __everyn_free(void* block, int family);
void __everyn_require_apart(const void* a, u64 a_size, const void* b, u64 b_size);
u64 __everyn_size_of(void* block);
u64 __everyn_unknown(void);
u64 __everyn_argument(int index); /* Of the innermost call with a variable number of them. */
int __everyn_main(void);
_Noreturn void __everyn_exit(int first_winner, int second_winner);
_Noreturn void __everyn_crash(const char* what);
_Noreturn void __everyn_bad_output(const char* what);
_Noreturn void __everyn_undefined(const char* what);
_Noreturn void __everyn_refuse(const char* construct);

/* Memory */

enum { BY_MALLOC, BY_NEW, BY_NEW_ARRAY };

void* malloc(u64 size) { return __everyn_allocate(size, 0, BY_MALLOC); }
void free(void* block) { __everyn_free(block, BY_MALLOC); }
void* calloc(u64 count, u64 size) {
  if ((count | size) >> 32) __everyn_refuse("an object of more than 256 MiB");
  return __everyn_allocate(count * size, 1, BY_MALLOC);
}
void* realloc(void* old, u64 size) {
  if (size == 0) __everyn_refuse("realloc to the size 0");
  void* block = malloc(size);
  u64 old_size = __everyn_size_of(old);
  __builtin_memcpy(block, old, old_size < size ? old_size : size);
  free(old);
  return block;
}
/* new, new[], delete and delete[] */
void* _Znwm(u64 size) { return __everyn_allocate(size, 0, BY_NEW); }
void* _Znam(u64 size) { return __everyn_allocate(size, 0, BY_NEW_ARRAY); }
void* _ZnwmRKSt9nothrow_t(u64 size, const void* tag) { return _Znwm(size); }
void* _ZnamRKSt9nothrow_t(u64 size, const void* tag) { return _Znam(size); }
void _ZdlPv(void* block) { __everyn_free(block, BY_NEW); }
void _ZdaPv(void* block) { __everyn_free(block, BY_NEW_ARRAY); }
static void delete_sized(void* block, u64 size, int family) {
  u64 allocated = __everyn_size_of(block);
  __everyn_free(block, family);
  if (block && size != allocated) __everyn_undefined("delete through a pointer of another type");
}
void _ZdlPvm(void* block, u64 size) { delete_sized(block, size, BY_NEW); }
void _ZdaPvm(void* block, u64 size) { delete_sized(block, size, BY_NEW_ARRAY); }

/* Strings and numbers */

void* memcpy(void* to, const void* from, u64 size) { return __builtin_memcpy(to, from, size); }
void* memmove(void* to, const void* from, u64 size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int byte, u64 size) { return __builtin_memset(to, byte, size); }
u64 strlen(const char* text) {
  u64 length = 0;
  while (text[length]) ++length;
  return length;
}
u64 strnlen(const char* text, u64 most) {
  u64 length = 0;
  while (length < most && text[length]) ++length;
  return length;
}
char* strchr(char* text, int wanted) {
  for (u64 i = 0;; ++i) {
    if (text[i] == (char)wanted) return text + i;
    if (!text[i]) return 0;
  }
}
char* strrchr(char* text, int wanted) {
  for (u64 i = strlen(text) + 1; i-- > 0;)
    if (text[i] == (char)wanted) return text + i;
  return 0;
}
char* strcpy(char* to, const char* from) {
  u64 size = strlen(from) + 1;
  __everyn_require_apart(to, size, from, size);
  return memcpy(to, from, size);
}
char* strdup(const char* text) { return strcpy(malloc(strlen(text) + 1), text); }
char* strcat(char* to, const char* from) {
  strcpy(to + strlen(to), from);
  return to;
}
char* strncpy(char* to, const char* from, u64 size) {
  u64 length = strnlen(from, size);
  __everyn_require_apart(to, size, from, length < size ? length + 1 : size);
  for (u64 i = 0; i < size; ++i) to[i] = *from ? *from++ : 0;
  return to;
}
static int compare(const unsigned char* a, const unsigned char* b, u64 size, int ends_at_zero) {
  for (u64 i = 0; i < size; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
    if (ends_at_zero && !a[i]) break;
  }
  return 0;
}
/* It may read all of both, however early they differ. */
int memcmp(const unsigned char* a, const unsigned char* b, u64 size) {
  unsigned char last[2];
  if (size) memcpy(last, a + size - 1, 1), memcpy(last + 1, b + size - 1, 1);
  return compare(a, b, size, 0);
}
int strncmp(const void* a, const void* b, u64 size) { return compare(a, b, size, 1); }
int strcmp(const void* a, const void* b) { return compare(a, b, -1, 1); }
void* memchr(const unsigned char* bytes, int wanted, u64 size) {
  for (u64 i = 0; i < size; ++i)
    if (bytes[i] == (unsigned char)wanted) return (void*)(bytes + i);
  return 0;
}
long labs(long x) {
  if ((u64)x == 1UL << 63) __everyn_undefined("signed overflow");
  return x < 0 ? -x : x;
}
long llabs(long x) { return labs(x); }
int abs(int x) {
  if ((unsigned)x == 1U << 31) __everyn_undefined("signed overflow");
  return x < 0 ? -x : x;
}

long imaxabs(long x) { return labs(x); }

int ffsl(long x) { return __builtin_ffsl(x); }
int ffsll(long x) { return ffsl(x); }
int ffs(int x) { return __builtin_ffs(x); }

#define DIVISION(name, type, least)                                      \
  struct name##_result {                                                 \
    type quotient, remainder;                                            \
  } name(type x, type by) {                                              \
    if (by == 0) __everyn_undefined("division by zero");                 \
    if (x == (least) && by == -1) __everyn_undefined("signed overflow"); \
    return (struct name##_result){x / by, x % by};                       \
  }
DIVISION(div, int, -__INT_MAX__ - 1)
DIVISION(ldiv, long, -__LONG_MAX__ - 1)
DIVISION(lldiv, long, -__LONG_MAX__ - 1)

/* The interpreter's memory is little-endian. */
unsigned htonl(unsigned x) { return __builtin_bswap32(x); }
unsigned ntohl(unsigned x) { return htonl(x); }
unsigned short htons(unsigned short x) { return __builtin_bswap16(x); }
unsigned short ntohs(unsigned short x) { return htons(x); }

/* The start and the end of a run */

static u64 games, numbers[3], numbers_read, lines_written;
static int winners[2], before_newline;
static char line[7];
static u64 line_length, line_is_closed;
static struct {
  void (*function)(void*);
  void* argument;
} at_exit[64];
static int at_exit_count;
char __dso_handle;
int everyn_reads_signed;

void everyn_start(u64 count, u64 first, u64 second) {
  games = numbers[0] = count;
  numbers[1] = first;
  numbers[2] = second;
}

static void end_line(void);

int __cxa_atexit(void (*function)(void*), void* argument, void* library) {
  if (!games) return 0;
  if (at_exit_count == 64) __everyn_refuse("more than 64 global destructors");
  at_exit[at_exit_count].function = function;
  at_exit[at_exit_count++].argument = argument;
  return 0;
}
_Noreturn void exit(int status) {
  if (status & 255) __everyn_crash("an exit status other than 0");
  if (!games) __everyn_bad_output("it ends the process with no answer");
  for (int i = 64; i-- > 0;) {
    if (i != at_exit_count - 1) continue;
    at_exit_count = i;
    at_exit[i].function(at_exit[i].argument);
    if (at_exit_count != i) __everyn_refuse("a destructor that makes a static object");
  }
  end_line();
  if (lines_written < games) __everyn_bad_output("it ends with an answer missing");
  __everyn_exit(winners[0], winners[1]);
}
void everyn_run_main(void) { exit(__everyn_main()); }

_Noreturn void abort(void) { __everyn_crash("abort()"); }
_Noreturn void __assert_fail(const char* text, const char* file, unsigned at, const char* in) {
  __everyn_crash("a failed assertion");
}
void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int at, const char* in,
                                           const char* text) {
  __everyn_undefined("a broken precondition of the C++ library, such as an index out of bounds");
}
int __cxa_guard_acquire(char* guard) { return !*guard; }
void __cxa_guard_release(char* guard) { *guard = 1; }

/* A function's answer: 1 for Louise and 0 for Richard, with or without a newline. */
int everyn_winner_named(const char* name, u64 length) {
  if (!name) __everyn_bad_output("it returns a null pointer");
  if (length == (u64)-1) length = strlen(name);
  if (length > 6 && name[length - 1] == '\n') --length;
  if (length == 6 && !memcmp(name, "Louise", 6)) return 1;
  if (length == 7 && !memcmp(name, "Richard", 7)) return 0;
  __everyn_bad_output("an answer that is neither Louise nor Richard");
}
