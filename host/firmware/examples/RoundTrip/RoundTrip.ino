// Encrypts a message, decrypts it, and shows that a changed one is refused.
#include <ascon.h>

// For this example only. A real key is random and secret, and no nonce is used twice with it.
const uint8_t key[ASCON_KEY_BYTES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
const uint8_t nonce[ASCON_NONCE_BYTES] = {1};

void setup() {
    const uint8_t message[] = "21.5 degrees";
    uint8_t sealed[sizeof message + ASCON_TAG_BYTES];
    uint8_t opened[sizeof message];
    Serial.begin(9600);
    while (!Serial) {}

    if (ascon_aead128_encrypt(sealed, message, sizeof message, NULL, 0, nonce, key) != ASCON_OK) return;
    if (ascon_aead128_decrypt(opened, sealed, sizeof sealed, NULL, 0, nonce, key) == ASCON_OK) {
        Serial.println((const char*)opened);
    }

    sealed[0] ^= 1;
    if (ascon_aead128_decrypt(opened, sealed, sizeof sealed, NULL, 0, nonce, key) == ASCON_BAD_TAG) {
        Serial.println("The changed message was refused.");
    }
}

void loop() {}
