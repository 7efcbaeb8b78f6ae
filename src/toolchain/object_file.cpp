#include "toolchain/object_file.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <memory>

#include "os/fingerprint.hpp"

namespace everyn::toolchain {
namespace {

using detail::Format;

// Nothing stands for void.
using Die = std::optional<Dwarf_Die>;

Die type_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr)
    return std::nullopt;
  return type;
}

int tag_of(Die die) { return die ? dwarf_tag(&*die) : 0; }

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::vector<Dwarf_Die> children_of(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

// GCC puts the words of these names in an order that nobody types.
std::string usual_name(const std::string& name) {
  for (const char* size : {"short", "long", "long long"}) {
    if (name == fmt::format("{} int", size)) return size;
    if (name == fmt::format("{} unsigned int", size)) return fmt::format("unsigned {}", size);
  }
  return name;
}

std::string text_of(Die type) {
  if (!type) return "void";
  switch (tag_of(type)) {
    case DW_TAG_pointer_type: return text_of(type_of(*type)) + '*';
    case DW_TAG_reference_type: return text_of(type_of(*type)) + '&';
    case DW_TAG_rvalue_reference_type: return text_of(type_of(*type)) + "&&";
    case DW_TAG_const_type: return "const " + text_of(type_of(*type));
    default: break;
  }
  const std::string name = text_or_empty(dwarf_diename(&*type));
  return name.empty() ? text_of(type_of(*type)) : usual_name(name);
}

std::optional<detail::Type> number_of(Die type) {
  if (!type || dwarf_peel_type(&*type, &*type) != 0 || tag_of(type) != DW_TAG_base_type)
    return std::nullopt;
  Dwarf_Attribute attribute;
  Dwarf_Word encoding = 0;
  dwarf_formudata(dwarf_attr(&*type, DW_AT_encoding, &attribute), &encoding);
  const auto bits = static_cast<unsigned>(8 * dwarf_bytesize(&*type));
  const std::string name = text_of(type);
  if (encoding == DW_ATE_boolean) return {{Format::unsigned_integer, 1}};
  if (encoding == DW_ATE_float) {
    if (bits == 32 || bits == 64) return {{bits == 32 ? Format::float32 : Format::float64, bits}};
    if (name == "_Float16" || name == "long double")
      return {{bits == 16 ? Format::float16 : Format::long_double, bits}};
  }
  // The size of a _BitInt is rounded up, so it does not say which values it has.
  if (bits > 64 || name.find("Int") != std::string::npos) return std::nullopt;
  if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
    return {{Format::signed_integer, bits}};
  if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char || encoding == DW_ATE_UTF)
    return {{Format::unsigned_integer, bits}};
  return std::nullopt;
}

DeclaredType declared_type(Die type, bool is_c) {
  DeclaredType declared{text_of(type)};
  if (!type || dwarf_peel_type(&*type, &*type) != 0) return declared;
  const int tag = tag_of(type);
  const bool is_indirect = tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type;
  const bool is_input = is_indirect && tag_of(type_of(*type)) == DW_TAG_const_type;
  if (tag == DW_TAG_pointer_type && !is_input) declared.written = number_of(type_of(*type));
  // In C, an enumeration is its underlying type.
  if (is_input || (is_c && tag == DW_TAG_enumeration_type)) type = type_of(*type);
  declared.number = number_of(type);
  declared.is_pointer = tag == DW_TAG_pointer_type;
  return declared;
}

Signature signature_of(Dwarf_Die function, bool is_c) {
  Signature signature{text_or_empty(dwarf_diename(&function)),
                      declared_type(type_of(function), is_c)};
  signature.file = text_or_empty(dwarf_decl_file(&function));
  signature.is_external = dwarf_hasattr(&function, DW_AT_external) != 0;
  for (const Dwarf_Die& child : children_of(function)) {
    if (tag_of(child) == DW_TAG_formal_parameter)
      signature.parameters.push_back(declared_type(type_of(child), is_c));
    if (tag_of(child) == DW_TAG_unspecified_parameters) signature.parameters.push_back({"..."});
  }
  return signature;
}

