// Everything that reads a user's text reads UTF-8, and Windows may have saved it otherwise.
#pragma once

#include <string>
#include <string_view>

namespace everyn {

bool has_utf16_mark(std::string_view bytes);

/// Without its byte-order mark, and converted if that says UTF-16. Throws BadInput, which names it.
std::string decoded_text(std::string bytes, std::string_view name);

}  // namespace everyn
