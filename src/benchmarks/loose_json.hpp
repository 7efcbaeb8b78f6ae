// Benchmarks print JSON that a strict parser refuses: with other output around it, bare NaN,
// Windows paths whose backslashes are not escaped, and bytes that are not UTF-8. This finds the
// objects in such text and mends those slips. What is broken in any other way stays broken.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace everyn::benchmarks {

inline constexpr std::size_t kMaxJsonDepth = 64;

/// Takes the next object off `text`, or all that is left if the object never closes. Throws
/// BadInput if it nests too deep.
std::optional<std::string> next_object(std::string_view& text);

/// Whether it has a key by which a format of results is known.
bool mentions_results(std::string_view text);

/// Whether it was meant as JSON, whole or not. A log line such as "[1/3] done" was not.
bool looks_like_json(std::string_view text);

}  // namespace everyn::benchmarks
