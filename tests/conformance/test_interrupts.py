"""Ctrl-C can come at any point of a call. Python drops one that meets a finalizer, so a call may run none."""

import gc
import inspect
import io
import sys

import pytest
from ascon_hls import Encrypt, Hash
from conformance.cores import KEY, NONCE, noise
from support import expected

DIGEST = expected(Hash(b""))


def through_a_file(dev):
    sealed = io.BytesIO()
    dev.encrypt_file(KEY, None, None, io.BytesIO(b"text"), sealed)
    dev.decrypt_file(KEY, None, None, io.BytesIO(sealed.getvalue()), io.BytesIO())


CALLS = {
    "box": lambda dev: dev.unseal(KEY, dev.seal(bytearray(KEY), b"text")),
    "rows": lambda dev: dev.unseal_many([KEY] * 3, dev.seal_many(KEY, noise(3, 20))),
    "batch": lambda dev: dev.run([Hash(b""), Encrypt(bytearray(KEY), NONCE, None, b"text")]),
    "aead": lambda dev: dev.aead(KEY).encrypt(NONCE, b"text"),
    "hasher": lambda dev: dev.hasher(b"text").digest(),
    "file": through_a_file,
}


@pytest.fixture(autouse=True)
def _no_garbage_of_other_tests():
    gc.disable()
    yield
    gc.enable()


def interrupt_a_new_function(call, dev, seen):
    """The KeyboardInterrupt that ends the call, if any. It is raised at the first function and caller not `seen`."""

    def trace(frame, *_):
        place = frame.f_code, frame.f_back.f_code
        # A generator is also entered to be closed, and then Python does not look for signals.
        if not frame.f_code.co_flags & inspect.CO_GENERATOR and place not in seen:
            seen.append(place)
            raise KeyboardInterrupt

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        call(dev)
    except KeyboardInterrupt as interrupt:
        return interrupt
    finally:
        sys.settrace(previous)
    return None


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_ctrl_c_in_any_function_ends_the_call_and_the_next_is_right(dev, call):
    call(dev)  # Modules are loaded and buffers grow only once.
    seen, tracebacks = [], []  # A notebook keeps a traceback too, and with it all that the call held.
    while interrupt := interrupt_a_new_function(call, dev, seen):
        tracebacks.append(interrupt)
        assert dev.hash(b"") == DIGEST
    assert seen[len(tracebacks) :] == [], "a Ctrl-C in this function was lost"
    assert len(tracebacks) > 5
