// Times Ascon-AEAD128 and the three ciphers of Ascon v1.2 on this board. As in the study by Sarasa Laborda et al.
// (Applied Sciences 15, 4071), a message has 16 bytes. It also has 16 bytes of associated data.
#include <ascon.h>

typedef ascon_status (*Call)(uint8_t*, const uint8_t*, size_t, const uint8_t*, size_t, const uint8_t*,
                             const uint8_t*);

const unsigned repeats = 100;

// For this example only. A real key is random and secret. Only Ascon-80pq reads its last four bytes.
alignas(4) const uint8_t key[ASCON_80PQ_KEY_BYTES] = {1};
alignas(4) uint8_t nonce[ASCON_NONCE_BYTES], associated[16], message[16], opened[sizeof message];
alignas(4) uint8_t sealed[sizeof message + ASCON_TAG_BYTES];

// Prints the mean time of a call. It includes the loop and the board's timer interrupts.
void printTime(const char* label, Call call, uint8_t* out, const uint8_t* in, size_t size) {
    bool failed = false;
    Serial.flush();  // Or its interrupts would be timed too.
    const unsigned long start = micros();
    for (unsigned i = 0; i < repeats; ++i) {
        failed |= call(out, in, size, associated, sizeof associated, nonce, key) != ASCON_OK;
    }
    const float microseconds = float(micros() - start) / repeats;

    Serial.print(label);
    if (failed) {
        Serial.print("FAILED");
        return;
    }
    Serial.print(microseconds, 1);
    Serial.print(" us (");
    Serial.print(microseconds * (F_CPU / 1e6), 0);
    Serial.print(" cycles)");
}

void printVariant(const char* name, Call encrypt, Call decrypt) {
    ++nonce[0];
    Serial.print(name);
    printTime(": encrypt ", encrypt, sealed, message, sizeof message);
    printTime(", decrypt ", decrypt, opened, sealed, sizeof sealed);
    Serial.println();
}

void setup() {
    Serial.begin(9600);
    while (!Serial) {}

    printVariant("Ascon-AEAD128", ascon_aead128_encrypt, ascon_aead128_decrypt);
    printVariant("Ascon-128", ascon_v12_128_encrypt, ascon_v12_128_decrypt);
    printVariant("Ascon-128a", ascon_v12_128a_encrypt, ascon_v12_128a_decrypt);
    printVariant("Ascon-80pq", ascon_v12_80pq_encrypt, ascon_v12_80pq_decrypt);
}

void loop() {}
