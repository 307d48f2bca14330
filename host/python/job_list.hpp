// Reads Python's job tuples into codec jobs, and keeps alive all that they point to.
#pragma once

#include <deque>
#include <vector>

#include "ascon/codec/errors.hpp"
#include "buffers.hpp"

namespace ascon::python {

class JobList {
public:
    // `write` is None, or takes the result of the one job piece by piece.
    JobList(nb::tuple fields, const nb::object& write, const wire::Identity& core)
        : fields_(std::move(fields)) {
        jobs_.reserve(fields_.size());
        try {
            for (const nb::handle job : fields_) add(nb::cast<nb::tuple>(job), write, core);
        } catch (const codec::JobError& error) {
            throw nb::value_error(locate(error.what()).c_str());
        } catch (const nb::builtin_exception& error) {
            throw nb::builtin_exception(error.type(), locate(error.what()).c_str());
        }
    }

    const std::vector<codec::Job>& jobs() const { return jobs_; }
    const nb::object& output(size_t job) const { return outputs_[job]; }

private:
    // Places in the tuple.
    static constexpr size_t kind = 0, variant = 1, key = 2, nonce = 3, nonce_mask = 4, associated = 5,
                            message = 6, length = 7;

    // The names of the Python arguments, by kind of job.
    struct Names {
        const char* associated;
        const char* message;
        const char* length;
    };
    static constexpr Names names[] = {{"associateddata", "plaintext", "taglength"},
                                      {"associateddata", "ciphertext", "taglength"},
                                      {"customization", "message", "hashlength"},
                                      {"", "message", "taglength"}};

    std::string locate(const char* error) const {
        return fields_.size() == 1 ? error : "job " + std::to_string(jobs_.size()) + ": " + error;
    }

    void add(const nb::tuple& fields, const nb::object& write, const wire::Identity& core) {
        codec::Job job;
        job.kind = static_cast<codec::Kind>(nb::cast<uint8_t>(fields[kind]) % std::size(names));
        job.variant = nb::cast<uint8_t>(fields[variant]);
        const Names& name = names[static_cast<size_t>(job.kind)];
        const bool aead = job.kind == codec::Kind::Encrypt || job.kind == codec::Kind::Decrypt;
        job.key = read_bytes(fields[key], "key");
        job.nonce = read_bytes(fields[nonce], "nonce");
        if (!fields[nonce_mask].is_none()) job.nonce_mask = read_bytes(fields[nonce_mask], "noncemask");
        if (!fields[associated].is_none())
            job.associated = read_input(fields[associated], name.associated, aead);
        job.message = read_input(fields[message], name.message, !aead || !write.is_none());
        job.length = read_length(fields[length], name.length);
        codec::validate(job, core);

        if (write.is_none()) {
            const auto size = static_cast<Py_ssize_t>(codec::output_size(job));
            PyObject* output =
                outputs_.emplace_back(nb::steal(PyBytes_FromStringAndSize(nullptr, size))).ptr();
            if (output == nullptr) {
                PyErr_Clear();
                throw codec::JobError("a result of " + std::to_string(size) +
                                      " bytes does not fit in memory");
            }
            job.output = {reinterpret_cast<uint8_t*>(PyBytes_AS_STRING(output)), static_cast<size_t>(size)};
        } else {
            job.sink = &sinks_.emplace_back(write, job.kind == codec::Kind::Decrypt);
            outputs_.push_back(nb::bytes(""));
        }
        jobs_.push_back(job);
    }

    codec::Bytes read_bytes(nb::handle object, const char* name) {
        if (PyBytes_Check(object.ptr())) {
            return {reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(object.ptr())),
                    static_cast<size_t>(PyBytes_GET_SIZE(object.ptr()))};
        }
        if (PyObject_CheckBuffer(object.ptr()) == 0) refuse_type(name, "bytes-like", object);
        const codec::Bytes bytes = views_.emplace_back(object, View::Access::Read).bytes();
        // Null would make an empty nonce mask pass for none at all.
        return bytes.data != nullptr ? bytes : codec::Bytes{reinterpret_cast<const uint8_t*>(""), 0};
    }

    codec::Input read_input(nb::handle object, const char* name, bool may_stream) {
        if (may_stream && PyObject_CheckBuffer(object.ptr()) == 0 && nb::hasattr(object, "read")) {
            return {{}, &sources_.emplace_back(object, name)};
        }
        return {read_bytes(object, name), nullptr};
    }

    static uint64_t read_length(nb::handle object, const char* name) {
        if (PyIndex_Check(object.ptr()) == 0 || PyBool_Check(object.ptr()))
            refuse_type(name, "an integer", object);
        // Out of range, this gives the nearer limit.
        const Py_ssize_t value = PyNumber_AsSsize_t(object.ptr(), nullptr);
        if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
        if (value < 0) throw codec::JobError(std::string(name) + " cannot be negative");
        if (value == PY_SSIZE_T_MAX) throw codec::JobError(std::string(name) + " is too large");
        return static_cast<uint64_t>(value);
    }

    nb::tuple fields_;
    std::deque<View> views_;
    std::deque<FileSource> sources_;
    std::deque<CallSink> sinks_;
    std::vector<nb::object> outputs_;
    std::vector<codec::Job> jobs_;
};

}  // namespace ascon::python
