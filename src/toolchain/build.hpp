// Builds a user's code into executables, as their own build would. What is in a file is learnt from
// the compiler and the linker, and never from its text.
#pragma once

#include "toolchain/compiler.hpp"
#include "toolchain/host.hpp"
#include "toolchain/object_file.hpp"

namespace everyn::toolchain {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{1} << 20U;

/// A unit that compiles and links.
struct Source {
  Unit unit;
  ObjectFile contents{};
  Path host_object{};  ///< host.c, built with the same compiler and flags.
  Path idle_host{};    ///< The two linked. It loads all that the code needs, and calls nothing.

  /// What a report must say if the file was not built just as it is.
  [[nodiscard]] Words notes() const;
};

/// The start-up code then calls host.c's __wrap_main, so a main() of the user's needs no renaming.
inline constexpr const char* kWrapMain = "-Wl,--wrap=main";

/// What an executable is made from: the source alone if it is a program, and else with host.c.
struct Recipe {
  Source source;
  std::string addition{};  ///< It defines everyn_serve().
};

struct Executable {
  Path path;

  /// The objects and archives that the linker read, and those in which it found a traced symbol.
  std::vector<Path> link_inputs{};
  std::vector<Path> definers{};
  std::size_t definitions = 0;  ///< Of the traced symbols, in those and in what was compiled now.
};

/// Its functions throw BadInput, with the compiler's or the linker's own message.
class Builder {
 public:
  explicit Builder(const process::ScratchFolder& scratch) : scratch_(scratch) {}

  /// The file as it is if it builds alone. Otherwise it is a fragment, and gets standard headers.
  Source open(const Path& file, Language language);

  /// No text of the user's: only the C library's declarations. It goes by the name of `file`.
  Source open_c_library(const Path& file, Language language);

  /// What `declaration`, which defines the pointer everyn_function, makes that point to. Nothing if
  /// it does not compile after the source; last_message() then says why.
  std::optional<Signature> type_of(const Source& source, std::string_view declaration);
  [[nodiscard]] std::string last_message(const Source& source, std::string_view problem) const;

  /// The source with its own main().
  Executable program(const Source& source);

  /// The source and `addition`, which defines everyn_serve(), with host.c in place of any main().
  Executable host(const Source& source, std::string_view addition, const Words& inputs = {},
                  const Words& traced_symbols = {});

 private:
  Source first_that_builds(const std::vector<Unit>& readings);
  bool compiles(const Unit& unit, std::string_view text, const Words& options,
                const Words& inputs = {});
  std::optional<ObjectFile> inspect(const Unit& unit, std::string_view addition,
                                    const Path& object);
  std::optional<Executable> link(const Unit& unit, std::string_view text, const Words& inputs,
                                 const Words& options);
  Path new_file(std::string_view ending);

  const process::ScratchFolder& scratch_;
  process::Captured last_;
  unsigned files_ = 0;
};

/// Defines everyn_function as a pointer to the function of that name.
std::string pointer_to(const std::string& name, Language language);

}  // namespace everyn::toolchain
