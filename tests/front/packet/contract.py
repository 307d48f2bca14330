"""What docs/cores/packet.md says that the engine answers, with no notion of clocks."""

from typing import NamedTuple

from front.packet.records import AEAD, BEAT, CXOF, FULL, HASH, VARIANTS, XOF, Beat, Result, Verdict, beats_of
from support import sp800_232


class Answer(NamedTuple):
    results: list[Result]  # The page leaves open which of several causes a result names.
    last: bool
    beats: list[Beat]


class Contract:
    def __init__(self, config, counter):
        self.config = config
        self.variants = [VARIANTS.index(name) for name in config.algorithms]
        self.slots = {}
        self.counter = counter

    def write(self, write):
        if not write.store:
            self.slots.pop(write.slot, None)
        elif write.slot < self.config.key_slots:
            self.slots[write.slot] = write
            if write.counts:
                self.counter = max(self.counter, write.counter)

    def admit(self, packet):
        """The answer to a packet whose descriptor is taken now."""
        variant = packet.variant if packet.variant in self.variants else AEAD
        causes, nonce = self._faults_of_descriptor(packet), packet.nonce
        if variant == AEAD:
            slot = self.slots.get(packet.slot)
            counts = slot and slot.counts and not packet.decrypt
            if not slot:
                causes.add(Verdict.NO_KEY)
            elif not (packet.decrypt or slot.counts or slot.given_nonces):
                causes.add(Verdict.NOT_ALLOWED)
            elif counts and self.counter == 2**64:
                causes.add(Verdict.NONCE_SPENT)
            elif counts and not causes:
                nonce = self.counter.to_bytes(8, "little") + nonce[8:]
                self.counter += 1
        causes |= self._faults_of_data(packet, variant)

        size = _output_size(packet, variant)
        if not causes:
            output = _crypt(packet, slot.key, nonce) if variant == AEAD else _hash(packet, size)
            causes = {Verdict.BAD_TAG} if output is None else set()
        results = [self._result(nonce, packet.user, cause, 0) for cause in causes]
        results = results or [self._result(nonce, packet.user, Verdict.OK, size)]
        if packet.sized:
            beats = beats_of(bytes(size) if causes else output)
            return Answer(results, packet.last, [Beat(beat.data, FULL, beat.last and packet.last) for beat in beats])
        return Answer(results, packet.last, [] if causes else beats_of(output))

    def _faults_of_descriptor(self, packet):
        if packet.variant not in self.variants:
            return {Verdict.UNSUPPORTED}
        if packet.reserved:
            return {Verdict.MALFORMED}
        if packet.variant == AEAD:
            return {Verdict.MALFORMED} if 16 - packet.tag_cut < 4 else set()
        extendable = packet.variant in (XOF, CXOF)
        malformed = (
            packet.decrypt
            or packet.tag_cut
            or packet.header_bytes > (256 if packet.variant == CXOF else 0)
            or (extendable and not packet.digest_bytes)
        )
        too_long = extendable and packet.digest_bytes > self.config.max_packet
        return _those({Verdict.MALFORMED: malformed, Verdict.TOO_LONG: too_long})

    def _faults_of_data(self, packet, variant):
        *body, tail = (beat.keep for beat in packet.beats())
        uncovered = BEAT * len(body) + tail.bit_length() < len(packet.data)
        gaps = any(keep != FULL for keep in body) or tail & (tail + 1)
        size = len(packet.data) - (16 - packet.tag_cut if variant == AEAD and packet.decrypt else 0)
        return _those(
            {
                Verdict.MALFORMED: gaps or uncovered,
                Verdict.TOO_LONG: size > self.config.max_packet,
                Verdict.TOO_SHORT: size < packet.header_bytes,
            }
        )

    def _result(self, nonce, user, verdict, length):
        config = self.config
        algorithms = sum(1 << code for code in self.variants)
        identity = algorithms, config.max_packet, config.key_slots - 1, config.unroll, config.interleave, 0
        return Result(nonce, user, verdict, 2, b"AP", length, *identity)


def _those(causes):
    return {cause for cause, applies in causes.items() if applies}


def _output_size(packet, variant):
    if variant != AEAD:
        return 32 if variant == HASH else packet.digest_bytes
    tag = 16 - packet.tag_cut
    return max(len(packet.data) - tag, 0) if packet.decrypt else len(packet.data) + tag


def _crypt(packet, key, nonce):
    header, text, tag_bytes = (
        packet.data[: packet.header_bytes],
        packet.data[packet.header_bytes :],
        16 - packet.tag_cut,
    )
    if not packet.decrypt:
        ciphertext, tag = sp800_232.aead(key, nonce, header, text, decrypting=False)
        return header + ciphertext + tag[:tag_bytes]
    plaintext, tag = sp800_232.aead(key, nonce, header, text[:-tag_bytes], decrypting=True)
    return header + plaintext if tag[:tag_bytes] == text[-tag_bytes:] else None


def _hash(packet, size):
    customization, message = packet.data[: packet.header_bytes], packet.data[packet.header_bytes :]
    return sp800_232.digest(message, VARIANTS[packet.variant], size, customization)
