// Encrypts readings one by one as they arrive, under one tag, and then decrypts them in pieces of another size.
#include <ascon.h>

// For this example only. A real key is random and secret, and no nonce is used twice with it.
const uint8_t key[ASCON_KEY_BYTES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
const uint8_t nonce[ASCON_NONCE_BYTES] = {1};
const uint8_t header[] = "node 7";

const size_t readingSize = 5, readingCount = 4;
const char readings[readingCount][readingSize + 1] = {"21.5 ", "21.7 ", "22.0 ", "21.9."};
uint8_t cipher[readingCount * readingSize], tag[ASCON_TAG_BYTES];

// An error ends the job, so the last call reports an error in any earlier one.
bool sendReadings() {
    ascon_context job;
    ascon_aead128_start_encrypt(&job, nonce, key);
    ascon_associate(&job, header, sizeof header);
    for (size_t i = 0; i < readingCount; ++i) {
        const uint8_t* reading = (const uint8_t*)readings[i];
        if (ascon_encrypt(&job, cipher + i * readingSize, reading, readingSize) != ASCON_OK) return false;
    }
    return ascon_tag(&job, tag, ASCON_TAG_BYTES) == ASCON_OK;
}

void receiveReadings() {
    uint8_t plain[sizeof cipher + 1] = {0};
    const size_t half = sizeof cipher / 2;
    ascon_context job;
    ascon_aead128_start_decrypt(&job, nonce, key);
    ascon_associate(&job, header, sizeof header);
    ascon_decrypt(&job, plain, cipher, half);
    ascon_decrypt(&job, plain + half, cipher + half, sizeof cipher - half);

    // Until this call accepts the tag, the plaintext may be forged. Otherwise it wipes it.
    const bool genuine = ascon_verify(&job, tag, ASCON_TAG_BYTES, plain, sizeof cipher) == ASCON_OK;
    Serial.println(genuine ? (const char*)plain : "The changed message was refused.");
}

void setup() {
    Serial.begin(9600);
    while (!Serial) {}

    if (!sendReadings()) return;
    receiveReadings();
    cipher[0] ^= 1;
    receiveReadings();
}

void loop() {}
