// Fingerprints of bytes and of files. They tell versions apart and detect accidents, not forgery.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace everyn {

/// XXH3-128 in hexadecimal.
std::string fingerprint(std::string_view bytes);

/// The same of all that `next_piece` gives until it gives nothing.
std::string fingerprint_pieces(const std::function<std::string_view()>& next_piece);

/// The same of a file's bytes, in constant memory. Throws BadInput.
std::string fingerprint_file(const std::string& path);

}  // namespace everyn
