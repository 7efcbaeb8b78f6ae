/* The second half of library_model.c: scanf, printf, cin and cout, as glibc and libstdc++ have
 * them. */

/* C++ finds a stream's base through its first word. The interpreter treats the rest as unknown. */
static const long stream_table[4] = {8};
struct stream {
  const long* table;
  char hidden[280];
};
struct stream _ZSt3cin = {stream_table + 3}, _ZSt4cout = {stream_table + 3},
              _ZSt4cerr = {stream_table + 3}, _ZSt4clog = {stream_table + 3};
void *stdin = &_ZSt3cin, *stdout = &_ZSt4cout, *stderr = &_ZSt4cerr;

/* After sync_with_stdio(false), C and C++ have a buffer each, and their order is not modelled. */
enum { kReadByC = 1, kReadByCpp = 2, kWrittenByC = 4, kWrittenByCpp = 8, kUnsynced = 16 };
static int uses, cin_has_failed;

static void note_use(int use) {
  if (!games) return;
  uses |= use;
  if ((uses & kUnsynced) && ((uses & 3) == 3 || (uses & 12) == 12))
    __everyn_refuse("a mix of C and C++ streams after sync_with_stdio(false)");
}

/* Output */

static void bad_line(void) { __everyn_bad_output("a line that is neither Louise nor Richard"); }

static void end_line(void) {
  if (line_length == 0) return;
  int louise = line_length == 6 && !memcmp(line, "Louise", 6);
  if (!louise && (line_length != 7 || memcmp(line, "Richard", 7))) bad_line();
  if (lines_written == games) __everyn_bad_output("a surplus line");
  winners[lines_written++] = louise;
  line_length = line_is_closed = 0;
}

static void put(void* stream, char c) {
  if (stream == &_ZSt4cerr || stream == &_ZSt4clog) return;
  if (stream != &_ZSt4cout) __everyn_refuse("output to a file or a string stream");
  if (!games) return;
  if (c == '\n') {
    end_line();
  } else if (c == ' ' || c == '\t' || c == '\r') {
    line_is_closed = line_length > 0;
  } else {
    if (line_is_closed || line_length == 7) bad_line();
    line[line_length++] = c;
  }
}

static void put_text(void* stream, const char* text) {
  for (u64 i = 0; text[i]; ++i) put(stream, text[i]);
}

/* A line with any digit is no answer, so one digit stands for a number. */
static void put_number(void* stream) { put(stream, '0'); }

static int is_one_of(char c, const char* set) { return c && memchr((void*)set, c, strlen(set)); }

static int print(void* stream, const char* format) {
  note_use(stream == &_ZSt4cout ? kWrittenByC : 0);
  int next = 0;
  for (u64 i = 0; format[i]; ++i) {
    if (format[i] != '%' || format[++i] == '%') {
      put(stream, format[i]);
    } else if (format[i] == 's') {
      put_text(stream, (const char*)__everyn_argument(next++));
    } else if (format[i] == 'c') {
      put(stream, (char)__everyn_argument(next++));
    } else {
      while (is_one_of(format[i], "0123456789-+ #hljzt")) ++i;
      if (!is_one_of(format[i], "diuxXo")) __everyn_refuse("this format of printf");
      __everyn_argument(next++);
      put_number(stream);
    }
  }
  return (int)__everyn_unknown();
}

int printf(const char* format, ...) { return print(&_ZSt4cout, format); }
int fprintf(void* stream, const char* format, ...) { return print(stream, format); }
int fputc(int c, void* stream) {
  note_use(stream == &_ZSt4cout ? kWrittenByC : 0);
  put(stream, (char)c);
  return (unsigned char)c;
}
int putc(int c, void* stream) { return fputc(c, stream); }
int putchar(int c) { return fputc(c, &_ZSt4cout); }
int fputs(const char* text, void* stream) {
  for (u64 i = 0; text[i]; ++i) fputc(text[i], stream);
  return (int)__everyn_unknown();
}
int puts(const char* text) {
  fputs(text, &_ZSt4cout);
  putchar('\n');
  return (int)__everyn_unknown();
}
int fflush(void* stream) {
  if (stream == &_ZSt3cin) __everyn_refuse("fflush(stdin)");
  return 0;
}

static void* cpp_stream(void* stream) {
  note_use(stream == &_ZSt4cout ? kWrittenByCpp : 0);
  return stream;
}
void* _ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l(
    void* stream, const char* text, long length) {
  for (long i = 0; i < length; ++i) put(stream, text[i]);
  return cpp_stream(stream);
}
void* _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c(void* stream, char c) {
  put(stream, c);
  return cpp_stream(stream);
}
void* _ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_(void* stream) {
  put(stream, '\n');
  return cpp_stream(stream);
}
void* _ZNSo5flushEv(void* stream) { return stream; }

