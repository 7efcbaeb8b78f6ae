// A ledger on disk: FILE, the previous good copy FILE.prev, and FILE.lock while a writer runs.
#pragma once

#include <functional>

#include "os/files.hpp"
#include "ledger/ledger.hpp"

namespace everyn {

using Warn = std::function<void(const std::string& message)>;

/// Falls back on the previous copy, with a warning, if the file is damaged. Takes no lock, as a
/// writer replaces the file in one step. Throws BadInput.
Ledger read_ledger(const Path& path, const Warn& warn);

/// The one writer of a ledger. The kernel holds the lock, so it ends with the process.
class LedgerFile {
 public:
  /// Throws BadInput if another process has the ledger, and RunError if it cannot be written.
  LedgerFile(const Path& path, Warn warn);
  LedgerFile(const LedgerFile&) = delete;
  LedgerFile& operator=(const LedgerFile&) = delete;
  ~LedgerFile();

  /// Nothing if there is no such file yet. Throws BadInput.
  std::optional<Ledger> load();

  /// Throws RunError, and then leaves the last good ledger in place.
  void save(Ledger& ledger);

 private:
  void lock();

  Path path_;
  Warn warn_;
  FileDescriptor lock_;
  bool damaged_ = false;
};

}  // namespace everyn