void add_types(Dwarf_Die unit, ObjectFile& object) {
  Dwarf_Attribute producer;
  object.is_by_clang |=
      std::string(text_or_empty(dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &producer))))
          .find("clang") != std::string::npos;
  const int language = dwarf_srclang(&unit);
  const bool is_c = language == DW_LANG_C89 || language == DW_LANG_C99 || language == DW_LANG_C11;
  // Fortran's DWARF does not show that it passes by address.
  const bool is_cpp = language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
                      language == DW_LANG_C_plus_plus_14;
  for (Dwarf_Die die : children_of(unit)) {
    if (dwarf_hasattr(&die, DW_AT_name) == 0) continue;
    if ((is_c || is_cpp) && tag_of(die) == DW_TAG_subprogram &&
        dwarf_hasattr(&die, DW_AT_declaration) == 0)
      object.functions.push_back(signature_of(die, is_c));
    if (text_or_empty(dwarf_diename(&die)) != "everyn_function") continue;
    Die type = die;
    while (type && tag_of(type) != DW_TAG_subroutine_type) type = type_of(*type);
    if (type) object.pointee = signature_of(*type, is_c);
  }
}

void add_symbols(Dwfl_Module* module, ObjectFile& object) {
  GElf_Addr address = 0;
  GElf_Ehdr header{};
  gelf_getehdr(dwfl_module_getelf(module, &address), &header);
  object.is_shared = header.e_type == ET_DYN;
  for (int i = 1, count = dwfl_module_getsymtab(module); i < count; ++i) {
    GElf_Sym symbol{};
    const std::string name = text_or_empty(
        dwfl_module_getsym_info(module, i, &symbol, &address, nullptr, nullptr, nullptr));
    if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
    const std::string plain = name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
    const std::size_t open = std::min(plain.find('('), plain.size());
    object.symbols.push_back({name, plain.substr(0, open), plain.substr(open),
                              symbol.st_shndx != SHN_UNDEF,
                              GELF_ST_BIND(symbol.st_info) == STB_WEAK});
  }
}

}  // namespace

ObjectFile read_object(const Path& file) {
  // The usual search for a separate file of DWARF may ask a server.
  const Dwfl_Callbacks callbacks{nullptr, [](auto... /*unused*/) { return -1; },
                                 dwfl_offline_section_address, nullptr};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  dwfl_report_offline(session.get(), "", file.c_str(), -1);
  dwfl_report_end(session.get(), nullptr, nullptr);
  ObjectFile object;
  dwfl_getmodules(
      session.get(),
      [](Dwfl_Module* module, void** /*data*/, const char* /*name*/, Dwarf_Addr /*start*/,
         void* found) {
        add_symbols(module, *static_cast<ObjectFile*>(found));
        return int{DWARF_CB_OK};
      },
      &object, 0);
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_nextcu(session.get(), unit, &bias)) != nullptr;)
    add_types(*unit, object);
  return object;
}

std::string fingerprint_of_code(const Path& executable) {
  const FileDescriptor file = open_to_read(executable);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr),
                                                elf_end);
  std::string parts;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || (header.sh_flags & SHF_ALLOC) == 0) continue;
    const Elf_Data* const data = elf_rawdata(section, nullptr);
    parts += fmt::format("{} {} ", header.sh_addr, header.sh_size);
    if (data != nullptr && data->d_buf != nullptr)
      parts += fingerprint({static_cast<const char*>(data->d_buf), data->d_size});
  }
  return parts.empty() ? fingerprint_file(executable) : fingerprint(parts);
}

std::string Signature::text() const {
  Words texts;
  for (const DeclaredType& parameter : parameters) texts.push_back(parameter.text);
  return fmt::format("{} {}({})", result.text, name, joined(texts, ", "));
}

Path defining_source(const Signature& function, const Path& source) {
  std::error_code missing;
  const bool is_same = std::filesystem::equivalent(function.file, source, missing);
  return is_same || !std::filesystem::exists(function.file, missing) ? source : Path(function.file);
}

bool ObjectFile::defines(std::string_view symbol) const {
  return std::ranges::any_of(symbols,
                             [&](const Symbol& s) { return s.is_defined && s.name == symbol; });
}

}  // namespace everyn::toolchain
