// One side of `everyn equal`: from what was typed, such as old/hash.c:mix, to a function that runs.
#pragma once

#include "code_proofs/prover.hpp"
#include "equal/call_text.hpp"

namespace everyn::equal {

struct FunctionName {
  Path where;
  std::string function;         ///< A name or a declaration.
  bool must_be_its_own = true;  ///< Else it may come from a library that the file uses.

  [[nodiscard]] bool is_exact() const { return where == "mpfr"; }

  /// Reads WHERE:FUNCTION. Throws BadInput.
  static FunctionName parse(const std::string& typed);
};

struct BuiltFunction {
  LoadedFunction function;
  Judged judged;
  code_proofs::Code code{};
};

/// Its functions throw BadInput.
class NamedFunction {
 public:
  /// `other` is the first side, so that a file which has both is looked into only once.
  NamedFunction(FunctionName typed, toolchain::Builder& builder, const NamedFunction* other);

  /// A bare name in a binary may have no parameters, until it takes the other side's types.
  [[nodiscard]] const toolchain::Signature& signature() const { return signature_; }
  void take_types_of(const NamedFunction* other);

  /// Builds it and starts it once. `scratch` outlives the result.
  BuiltFunction load(const std::string& role, const CallPlan& plan,
                     const std::shared_ptr<LoadedCode>& code, const Path& scratch);

 private:
  void open_source(toolchain::Language language, const NamedFunction* other);
  bool open_binary();
  bool find_types();
  [[nodiscard]] std::string symbol_in_binary() const;
  void require_fit_with_symbol();
  [[nodiscard]] std::string pointer_into_binary() const;
  [[nodiscard]] std::string declared_pointer() const;
  [[nodiscard]] std::string defining_file(const toolchain::Executable& built,
                                          const std::optional<Path>& library) const;

  FunctionName typed_;
  toolchain::Builder& builder_;
  std::string name_;
  toolchain::Source source_;
  enum class Kind : std::uint8_t { source, linked, shared };

  Kind kind_ = Kind::source;
  std::vector<toolchain::Symbol> symbols_;  // of a binary
  std::string symbol_;                      // in the binary
  std::string unmask_;                      // makes the name mean the function, and no later macro
  std::string pointer_;                     // defines everyn_function, after a source
  toolchain::Signature signature_;
  Words notes_;
};

}  // namespace everyn::equal
