#include "inputs/input_reader.hpp"

#include <charconv>

#include "base/errors.hpp"
#include "inputs/floats.hpp"
#include "inputs/input_text.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::string_view kOutOfRange =
    "in its type that would be 0 or infinity; if that is meant, write 0 or inf";

/// A piece of typed text, with what is needed to refuse it.
struct Typed {
  std::string_view text;
  std::string_view what;

  [[noreturn]] void refuse(std::string_view why) const {
    throw BadInput("{} {}: {}", what, quote(text), why);
  }
};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const auto same_letter = [](char typed, char wanted) {
    return typed == wanted || (typed >= 'A' && typed <= 'Z' && typed - 'A' + 'a' == wanted);
  };
  if (!std::ranges::equal(text.substr(0, prefix.size()), prefix, same_letter)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_minus(std::string_view& text) {
  if (take_prefix(text, "+")) return false;
  return take_prefix(text, "-") || take_prefix(text, "\u2212");
}

std::optional<u64> read_nan(std::string_view text, FloatFormat floats) {
  const bool signals = take_prefix(text, "snan");
  if (signals && text.empty()) return floats.infinity() | floats.smallest_normal() >> 2U;
  if (signals || (!take_prefix(text, "nan") && !take_prefix(text, "qnan"))) return std::nullopt;
  if (text.empty() || text == "(ind)") return floats.quiet_nan();
  if (!take_prefix(text, "(0x") || !text.ends_with(')')) return std::nullopt;
  u64 payload = 0;
  const char* const end = &text.back();
  const bool read = std::from_chars(std::to_address(text.begin()), end, payload, 16).ptr == end;
  if (!read || payload == 0 || payload >= floats.smallest_normal()) return std::nullopt;
  return floats.infinity() | payload;
}

// Microsoft's printf wrote 1.#INF00 and the like.
std::string_view without_microsoft_form(std::string_view text) {
  if (!text.starts_with("1.#")) return text;
  const std::string_view name = text.substr(3, text.find_last_not_of('0') - 2);
  if (name == "IND") return "nan";
  return name == "INF" || name == "QNAN" || name == "SNAN" ? name : text;
}

// A decimal is rounded once, straight to the type, as a literal of that type is.
template <class Float>
double read_size(const Typed& typed, std::string_view digits, std::chars_format form) {
  Float size = 0;
  const char* const end = std::to_address(digits.end());
  const auto [rest, error] = std::from_chars(std::to_address(digits.begin()), end, size, form);
  const std::string_view suffix(rest, end);
  if (error == std::errc::invalid_argument || digits.starts_with('-') || std::isnan(size) ||
      (!suffix.empty() && (suffix.size() > 1 || suffix.find_first_of("fFlL") != 0))) {
    typed.refuse("write a number such as -1.5, 1e-3, 0x1.8p-3 or inf");
  }
  if (error != std::errc()) typed.refuse(kOutOfRange);
  return size;
}

u64 read_float(const Typed& typed, unsigned width) {
  const FloatFormat floats(width);
  std::string_view text = typed.text;
  const u64 sign = take_minus(text) ? floats.sign() : 0;
  text = without_microsoft_form(text);
  if (const auto nan = read_nan(text, floats)) return sign | *nan;
  const bool hexadecimal = take_prefix(text, "0x");
  if (hexadecimal && text.find_first_of("pP.") == std::string_view::npos && text != "0")
    typed.refuse("a float is read as a value, not as bits; a hex float has an exponent: 0x1.8p+0");
  const auto form = hexadecimal ? std::chars_format::hex : std::chars_format::general;
  const double size = width == 32 && !hexadecimal ? read_size<float>(typed, text, form)
                                                  : read_size<double>(typed, text, form);
  const bool says_float = (text.ends_with('f') || text.ends_with('F')) &&
                          (!hexadecimal || text.find_first_of("pP") != std::string_view::npos);
  if (says_float && width == 64 && static_cast<float>(size) != size)
    typed.refuse(
        "with an f that is another double in C than it is without; take the f off, or write it in "
        "hex");
  const u64 bits = floats.rounded(size, Rounding::nearest);
  if (floats.value_of(bits) != size) {
    if (bits == 0 || bits == floats.infinity()) typed.refuse(kOutOfRange);
    if (hexadecimal) typed.refuse(fmt::format("no {}-bit float has exactly that value", width));
  }
  return sign | bits;
}

// C's suffixes, as in 5ULL, and the ".0" that a table of floats adds. "5.000" may be five thousand.
std::string_view without_integer_suffix(std::string_view text) {
  const std::size_t end = text.find_last_not_of("uUlL") + 1;
  if (end > 0 && text.size() - end <= 3) text = text.substr(0, end);
  const std::size_t point = text.find_last_not_of('0');
  const bool has_zeros = point != std::string_view::npos && text[point] == '.';
  return has_zeros && text.size() - point != 4 ? text.substr(0, point) : text;
}

// Plain digits are by far the most common, and the full parser is slow.
Count read_magnitude(std::string_view text, std::string_view what) {
  text = without_integer_suffix(text);
  u64 value = 0;
  const bool hexadecimal = text.starts_with("0x");
  const char* const end = std::to_address(text.end());
  const auto [rest, error] = std::from_chars(std::to_address(text.begin()) + (hexadecimal ? 2 : 0),
                                             end, value, hexadecimal ? 16 : 10);
  return rest == end && error == std::errc() ? value : parse_number(text, what);
}

// Nothing for an integer that the axis's type cannot hold.
std::optional<u64> read_key(const Typed& typed, const Axis& axis) {
  if (is_float(axis.format)) return axis.key_of(read_float(typed, axis.bits));
  std::string_view text = typed.text;
  if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
  const bool negative = take_minus(text);
  if (negative && text.find_first_of("uU") != std::string_view::npos)
    typed.refuse("in C that is a large positive number; write the one that you mean");
  // In -2^31+5 the sign belongs to the first term alone, so the key is worked out as a whole.
  const Count zero = axis.format == ValueFormat::signed_number ? axis.top_bit() : 0;
  Count key = 0;
  if (negative && text.find_first_of("+-<") != std::string_view::npos) {
    if (text.find('<') != std::string_view::npos) typed.refuse("write it with ^, as in -2^31");
    try {
      key = parse_number(fmt::format("{}-{}", zero, text), typed.what);
    } catch (const BadInput&) {
      typed.refuse("not an integer of its type");
    }
  } else {
    const Count magnitude = read_magnitude(text, typed.what);
    key = negative ? zero - magnitude : zero + magnitude;
  }
  return key <= low_mask(axis.bits) ? std::optional{static_cast<u64>(key)} : std::nullopt;
}

[[noreturn]] void refuse_outside(const Typed& typed, const ClaimInfo& claim,
                                 std::size_t place = 0) {
  if (claim.axes.size() > 1) {
    typed.refuse(fmt::format("outside the domain of {}, whose argument {} is {}",
                             claim_title(claim), place + 1, axis_text(claim.axes[place])));
  }
  typed.refuse(fmt::format("outside the domain of {}, which is {}", claim_title(claim),
                           inputs_range_text(claim.domain, claim)));
}

// With several arguments, the fields are parted by spaces, commas or semicolons.
std::string_view take_field(std::string_view& text, const Axes& axes) {
  if (axes.size() == 1) return std::exchange(text, {});
  const std::string_view field = text.substr(0, text.find_first_of(" \t,;"));
  text = trimmed(text.substr(field.size()));
  if (text.starts_with(',') || text.starts_with(';')) text = trimmed(text.substr(1));
  return field;
}

u64 widened(u64 key, const Axis& axis, End end) {
  const Range both = axis.with_both_zeros({key, key});
  return end == End::from ? both.first : both.last;
}

std::string_view without_brackets(std::string_view text) {
  const bool has_both = (text.starts_with('(') || text.starts_with('{')) &&
                        (text.ends_with(')') || text.ends_with('}'));
  return has_both ? trimmed(text.substr(1, text.size() - 2)) : text;
}

// The ends of all floats are NaNs, which nobody means by an input of `max`.
std::optional<u64> read_field(const Typed& field, const Axis& axis, bool is_bound) {
  if ((field.text == "min" || field.text == "max") && (is_bound || !is_float(axis.format)))
    return field.text == "min" ? axis.keys.first : axis.keys.last;
  return read_key(field, axis);
}

// With an `end`, it is a bound. Otherwise every argument must be there. Nothing for an input that
// --range has left out.
std::optional<Keys> read_typed(const Typed& whole, const ClaimInfo& claim, std::optional<End> end) {
  const Axes& axes = claim.axes;
  std::string_view text =
      axes.size() > 1 ? without_brackets(trimmed(whole.text)) : trimmed(whole.text);
  Keys keys{};
  bool is_inside = true;
  for (std::size_t place = 0; place < axes.size(); ++place) {
    const Axis& axis = axes[place];
    if (text.empty() && place > 0) {
      if (!end) whole.refuse(fmt::format("it needs {}", counted(axes.size(), "argument")));
      keys[place] = end == End::from ? axis.keys.first : axis.keys.last;
      continue;
    }
    const Typed field{take_field(text, axes), whole.what};
    const auto key = read_field(field, axis, end.has_value());
    if (!key) refuse_outside(whole, claim, place);
    is_inside &= axis.keys.contains(*key);
    if (!is_inside && (end || !claim.is_narrowed)) refuse_outside(whole, claim, place);
    keys[place] =
        end ? std::clamp(widened(*key, axis, *end), axis.keys.first, axis.keys.last) : *key;
  }
  if (!text.empty()) whole.refuse(fmt::format("it takes {}", counted(axes.size(), "argument")));
  return is_inside ? std::optional{keys} : std::nullopt;
}

}  // namespace

