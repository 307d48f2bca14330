// Python's buffers and files, as the codec's bytes, sources and sinks.
#pragma once

#include <nanobind/nanobind.h>

#include <cstring>
#include <string>
#include <utility>

#include "ascon/codec/job.hpp"

namespace ascon::python {

namespace nb = nanobind;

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
        if (copy_) codec::wipe(bytes());
        PyBuffer_Release(&buffer_);
    }

    codec::MutableBytes bytes() const {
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

class FileSource : public codec::Source {
public:
    FileSource(nb::handle file, const char* name) : read_(file.attr("read")), name_(name) {}

    size_t read(codec::MutableBytes into) override {
        const nb::object piece = read_(into.size);
        if (PyObject_CheckBuffer(piece.ptr()) == 0) {
            refuse_type(std::string("what is read from ") + name_, "bytes", piece);
        }
        const View view(piece, View::Access::Read);
        const codec::Bytes bytes = view.bytes();
        if (bytes.size > into.size) throw nb::value_error("read() returned more than was asked for");
        if (bytes.size != 0) std::memcpy(into.data, bytes.data, bytes.size);
        return bytes.size;
    }

private:
    nb::object read_;
    const char* name_;
};

// Calls a function with each piece. A secret piece is only lent: it is zeroed after the call.
class CallSink : public codec::Sink {
public:
    CallSink(nb::object function, bool secret) : function_(std::move(function)), secret_(secret) {}

    void write(codec::Bytes piece) override {
        if (!secret_) {
            function_(nb::bytes(piece.data, piece.size));
            return;
        }
        const nb::bytearray loan(piece.data, piece.size);
        const View view(loan, View::Access::Write);
        try {
            function_(loan);
        } catch (...) {
            codec::wipe(view.bytes());
            throw;
        }
        codec::wipe(view.bytes());
    }

private:
    nb::object function_;
    bool secret_;
};

}  // namespace ascon::python
