#include "interpreter/definitions.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace everyn::interpreter {
namespace {

// Those on integers and pointers, as floating-point arithmetic is refused anyway.
constexpr std::string_view kBuiltins =
    " abs labs llabs imaxabs ffs ffsl ffsll ffsimax isalnum isalpha isascii isblank iscntrl isdigit"
    " isgraph islower isprint ispunct isspace isupper isxdigit toascii tolower toupper iswalnum"
    " iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper"
    " iswxdigit towlower towupper bcmp bcopy bzero index rindex memchr memcmp memcpy memmove"
    " mempcpy memset stpcpy stpncpy strcasecmp strcat strchr strcmp strcpy strcspn strdup strlen"
    " strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr wcschr"
    " wcscmp wcslen wcsncmp wmemchr wmemcmp alloca aligned_alloc calloc free malloc posix_memalign"
    " realloc abort exit _exit _Exit fprintf fputc fputs fscanf fwrite printf putc putchar puts"
    " scanf snprintf sprintf sscanf vfprintf vprintf vsnprintf vsprintf"
    // Compilers may leave out a call of new or delete.
    " _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t ";

}  // namespace

void refuse_hidden_effects(LLVMModuleRef module) {
  std::size_t length = 0;
  const char* const assembly = LLVMGetModuleInlineAsm(module, &length);
  for (const std::string_view line : split({assembly, length}, '\n')) {
    // libstdc++ names one of its symbols so.
    if (!line.empty() && line != ".globl _ZSt21ios_base_library_initv")
      throw NotModelled("assembly outside a function");
  }
  for (IrValue f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f)) {
    if (LLVMIsDeclaration(f) != 0 || LLVMGetLinkage(f) == LLVMInternalLinkage ||
        kBuiltins.find(fmt::format(" {} ", ir_name(f))) == std::string_view::npos) {
      continue;
    }
    if (const auto place = place_of_function(f)) {
      throw NotModelled(fmt::format("a definition of the library's function {}{}", readable_name(f),
                                    place->text()));
    }
  }
}

}  // namespace everyn::interpreter
