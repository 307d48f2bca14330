// Keeps a second host, Python or C++, off a board.
#pragma once

#include <memory>
#include <string>

namespace ascon::host {

// Locks ascon-hls-device<index>.lock for as long as the result lasts. An empty `folder` stands for
// $ASCON_HLS_LOCK_DIR, or else /tmp. The system releases the lock when a process dies, so a file that is left
// behind means nothing. Throws SetupError.
std::shared_ptr<void> lock_board(unsigned device_index, std::string folder = {});

}  // namespace ascon::host
