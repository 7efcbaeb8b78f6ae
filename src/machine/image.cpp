#include "machine/image.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "base/errors.hpp"

namespace everyn::machine {
namespace {

// VEX cannot decode AVX-512, and the string instructions of SSE4.2 are not modelled. glibc then
// picks its plainest routines, which are also the quickest to prove.
constexpr const char* kPlainRoutines =
    "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW,-AVX2,-AVX,-SSE4_2,-SSSE3,-RTM,-ERMS,-FSRM,"
    "-AVX_Fast_Unaligned_Load,Fast_Unaligned_Load";

// Symbols are bound at the start, since the loader's way of doing it later is not modelled.
[[noreturn]] void become(const code_proofs::Build& build) {
  const int nowhere = ::open("/dev/null", O_RDWR);
  for (const int stream : {0, 1, 2}) ::dup2(nowhere, stream);
  for (const auto& [name, value] : build.environment) ::setenv(name.c_str(), value.c_str(), 1);
  ::setenv("LD_BIND_NOW", "1", 1);
  ::setenv("GLIBC_TUNABLES", kPlainRoutines, 1);
  if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0)
    ::execl(build.executable.c_str(), build.executable.c_str(), nullptr);
  std::_Exit(1);
}

bool has_stopped(int pid) {
  int status = 0;
  return ::waitpid(pid, &status, 0) == pid && WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP;
}

// 0 if the kernel did not give the process such a value.
u64 auxiliary_value(int pid, u64 type) {
  std::ifstream vector(fmt::format("/proc/{}/auxv", pid), std::ios::binary);
  for (std::array<u64, 2> entry{}; vector.read(reinterpret_cast<char*>(&entry), sizeof entry);) {
    if (entry[0] == type) return entry[1];
  }
  return 0;
}

bool is_library(const Path& file) {
  return std::ranges::any_of(
      std::array{"libc.so", "libc-2.", "libstdc++.so", "libgcc_s.so", "ld-linux", "ld-2.",
                 "ld-musl"},
      [&](const char* start) { return file.filename().string().starts_with(start); });
}

std::vector<Mapping> mappings_of(int pid) {
  std::vector<Mapping> mappings;
  for (const MappedRange& range : mapped_ranges(pid)) {
    mappings.push_back({range, is_library(range.file)});
    // The kernel's clock changes under the process.
    if (range.file.starts_with("[vvar")) mappings.back().readable = false;
  }
  return mappings;
}

int add_symbols(Dwfl_Module* module, void** /*data*/, const char* /*name*/, Dwarf_Addr /*start*/,
                void* symbols) {
  for (int i = 1, count = dwfl_module_getsymtab(module); i < count; ++i) {
    GElf_Sym symbol{};
    GElf_Addr address = 0;
    const char* const name =
        dwfl_module_getsym_info(module, i, &symbol, &address, nullptr, nullptr, nullptr);
    if (name != nullptr && symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
      static_cast<std::vector<Symbol>*>(symbols)->push_back({name, address});
  }
  return DWARF_CB_OK;
}

// The single operation that an attribute's expression consists of.
std::optional<Dwarf_Op> sole_operation(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&die, name, &attribute), &operations, &count) != 0 || count != 1)
    return std::nullopt;
  return *operations;
}

// `base` is how far the function's frame base lies above its frame pointer. It is 0 for clang,
// which alone keeps rbx for a frame that it has realigned.
void add_scopes(Dwarf_Die die, std::int64_t base, u64 bias, std::vector<Scope>& scopes) {
  if (const auto frame = sole_operation(die, DW_AT_frame_base))
    base = frame->atom == DW_OP_call_frame_cfa ? 16 : 0;
  Scope scope{{kMaxU64, 0}, {}};
  Dwarf_Die child;
  for (int end = dwarf_child(&die, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    add_scopes(child, base, bias, scopes);
    if (dwarf_tag(&die) != DW_TAG_lexical_block) continue;
    const auto place = sole_operation(child, DW_AT_location);
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (Dwarf_Word size = 0;
        place && (place->atom == DW_OP_fbreg || (place->atom == DW_OP_breg3 && base == 0)) &&
        dwarf_formref_die(dwarf_attr(&child, DW_AT_type, &attribute), &type) != nullptr &&
        dwarf_aggregate_size(&type, &size) == 0) {
      scope.variables.push_back(
          {place->atom == DW_OP_breg3, base + static_cast<std::int64_t>(place->number), size});
    }
  }
  if (scope.variables.empty()) return;
  Dwarf_Addr unused = 0;
  Dwarf_Addr first = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &unused, &first, &end)) > 0;)
    scope.code = {std::min(scope.code.first, first + bias),
                  std::max(scope.code.last, end + bias - 1)};
  if (scope.code.first <= scope.code.last) scopes.push_back(std::move(scope));
}

}  // namespace

