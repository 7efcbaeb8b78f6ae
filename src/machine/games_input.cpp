#include "machine/games_input.hpp"

#include "machine/memory.hpp"
#include "machine/registers.hpp"
#include "text/text.hpp"

namespace everyn::machine {
namespace {

constexpr std::string_view kStreamBuffer = "_ZNSt15basic_streambufIcSt11char_traitsIcEE";
constexpr std::string_view kExtractInteger =
    "_ZNKSt7num_getIcSt19istreambuf_iteratorIcSt11char_traitsIcEEE14_M_extract_int";

// From the ABI of libstdc++.
constexpr u64 kFormatFlags = 24;
constexpr u64 kBases = 0x4A;
constexpr u64 kDecimal = 0x02;
constexpr u64 kEndBit = 2;
constexpr u64 kFailBit = 4;

Word character(char c) { return {8, static_cast<unsigned char>(c)}; }

// The count has one digit, or is 10.
GameText text_of_count(const Word& count) {
  const Word is_ten = count == Word(10);
  return {count,
          choose(is_ten, Word(2), Word(1)),
          {choose(is_ten, character('1'), character('0') + extract(count, 0, 8)), character('0')}};
}

bool is_among(std::string_view names, std::string_view name) {
  return std::ranges::count(split(names, ' '), name) > 0;
}

}  // namespace

GamesInput::GamesInput(Machine& machine, const Games& games)
    : machine_(machine), process_(machine.process), games_(games) {
  machine.hook(
      [this](std::string_view name) -> Machine::Hook {
        if (name.starts_with(kExtractInteger)) {
          const char type = name[name.find('I', kExtractInteger.size()) + 1];
          const unsigned bits = std::map<char, unsigned>{{'t', 16}, {'j', 32}}[type];
          return [=, this](State& state) {
            return extract_from_stream(state, bits == 0 ? 64 : bits, type == 'l' || type == 'x');
          };
        }
        if (name.find("strto") == std::string_view::npos) return nullptr;
        if (name.starts_with("__isoc23_")) name.remove_prefix(9);
        const bool is_signed =
            is_among("strtol strtoll strtoimax __strtol_internal __strtoll_internal", name);
        if (!is_signed &&
            !is_among("strtoul strtoull strtoumax __strtoul_internal __strtoull_internal", name))
          return nullptr;
        return [=, this](State& state) { return convert(state, is_signed); };
      },
      true);
}

Word GamesInput::read_line(State& state, const Word& line, const Datum& buffer) {
  Word size(0);
  std::vector<Datum> bytes(GameText::kMostDigits + 1, Datum::unknown(8));
  for (const auto& [number, inputs] : process_.cases(state, line)) {
    if (number > games_.texts.size()) continue;
    const GameText text = number == 0 ? text_of_count(games_.count) : games_.texts[number - 1];
    const Word is_there = simplified(inputs & ~(games_.count < Word(number)), state.guard);
    const unsigned skipped = number == 0 ? 0 : 1;
    const Word digits = text.length - Word(skipped);
    const Word ahead = games_.texts[number % games_.texts.size()].digits.front();
    size = choose(is_there, digits + Word(1) + resized(Word(number) < games_.count, 64), size);
    for (unsigned i = 0; i < bytes.size(); ++i) {
      Word byte = choose(digits == Word(i), character('\n'), ahead);
      if (i + skipped < text.digits.size())
        byte = choose(Word(i) < digits, text.digits[i + skipped], byte);
      bytes[i] = choose(is_there, Datum(byte), bytes[i]);
    }
  }
  // memchr looks at what follows, though it makes no use of it.
  for (unsigned i = 0; i < kLeastBuffer; ++i) {
    store(process_, state, buffer + Datum(64, i),
          i < bytes.size() ? choose(Word(i) < size, bytes[i], Datum(8, 0)) : Datum(8, 0));
  }
  return size;
}

const GameText* GamesInput::game_that_starts(const State& state, const Datum& character) const {
  const auto found = std::ranges::find_if(games_.texts, [&](const GameText& text) {
    return !ever(state.guard & any(difference(Datum(text.digits.front()), character)));
  });
  return found == games_.texts.end() ? nullptr : &*found;
}

// `next` gives the character at a place, as an int. Returns the one after the digits.
Datum GamesInput::skip_digits(State& state, const GameText& game,
                              const std::function<Datum(State&, unsigned)>& next) {
  std::vector<State> done;
  for (unsigned i = 1; ever(state.guard); ++i) {
    const Datum found = next(state, i);
    const Word byte = process_.number(state, found);
    const Word goes_on = Word(i) < game.length;
    const Word is_own = byte == resized(game.digits[i % GameText::kMostDigits], 32);
    process_.refuse(state, choose(goes_on, ~is_own, byte - byte.like('0') < byte.like(10)),
                    "reading a number from digits that were changed");
    State ended = state;
    ended.guard = state.guard & ~goes_on;
    ended.write(kRax, resized(found, 64));
    state.guard = state.guard & goes_on;
    if (ever(ended.guard)) done.push_back(std::move(ended));
  }
  if (!done.empty()) state = merged(std::move(done));
  return state.read(kRax, 4);
}

// strtol and its like. Any other text is left to the real one.
std::optional<Datum> GamesInput::convert(State& state, bool is_signed) {
  const Datum text = Machine::argument(state, 0);
  const Datum end = Machine::argument(state, 1);
  const Word base = extract(Machine::argument(state, 2).value, 0, 32);
  const GameText* const game = game_that_starts(state, load(process_, state, text, 1));
  if (game == nullptr || !(base.is(10) || base.is(0)) || !end.value.is_constant())
    return std::nullopt;
  skip_digits(state, *game, [&](State& own, unsigned i) {
    return resized(load(process_, own, text + Datum(64, i), 1), 32);
  });
  if (any(process_.defined(state, end)).is(1))
    store(process_, state, end, text + Datum(game->length));
  if (!is_signed) return Datum(game->n);
  reads_n_as_signed_ = true;
  const Datum error = machine_.call(state, process_.image.address_of("__errno_location"), {});
  store(process_, state, error,
        choose(sign_of(game->n), Datum(32, ERANGE), load(process_, state, error, 4)));
  return Datum(choose(sign_of(game->n), Word(low_mask(63)), game->n));
}

// num_get::_M_extract_int(begin, end, stream, errors, value). An iterator is a buffer and a cached
// character, and the last two arguments are on the stack.
std::optional<Datum> GamesInput::extract_from_stream(State& state, unsigned bits, bool is_signed) {
  const Datum buffer = Machine::argument(state, 1);
  const auto call = [&](State& own, std::string_view member) {
    const u64 function = process_.image.address_of(std::string(kStreamBuffer) += member);
    return extract(machine_.call(own, function, {buffer}), 0, 32);
  };
  const Datum flags =
      load(process_, state, Machine::argument(state, 5) + Datum(64, kFormatFlags), 4);
  const Word is_usual = any(buffer.value) & ~any(Machine::argument(state, 3).value) &
                        sign_of(extract(Machine::argument(state, 2).value, 0, 32)) &
                        ((flags.value & flags.value.like(kBases)) == flags.value.like(kDecimal));
  if (ever(state.guard & ~is_usual)) return std::nullopt;
  // A copy looks at the first character, so that the real code can still start afresh.
  State looking = state;
  const GameText* const game = game_that_starts(looking, extract(call(looking, "5sgetcEv"), 0, 8));
  if (game == nullptr) return std::nullopt;
  state = std::move(looking);
  const Word at_end = sign_of(skip_digits(state, *game, [&](State& own, unsigned /*place*/) {
                                return call(own, "6snextcEv");
                              }).value);
  reads_n_as_signed_ |= is_signed;
  const Word most(low_mask(bits - (is_signed ? 1 : 0)));
  const Word overflows = most < game->n;
  const Datum errors = load(process_, state, state.read(kRsp) + Datum(64, 8), 8);
  const Datum value = load(process_, state, state.read(kRsp) + Datum(64, 16), 8);
  store(process_, state, value, Datum(extract(choose(overflows, most, game->n), 0, bits)));
  store(process_, state, errors,
        choose(overflows, Datum(32, kFailBit), load(process_, state, errors, 4)) |
            Datum(choose(at_end, Word(32, kEndBit), Word(32, 0))));
  state.write(kRdx, Datum(64, low_mask(32)));
  return choose(at_end, Datum(64, 0), buffer);
}

}  // namespace everyn::machine
