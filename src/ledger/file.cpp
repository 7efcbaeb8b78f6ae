#include "ledger/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text/text.hpp"
#include "ledger/format.hpp"
#include "ledger/history.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMaxLedgerBytes = std::size_t{256} << 20U;

// Two names for one ledger must share its lock and its previous copy.
Path followed(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_symlink(path, ignored) ? std::filesystem::weakly_canonical(path)
                                                    : path;
}

Path beside(const Path& path, const char* suffix) { return followed(path) += suffix; }

Ledger read_one(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    throw BadInput("{} is not an everyn ledger; name an ordinary file", quote(path.string()));
  }
  return parse_ledger(read_file(path, kMaxLedgerBytes), path.string());
}

Ledger read_previous(const Path& path, const DamagedLedger& damage, const Warn& warn) {
  const Path previous = beside(path, ".prev");
  const std::string problem =
      fmt::format("ledger {} is damaged: {}", quote(path.string()), printable(damage.what()));
  try {
    Ledger ledger = read_one(previous);
    warn(fmt::format("{}; using the previous copy {}", problem, quote(previous.string())));
    return ledger;
  } catch (const std::runtime_error&) {
    throw BadInput(
        "{}, and there is no good previous copy; restore it, or remove it to start again", problem);
  }
}

bool still_named(const FileDescriptor& file, const Path& path) {
  struct stat held{};
  struct stat named{};
  return ::fstat(file.get(), &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

}  // namespace

Ledger read_ledger(const Path& path, const Warn& warn) {
  try {
    return read_one(path);
  } catch (const DamagedLedger& damage) {
    return read_previous(path, damage, warn);
  }
}

LedgerFile::LedgerFile(const Path& path, Warn warn)
    : path_(followed(path)), warn_(std::move(warn)) {
  if (path.empty()) throw BadInput("the ledger's file name is empty; name a file");
  lock();
}

LedgerFile::~LedgerFile() {
  if (lock_) ::unlink(beside(path_, ".lock").c_str());
}

// fcntl locks, unlike flock on old kernels, reach across NFS.
void LedgerFile::lock() {
  const Path name = beside(path_, ".lock");
  // The last holder removes the file, so a lock may turn out to be on a file that is gone.
  do {
    lock_ = FileDescriptor(::open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock_)
      throw RunError("cannot write ledger {}: {}", quote(path_.string()), system_error_text());
    struct flock whole{};
    whole.l_type = F_WRLCK;
    if (::fcntl(lock_.get(), F_SETLK, &whole) == 0) continue;
    if (errno == EACCES || errno == EAGAIN) {
      throw BadInput(
          "ledger {} is in use by another process; wait for it, or use `everyn report` to look",
          quote(path_.string()));
    }
    warn_(fmt::format("cannot lock {}: {}; take care to run only one process on it",
                      quote(path_.string()), system_error_text()));
    return;
  } while (!still_named(lock_, name));
}

std::optional<Ledger> LedgerFile::load() {
  if (std::error_code ignored; !std::filesystem::exists(path_, ignored)) return std::nullopt;
  try {
    return read_one(path_);
  } catch (const DamagedLedger& damage) {
    damaged_ = true;
    return read_previous(path_, damage, warn_);
  }
}

void LedgerFile::save(Ledger& ledger) {
  fold_old_legs(ledger.legs);
  replace_file(path_, ledger_text(ledger), beside(path_, damaged_ ? ".damaged" : ".prev"));
  damaged_ = false;
}

}  // namespace everyn