Image::Image(const code_proofs::Build& build) : pid_(::fork()) {
  if (pid_ < 0) throw RunError("cannot start your code: {}", system_error_text());
  if (pid_ == 0) become(build);
  if (!has_stopped(pid_))
    throw NotModelled("this system does not let everyn use ptrace on a child");
  ::ptrace(PTRACE_SETOPTIONS, pid_, nullptr, PTRACE_O_EXITKILL);
  if (auxiliary_value(pid_, AT_BASE) == 0) throw NotModelled("a static executable is not modelled");
  memory_ = FileDescriptor(::open(fmt::format("/proc/{}/mem", pid_).c_str(), O_RDWR | O_CLOEXEC));
  entry_ = auxiliary_value(pid_, AT_ENTRY);
  random_bytes_ = auxiliary_value(pid_, AT_RANDOM);
  run_to(entry_);
  if (build.opens_library) run_to(address_of("__wrap_main"));
}

Image::~Image() {
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Image::run_to(u64 address) {
  const auto place = static_cast<off_t>(address);
  const std::uint8_t breakpoint = 0xCC;
  std::uint8_t original = 0;
  if (::pread(memory_.get(), &original, 1, place) != 1 ||
      ::pwrite(memory_.get(), &breakpoint, 1, place) != 1 ||
      ::ptrace(PTRACE_CONT, pid_, nullptr, nullptr) != 0 || !has_stopped(pid_) ||
      ::pwrite(memory_.get(), &original, 1, place) != 1 ||
      ::ptrace(PTRACE_GETREGS, pid_, nullptr, &registers_) != 0 || --registers_.rip != address ||
      ::ptrace(PTRACE_SETREGS, pid_, nullptr, &registers_) != 0) {
    throw NotModelled("the build does not start with all of its symbols bound");
  }
  const std::filesystem::directory_iterator threads(fmt::format("/proc/{}/task", pid_));
  if (std::distance(threads, {}) != 1) throw NotModelled("a library's own thread is not modelled");
  look_around();
}

void Image::look_around() {
  mappings_ = mappings_of(pid_);
  // The usual search for a separate file of DWARF may ask a server.
  static const Dwfl_Callbacks callbacks{dwfl_linux_proc_find_elf,
                                        [](auto... /*unused*/) { return -1; }, nullptr, nullptr};
  symbols_.clear();
  modules_.reset(dwfl_begin(&callbacks), dwfl_end);
  dwfl_linux_proc_report(modules_.get(), pid_);
  dwfl_report_end(modules_.get(), nullptr, nullptr);
  dwfl_getmodules(modules_.get(), add_symbols, &symbols_, 0);
}

const Mapping* Image::mapping_at(u64 address) const {
  const auto found = std::ranges::upper_bound(mappings_, address, {}, &Mapping::end);
  return found != mappings_.end() && found->first <= address ? &*found : nullptr;
}

void Image::read(u64 address, std::span<std::byte> bytes) const {
  std::ranges::fill(bytes, std::byte{0});
  const Mapping* const mapping = mapping_at(address);
  if (mapping == nullptr || !mapping->readable) return;
  if (::pread(memory_.get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) <= 0)
    throw NotModelled("the memory of the build cannot be read");
}

u64 Image::address_of(std::string_view name) const {
  const auto found = std::ranges::find(symbols_, name, &Symbol::name);
  if (found == symbols_.end())
    throw NotModelled(fmt::format("the build has no symbol {}; do not strip it", name));
  return found->address;
}

std::optional<Place> Image::user_line_at(u64 address) const {
  // libdw's own search needs a table of ranges, which clang does not write.
  Dwfl_Module* const module = dwfl_addrmodule(modules_.get(), address);
  Dwarf_Addr bias = 0;
  Dwarf_Line* found = nullptr;
  for (Dwarf_Die* unit = nullptr;
       found == nullptr && (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    if (dwarf_haspc(unit, address - bias) == 1) found = dwarf_getsrc_die(unit, address - bias);
  }
  int line = 0;
  const char* const name =
      dwarf_lineno(found, &line) == 0 ? dwarf_linesrc(found, nullptr, nullptr) : nullptr;
  if (name == nullptr || line <= 0) return std::nullopt;
  const std::string file = Path(name).lexically_normal();
  for (const char* mark : {"/include/c++/", "/libstdc++-v3/", "/usr/include/", "/lib/gcc/",
                           "/lib/clang/", "/rustc/", "/proc/self/", "everyn's addition"}) {
    if (file.find(mark) != std::string::npos) return std::nullopt;
  }
  const std::string here = std::filesystem::current_path() / "";
  return Place{file.starts_with(here) ? file.substr(here.size()) : file,
               static_cast<unsigned>(line)};
}

std::string_view Image::function_at(u64 address) const {
  const char* const name = dwfl_module_addrname(dwfl_addrmodule(modules_.get(), address), address);
  return name != nullptr ? name : "";
}

std::string Image::offset_text(u64 address) const {
  const Mapping* const own = mapping_at(address);
  if (own == nullptr) return "";
  if (own->file == mapping_at(entry_)->file) return std::string(function_at(address));
  return fmt::format("{}+{:#x}", Path(own->file).filename().string(),
                     address - std::ranges::find(mappings_, own->file, &Mapping::file)->first);
}

std::vector<Scope> Image::scopes() const {
  std::vector<Scope> scopes;
  Dwfl_Module* const module = dwfl_addrmodule(modules_.get(), entry_);
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;)
    add_scopes(*unit, 0, bias, scopes);
  return scopes;
}

}  // namespace everyn::machine
