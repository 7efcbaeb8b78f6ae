#pragma once

namespace everyn::cli {

/// A build without root has its compilers and its solver in `environment/bin`, beside this program.
/// This puts them last on the PATH, so that the user's own come first. No thread may run yet.
void offer_own_tools();

}  // namespace everyn::cli
