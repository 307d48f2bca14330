"""A model of any front end behind a transport in Python, where a test can watch and change each transfer."""

import functools
import mmap

from ascon_hls import Device, _host
from ascon_hls.toolchain.models import native_model

library = functools.cache(native_model)


def view(span):
    buffer, start, size = span
    return memoryview(buffer)[start : start + size]


class Tap:
    """`fault(spans, size)` meets the next transfer once that has ended, and returns what `wait` is to return."""

    timeout = 60.0
    longest_span = 1 << 30
    fault = None
    closed = False

    def __init__(self, config="all"):
        self.model = _host.Model(library(config))
        self.front = self.model.front
        self.buffers, self.transfers = [], []
        #: For each transfer, the bytes that passed each port.
        self.traffic = []

    def open(self, buffer_size=512):
        return Device("tap", _host.open_transport(self, buffer_size))

    def sent(self, port="input"):
        return [ports[port] for ports in self.traffic if port in ports]

    def is_wiped(self):
        return all(buffer[:] == bytes(len(buffer)) for buffer in self.buffers)

    def allocate(self, size):
        self.buffers.append(mmap.mmap(-1, size, mmap.MAP_PRIVATE))
        return self.buffers[-1]

    def submit(self, spans):
        assert all(size <= self.longest_span for _, _, size in spans.values())
        self.transfers.append(spans)
        self.traffic.append({port: bytes(view(span)) for port, span in spans.items()})
        self.model.rest()
        for port in ("keys", "descriptors", "input"):
            if port in spans:
                self.model.offer(port, view(spans[port]))
            assert port != "keys" or self.model.run(100_000)
        for port in spans.keys() & {"output", "results"}:
            self.model.expect(port, spans[port][2])

    def wait(self, seconds):
        if not self.model.run(1_000_000):
            return None
        spans = self.transfers[-1]
        for port in spans.keys() & {"output", "results"}:
            self.traffic[-1][port] = answer = self.model.passed(port)
            view(spans[port])[: len(answer)] = answer
        fault, self.fault = self.fault, None
        return fault(spans, self.model.moved("output")) if fault else self.model.moved("output")

    def reset(self):
        self.model.reset()

    def close(self):
        self.closed = True

    def explain_stall(self):
        return ""

    def flush(self, span):
        pass

    def check(self):
        pass
