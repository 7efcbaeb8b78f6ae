#include "inputs/input_file.hpp"

#include "base/errors.hpp"
#include "inputs/input_line.hpp"
#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "os/console.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

class InputLines {
 public:
  using Take = std::function<void(const Keys&)>;

  InputLines(const Path& path, const ClaimInfo& claim, std::size_t most, Take take)
      : path_(path), claim_(claim), most_(most), take_(std::move(take)) {}

  void read() {
    read_text_in_pieces(open_to_read(path_), path_, [&](std::string_view text) {
      poll_deadline();
      feed(text);
    });
    end_line();
    if (inputs_read_ == 0) throw BadInput("{} holds no inputs", quote(path_.string()));
  }

 private:
  // A line ends with LF, CR LF, or CR alone.
  void feed(std::string_view text) {
    for (const char c : text) {
      const bool ends_pair = c == '\n' && after_return_;
      after_return_ = c == '\r';
      if (ends_pair) continue;
      if (c == '\n' || c == '\r') {
        end_line();
      } else if (line_ += c; line_.size() > kMaxInputLineBytes) {
        refuse(fmt::format("it is longer than {} bytes", grouped(kMaxInputLineBytes)));
      }
    }
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw BadInput("{}, line {}: {}", quote(path_.string()), number_, why);
  }

  void end_line() {
    try {
      // A header is there again where two files were joined.
      const std::string text = input_of_line(line_, std::max<std::size_t>(claim_.axes.size(), 1));
      if (!text.empty() && text != header_) read_line(text);
    } catch (const BadInput& error) {
      refuse(error.what());
    }
    line_.clear();
    ++number_;
  }

  void read_line(const std::string& text) {
    if (inputs_read_ == 0 && header_.empty() && is_header(text)) {
      header_ = text;
      inform(fmt::format("{}, line {}: taking {} as a header", quote(path_.string()), number_,
                         quote(text)));
      return;
    }
    if (++inputs_read_ > most_) throw BadInput("a file may hold at most {} inputs", grouped(most_));
    if (const auto keys = read_input(text, "input", claim_)) take_(*keys);
  }

  const Path& path_;
  const ClaimInfo& claim_;
  std::size_t most_;
  Take take_;
  std::string line_;
  std::string header_;
  u64 number_ = 1;
  bool after_return_ = false;
  std::size_t inputs_read_ = 0;
};

}  // namespace

Inputs read_input_file(const Path& path, const ClaimInfo& claim, Range range) {
  ValueList::Builder builder;
  InputLines(path, claim, kMaxFileInputs, [&](const Keys& keys) {
    if (const u64 n = n_at(claim.axes, keys); range.contains(n)) builder.add(n);
  }).read();
  ValueList values = std::move(builder).finish();
  if (values.size() == 0)
    throw BadInput("{} holds no inputs in {}", quote(path.string()),
                   inputs_range_text(range, claim));
  return Inputs::file(range, std::move(values), path.string());
}

std::vector<Keys> read_input_keys(const Path& path, const ClaimInfo& claim) {
  std::vector<Keys> inputs;
  InputLines(path, claim, kMaxFileKeys, [&](const Keys& keys) { inputs.push_back(keys); }).read();
  if (inputs.empty()) throw BadInput("{} holds no inputs in the range", quote(path.string()));
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  return inputs;
}

}  // namespace everyn
