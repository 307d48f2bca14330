// Python's buffers and files, as the driver's bytes, sources and sinks.
#pragma once

#include <nanobind/nanobind.h>

#include <cstring>
#include <string>
#include <utility>

#include "ascon/host/job.hpp"
#include "python/gil.hpp"

namespace ascon::python {

namespace nb = nanobind;

// In the order of host::ports.
constexpr const char* port_names[] = {"input", "output", "keys", "descriptors", "results"};

// While a view exists, its object can be neither resized nor freed.
class View {
public:
    enum class Access { Read, Write };

    View(nb::handle object, Access access) {
        const int flags = access == Access::Write ? PyBUF_WRITABLE : PyBUF_SIMPLE;
        if (PyObject_GetBuffer(object.ptr(), &buffer_, flags) == 0) return;
        if (access == Access::Write) throw nb::python_error();
        // A strided view, for one, has to be copied.
        PyErr_Clear();
        copy_ = nb::steal(PyByteArray_FromObject(object.ptr()));
        if (!copy_ || PyObject_GetBuffer(copy_.ptr(), &buffer_, flags) != 0) throw nb::python_error();
    }
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() {
        if (copy_) host::wipe(bytes());
        PyBuffer_Release(&buffer_);
    }

    host::MutableBytes bytes() const {
        return {static_cast<uint8_t*>(buffer_.buf), static_cast<size_t>(buffer_.len)};
    }

private:
    Py_buffer buffer_{};
    nb::object copy_;
};

[[noreturn]] inline void refuse_type(const std::string& name, const char* wanted, nb::handle object) {
    const std::string message = name + " must be " + wanted + ", not " + Py_TYPE(object.ptr())->tp_name;
    throw nb::type_error(message.c_str());
}

// This and CallSink are made and destroyed with the GIL, and called with or without it.
class FileSource : public host::Source {
public:
    FileSource(nb::handle file, const char* name) : read_(file.attr("read")), name_(name) {}

    size_t read(host::MutableBytes into) override {
        return with_gil([&] { return read_piece(into); });
    }

private:
    size_t read_piece(host::MutableBytes into) {
        const nb::object piece = read_(into.size);
        if (PyObject_CheckBuffer(piece.ptr()) == 0) {
            refuse_type(std::string("what is read from ") + name_, "bytes", piece);
        }
        const View view(piece, View::Access::Read);
        const host::ByteView bytes = view.bytes();
        if (bytes.size > into.size) throw nb::value_error("read() returned more than was asked for");
        if (bytes.size != 0) std::memcpy(into.data, bytes.data, bytes.size);
        return bytes.size;
    }

    nb::object read_;
    const char* name_;
};

// Calls a function with each piece. A secret piece is only lent: it is zeroed after the call.
class CallSink : public host::Sink {
public:
    CallSink(nb::object function, bool secret) : function_(std::move(function)), secret_(secret) {}

    void write(host::Bytes piece) override {
        with_gil([&] { write_piece(piece); });
    }
    // Python destroys the output when the exception reaches it.
    void discard() noexcept override {}

private:
    void write_piece(host::ByteView piece) {
        if (!secret_) {
            function_(nb::bytes(piece.data, piece.size));
            return;
        }
        const nb::bytearray loan(piece.data, piece.size);
        const View view(loan, View::Access::Write);
        try {
            function_(loan);
        } catch (...) {
            host::wipe(view.bytes());
            throw;
        }
        host::wipe(view.bytes());
    }

    nb::object function_;
    bool secret_;
};

}  // namespace ascon::python
