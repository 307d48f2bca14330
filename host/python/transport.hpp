// A Transport of python/ascon_hls/pynq/transport.py, as the driver's. It is called with or without the GIL.
#pragma once

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "python/buffers.hpp"
#include "transport/transport.hpp"

namespace ascon::python {

class PythonTransport final : public host::Transport {
public:
    explicit PythonTransport(nb::object transport) : transport_(std::move(transport)) {}

    std::string front() const override { return get<std::string>("front"); }
    host::Seconds timeout() const override { return host::Seconds(get<double>("timeout")); }
    size_t longest_span() const override { return get<size_t>("longest_span"); }

    std::shared_ptr<host::Buffer> allocate(size_t size, host::Port /*port*/) override {
        return with_gil([&] {
            const std::shared_ptr<Memory> memory(new Memory(transport_.attr("allocate")(size)),
                                                 [](Memory* unused) { with_gil([&] { delete unused; }); });
            if (memory->bytes().size < size) throw nb::value_error("the transport allocated too little");
            return memory;
        });
    }

    void submit(const host::Transfer& transfer) override {
        with_gil([&] {
            nb::dict spans;
            for (size_t i = 0; i < std::size(host::ports); ++i) {
                if (const host::Span& span = transfer.*host::ports[i]; span.size != 0)
                    spans[port_names[i]] = to_python(span);
            }
            transport_.attr("submit")(spans);
        });
    }

    std::optional<size_t> wait(host::Seconds time) override {
        return with_gil(
            [&] { return nb::cast<std::optional<size_t>>(transport_.attr("wait")(time.count())); });
    }

    void flush(const host::Span& span) override {
        with_gil([&] { transport_.attr("flush")(to_python(span)); });
    }

    std::string explain_stall() override {
        return with_gil([&] { return nb::cast<std::string>(transport_.attr("explain_stall")()); });
    }

    void reset() override { call("reset"); }
    void check() override { call("check"); }

    void close() override {
        with_gil([&] { nb::object(std::move(transport_)).attr("close")(); });
    }

private:
    struct Memory final : host::Buffer {
        explicit Memory(nb::object buffer) : object(std::move(buffer)), view(object, View::Access::Write) {}
        host::MutableBytes bytes() const override { return view.bytes(); }

        nb::object object;
        View view;
    };

    static nb::tuple to_python(const host::Span& span) {
        return nb::make_tuple(static_cast<const Memory*>(span.buffer)->object, span.start, span.size);
    }

    template <typename Value>
    Value get(const char* name) const {
        return with_gil([&] { return nb::cast<Value>(transport_.attr(name)); });
    }

    void call(const char* name) {
        with_gil([&] { transport_.attr(name)(); });
    }

    nb::object transport_;  // Until `close`, which the driver always calls.
};

}  // namespace ascon::python