#define OUTPUT_OPERATOR(letter, type)                \
  void* _ZNSolsE##letter(void* stream, type value) { \
    put_number(stream);                              \
    return cpp_stream(stream);                       \
  }
OUTPUT_OPERATOR(b, _Bool)
OUTPUT_OPERATOR(s, short)
OUTPUT_OPERATOR(t, short)
OUTPUT_OPERATOR(i, int)
OUTPUT_OPERATOR(j, int)
OUTPUT_OPERATOR(l, long)
OUTPUT_OPERATOR(m, long)
OUTPUT_OPERATOR(x, long)
OUTPUT_OPERATOR(y, long)

/* Input */

static int read_number(void* stream, int use, u64* number) {
  if (!games || stream != &_ZSt3cin) __everyn_refuse("reading anything but the games");
  note_use(use);
  before_newline = numbers_read <= games;
  if (before_newline) *number = numbers[numbers_read++];
  return before_newline;
}

static void store(void* to, u64 number, u64 size, int is_signed) {
  if (is_signed && size == 8 && numbers_read > 1) everyn_reads_signed = 1;
  memcpy(to, &number, size);
}

/* A number that does not fit stops at the end of the range of long, and is then cut. */
static int scan(void* stream, const char* format) {
  int count = 0;
  for (u64 i = 0; format[i]; ++i) {
    if (is_one_of(format[i], " \t\n")) {
      before_newline = 0;
      continue;
    }
    if (format[i++] != '%') __everyn_refuse("this format of scanf");
    u64 size = 4, number;
    for (; format[i] == 'h'; ++i) size /= 2;
    for (; is_one_of(format[i], "lLjz"); ++i) size = 8;
    if (is_one_of(format[i], "*0123456789xo")) __everyn_refuse("this format of scanf");
    if (!size || !is_one_of(format[i], "diu")) __everyn_refuse("reading N as text or as a float");
    if (!read_number(stream, kReadByC, &number)) return count ? count : -1;
    int is_signed = format[i] != 'u';
    if (is_signed && number >> 63) number = -1UL >> 1;
    store((void*)__everyn_argument(count++), number, size, is_signed);
  }
  return count;
}

int scanf(const char* format, ...) { return scan(&_ZSt3cin, format); }
int fscanf(void* stream, const char* format, ...) { return scan(stream, format); }
int __isoc99_scanf(const char* format, ...) { return scan(&_ZSt3cin, format); }
int __isoc99_fscanf(void* stream, const char* format, ...) { return scan(stream, format); }

/* A number that does not fit gives the largest of its type, and the stream fails. */
static void* extract(void* stream, void* to, u64 size, int is_signed) {
  u64 number, largest = -1UL >> (64 - 8 * size + is_signed);
  if (cin_has_failed || !read_number(stream, kReadByCpp, &number)) {
    cin_has_failed = 1;
  } else {
    cin_has_failed = number > largest;
    store(to, cin_has_failed ? largest : number, size, is_signed);
  }
  return stream;
}

#define INPUT_OPERATOR(letter, size, is_signed) \
  void* _ZNSirsER##letter(void* stream, void* to) { return extract(stream, to, size, is_signed); }
INPUT_OPERATOR(s, 2, 1)
INPUT_OPERATOR(t, 2, 0)
INPUT_OPERATOR(i, 4, 1)
INPUT_OPERATOR(j, 4, 0)
INPUT_OPERATOR(l, 8, 1)
INPUT_OPERATOR(m, 8, 0)
INPUT_OPERATOR(x, 8, 1)
INPUT_OPERATOR(y, 8, 0)

/* cin.ignore(count, '\n'), just after a number. */
void* _ZNSi6ignoreEli(void* stream, long count, int until) {
  if (cin_has_failed) return stream;
  if (stream != &_ZSt3cin || !before_newline || count < 1 || until != '\n')
    __everyn_refuse("reading N as text or as a float");
  before_newline = 0;
  return stream;
}

/* fail(), tie() and sync_with_stdio(). The other tests of a stream's state call fail(). */
_Bool _ZNKSt9basic_iosIcSt11char_traitsIcEE4failEv(void* base) {
  if (base != _ZSt3cin.hidden) __everyn_refuse("the state of a stream other than cin");
  return cin_has_failed;
}
void* _ZNSt9basic_iosIcSt11char_traitsIcEE3tieEPSo(void* base, void* other) {
  return (void*)__everyn_unknown();
}
_Bool _ZNSt8ios_base15sync_with_stdioEb(_Bool sync) {
  _Bool was_synced = !(uses & kUnsynced);
  if (sync || !was_synced) return was_synced;
  if (uses) __everyn_refuse("sync_with_stdio(false) after input or output");
  uses = kUnsynced;
  return 1;
}
void _ZNSt8ios_base4InitC1Ev(void* init) {}
void _ZNSt8ios_base4InitD1Ev(void* init) {}
