// Sealed files: streams of any length, in chunks that each have a tag. docs/use/command-line.md has the
// format.
#pragma once

#include <array>

#include "ascon/host/device.hpp"

namespace ascon::host {

// The first bytes of every sealed file.
inline constexpr std::array<uint8_t, 8> sealed_magic{0x89, 'A', 'S', 'C', 'O', 'N', '\r', '\n'};

// Draws the nonces. After each read, it writes all the whole chunks that it has. If it throws, it has told
// the sink to discard.
void encrypt_file(Device& device, const Bytes& key, const Input& associated_data, Source& plaintext,
                  Sink& sealed, const Cipher& cipher = {});

// The sink gets each chunk once its tag has passed, but only a return shows that the file is whole. An
// InvalidTag says what is wrong, and where. The variant is the file's, unless `cipher` names one.
void decrypt_file(Device& device, const Bytes& key, const Input& associated_data, Source& sealed,
                  Sink& plaintext, const Cipher& cipher = {});

}  // namespace ascon::host
