#include "ledger/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "coverage/consensus.hpp"
#include "ledger/format.hpp"
#include "ledger/history.hpp"
#include "os/mounts.hpp"
#include "os/replace_file.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMaxLedgerBytes = std::size_t{256} << 20U;

// Two names for one ledger must share its lock and its previous copy.
Path beside(const Path& path, const char* suffix) { return follow_links(path) += suffix; }

// An empty file is how `mktemp` hands out a name. With a previous copy, it is a lost write.
bool holds_no_ledger(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(follow_links(path), ignored)) return true;
  return std::filesystem::file_size(path, ignored) == 0 &&
         !std::filesystem::exists(beside(path, ".prev"), ignored);
}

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

bool passes(const Ledger& ledger) {
  const auto part = ledger.own_indices();
  if (!part) return true;
  if (ledger.recheck || !ledger.coverage.covered().contains(RangeSet(*part))) return false;
  const Consensus consensus(ledger.coverage);
  return consensus.covered().contains(RangeSet(*part)) && consensus.tally().mismatches == 0 &&
         ledger.unsteady_hosts(consensus.distrusted()).empty();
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

std::optional<Ledger> read_ledger_if_any(const Path& path, const Warn& warn) {
  return holds_no_ledger(path) ? std::nullopt : std::optional{read_ledger(path, warn)};
}

LedgerFile::LedgerFile(const Path& path, Warn warn)
    : path_(follow_links(path)), warn_(std::move(warn)) {
  if (path.empty()) throw BadInput("the ledger's file name is empty; name a file");
  if (is_stream(path)) {
    throw BadInput("{} is not an everyn ledger; name an ordinary file that nothing else writes to",
                   quote(path.string()));
  }
  lock();
  if (!lock_reaches_all_) claim_by_name();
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
  lock_reaches_all_ = !has_only_local_locks(name);
}

// The lock file names its holder, who writes it again with each save.
void LedgerFile::claim_by_name() const {
  constexpr std::time_t kSilentAfter = 30;
  const std::string own = host_name() + '\n';
  std::string holder(1024, '\0');
  const ssize_t size = ::pread(lock_.get(), holder.data(), holder.size(), 0);
  holder.resize(size > 0 ? holder.find('\n') + 1 : 0);
  struct stat status{};
  if (!holder.empty() && holder != own && ::fstat(lock_.get(), &status) == 0 &&
      std::time(nullptr) - status.st_mtime < kSilentAfter) {
    throw BadInput("ledger {} is in use on {}; wait for it, or use `everyn report` to look",
                   quote(path_.string()), quote(trimmed(holder)));
  }
  if (::pwrite(lock_.get(), own.data(), own.size(), 0) < 0 || ::fsync(lock_.get()) != 0)
    throw RunError("cannot write ledger {}: {}", quote(path_.string()), system_error_text());
}

std::optional<Ledger> LedgerFile::load() {
  if (holds_no_ledger(path_)) return std::nullopt;
  std::optional<Ledger> ledger;
  try {
    found_ = Found::good;
    ledger = read_one(path_);
  } catch (const DamagedLedger& damage) {
    found_ = Found::damaged;
    ledger = read_previous(path_, damage, warn_);
  }
  file_passes_ = passes(*ledger);
  return ledger;
}

Path LedgerFile::previous_copy() const { return beside(path_, ".prev"); }

std::optional<Ledger> LedgerFile::load_orphaned_copy() const {
  try {
    return read_one(previous_copy());
  } catch (const std::runtime_error&) {
    return std::nullopt;  // it is missing or unusable, and the first save sets it aside
  }
}

void LedgerFile::set_copy_aside() const {
  const Path aside = unused_name(beside(path_, ".set-aside"));
  if (::rename(previous_copy().c_str(), aside.c_str()) == 0) {
    warn_(fmt::format("{} is left from an earlier ledger, and is kept as {}",
                      quote(previous_copy().string()), quote(aside.string())));
  } else if (errno != ENOENT) {
    throw RunError("cannot set {} aside: {}", quote(previous_copy().string()), system_error_text());
  }
}

void LedgerFile::save(Ledger ledger) {
  if (!lock_reaches_all_) claim_by_name();
  fold_old_legs(ledger.legs);
  Path keep_old_as;
  switch (found_) {
    case Found::nothing: set_copy_aside(); break;
    case Found::damaged: keep_old_as = unused_name(beside(path_, ".damaged")); break;
    case Found::good: keep_old_as = previous_copy(); break;
  }
  const std::string text = ledger_text(ledger);
  replace_file(path_, text, keep_old_as);
  found_ = Found::good;
  // The previous copy stands in for a damaged file, so it must not pass when the ledger does not.
  if (std::exchange(file_passes_, passes(ledger)) && !file_passes_)
    replace_file(path_, text, previous_copy());
}

}  // namespace everyn
