#include "inputs/input_file.hpp"

#include "base/errors.hpp"
#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

class InputLines {
 public:
  InputLines(const Path& path, const ClaimInfo& claim, Range range)
      : name_(quote(path.string())), claim_(claim), range_(range) {}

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

  ValueList finish() && {
    end_line();
    if (inputs_read_ == 0) throw BadInput("{} holds no inputs", name_);
    ValueList values = std::move(values_).finish();
    if (values.size() == 0)
      throw BadInput("{} holds no inputs in {}", name_, inputs_range_text(range_, claim_));
    return values;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw BadInput("{}, line {}: {}", name_, number_, why);
  }

  // Lists copied from C end their lines with a comma, and spreadsheets may quote or pad them.
  std::string_view input_of_line() {
    line_.resize(std::min({line_.size(), line_.find('#'), line_.find("//")}));
    std::erase(line_, '"');
    return trimmed(std::string_view(line_).substr(0, line_.find_last_not_of(",; \t") + 1));
  }

  void end_line() {
    if (const std::string_view text = input_of_line(); !text.empty()) {
      if (++inputs_read_ > kMaxFileInputs)
        refuse(fmt::format("a file may hold at most {} inputs", grouped(kMaxFileInputs)));
      try {
        if (const u64 n = read_input(text, "input", claim_); range_.contains(n)) values_.add(n);
      } catch (const BadInput& error) {
        refuse(error.what());
      }
    }
    line_.clear();
    ++number_;
  }

  std::string name_;
  const ClaimInfo& claim_;
  Range range_;
  std::string line_;
  u64 number_ = 1;
  bool after_return_ = false;
  std::size_t inputs_read_ = 0;
  ValueList::Builder values_;
};

}  // namespace

Inputs read_input_file(const Path& path, const ClaimInfo& claim, Range range) {
  const FileDescriptor file = open_to_read(path);
  InputLines lines(path, claim, range);
  read_text_in_pieces(file, path, [&](std::string_view text) {
    poll_deadline();
    lines.feed(text);
  });
  return Inputs::file(range, std::move(lines).finish(), path.string());
}

}  // namespace everyn