u64 read_bound(std::string_view text, std::string_view what, const ClaimInfo& claim, End end) {
  if (!claim.axes.empty())
    return n_at(claim.axes, read_typed({text, what}, claim, end).value_or(Keys()));
  const u64 n = parse_number(text, what);
  if (!claim.domain.contains(n)) {
    throw BadInput("{} {}: outside the domain of {}; keep N within {}", what, n, claim_title(claim),
                   range_text(claim.domain));
  }
  return n;
}

std::optional<Keys> read_input(std::string_view text, std::string_view what,
                               const ClaimInfo& claim) {
  const Typed typed{text, what};
  if (!claim.axes.empty()) return read_typed(typed, claim, std::nullopt);
  const auto n = read_key(typed, Axis{});
  if (n && claim.domain.contains(*n)) return Keys{*n};
  if (!n || !claim.is_narrowed) refuse_outside(typed, claim);
  return std::nullopt;
}

void narrow_domain(ClaimInfo& claim, std::span<const std::string> ranges) {
  Axes axes = claim.arguments();
  if (ranges.size() != axes.size()) {
    throw BadInput("{} has {}, so give --range {}, in their order; min..max is all of one",
                   claim_title(claim), counted(axes.size(), "argument"),
                   axes.size() == 1 ? "once" : "once for each");
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Typed typed{ranges[i], "--range"};
    const std::size_t dots = typed.text.find("..");
    if (dots == std::string_view::npos || dots != typed.text.rfind(".."))
      typed.refuse("write A..B, as in 0..255, -1.5..1e3 or min..0");
    const ClaimInfo one{.name = claim.name, .domain = axes[i].keys, .axes = {axes[i]}};
    axes[i].keys = {read_bound(typed.text.substr(0, dots), typed.what, one, End::from),
                    read_bound(typed.text.substr(dots + 2), typed.what, one, End::to)};
    if (axes[i].keys.first > axes[i].keys.last) typed.refuse("its ends must ascend");
  }
  if (!claim.axes.empty()) claim.axes = axes;
  claim.domain = domain_of(axes).value_or(Range());
  claim.is_narrowed = true;
}

}  // namespace everyn
