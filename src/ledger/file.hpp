// A ledger on disk: FILE, the previous good copy FILE.prev, and FILE.lock while a writer runs.
// Nothing here ever overwrites work: a damaged file, or a copy from an earlier job, is set aside
// under a name of its own.
#pragma once

#include <functional>

#include "ledger/ledger.hpp"
#include "os/files.hpp"

namespace everyn {

using Warn = std::function<void(const std::string& message)>;

/// Falls back on the previous copy, with a warning, if the file is damaged. Takes no lock, as a
/// writer replaces the file in one step. Throws BadInput.
Ledger read_ledger(const Path& path, const Warn& warn);

/// The same, but nothing if the file is missing, or is empty and has no previous copy.
std::optional<Ledger> read_ledger_if_any(const Path& path, const Warn& warn);

/// The one writer of a ledger. The kernel holds the lock, so it ends with the process.
class LedgerFile {
 public:
  /// Throws BadInput if another process has the ledger, and RunError if it cannot be written.
  LedgerFile(const Path& path, Warn warn);
  LedgerFile(const LedgerFile&) = delete;
  LedgerFile& operator=(const LedgerFile&) = delete;
  ~LedgerFile();

  /// Nothing if there is no ledger yet. The first save then sets any previous copy aside. Throws
  /// BadInput.
  std::optional<Ledger> load();

  /// The previous copy of a ledger that load() did not find, if it is good.
  [[nodiscard]] std::optional<Ledger> load_orphaned_copy() const;
  [[nodiscard]] Path previous_copy() const;

  /// Says that the run goes on from that copy, which is then not set aside.
  void adopt_orphaned_copy() { found_ = Found::good; }

  /// `ledger` is consolidated. Throws RunError, and then leaves the last good ledger in place.
  void save(Ledger ledger);

 private:
  enum class Found : std::uint8_t { nothing, damaged, good };

  void lock();
  void claim_by_name() const;
  void set_copy_aside() const;

  Path path_;
  Warn warn_;
  FileDescriptor lock_;
  bool lock_reaches_all_ = false;  ///< Whether other machines see it.
  Found found_ = Found::nothing;
  bool file_passes_ = false;  ///< Whether the file alone would give the verdict `holds`.
};

}  // namespace everyn
