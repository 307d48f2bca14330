// Reads the jobs of python/ascon_hls/api/jobs.py, and keeps alive all that they point to.
#pragma once

#include <deque>
#include <vector>

#include "protocol/job.hpp"
#include "python/buffers.hpp"

namespace ascon::python {

class JobList {
public:
    // Unless `has_sink`, a message to encrypt or decrypt cannot be a file. Throws TypeError or JobError.
    host::JobView read(nb::handle object, bool has_sink = false) {
        using host::Kind;
        host::JobView job;
        job.kind = static_cast<Kind>(nb::cast<uint8_t>(field(object, "_kind")));
        job.variant = read_variant(field(object, "variant"));
        job.length = read_length(object, job.kind == Kind::Hash ? "hashlength" : "taglength");
        if (job.kind != Kind::Hash) job.key = read_input(object, "key").bytes;
        if (job.kind == Kind::Hash) job.associated = read_input(object, "customization");
        if (job.kind == Kind::Hash || job.kind == Kind::Mac) {
            job.message = read_input(object, "message", MayBeFile);
            return job;
        }
        job.nonce = read_input(object, "nonce").bytes;
        job.nonce_mask = read_input(object, "noncemask", MayBeNone).bytes;
        job.associated = read_input(object, "associateddata", MayBeNone | MayBeFile);
        job.message = read_input(object, job.kind == Kind::Encrypt ? "plaintext" : "ciphertext",
                                 has_sink ? MayBeFile : 0);
        return job;
    }

private:
    enum : uint8_t { MayBeNone = 1, MayBeFile = 2 };

    // Each name is a literal, whose Python string is made once. A job's fields last as long as it does.
    nb::handle field(nb::handle object, const char* name) {
        auto known =
            std::find_if(names_.begin(), names_.end(), [&](auto& each) { return each.first == name; });
        if (known == names_.end())
            known = names_.emplace(known, name, nb::steal(PyUnicode_InternFromString(name)));
        return nb::getattr(object, known->second);
    }

    uint8_t read_variant(nb::handle name) {
        if (!name.is(variant_name_)) {
            variant_code_ =
                nb::cast<uint8_t>(nb::module_::import_("ascon_hls.api.jobs").attr("variant_code")(name));
            variant_name_ = name;
        }
        return variant_code_;
    }

    host::InputView read_input(nb::handle job, const char* name, unsigned allowed = 0) {
        nb::handle object = field(job, name);
        if (PyBytes_Check(object.ptr())) {
            return {{reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(object.ptr())),
                     static_cast<size_t>(PyBytes_GET_SIZE(object.ptr()))}};
        }
        if (object.is_none() && (allowed & MayBeNone) != 0) return {};
        if (PyObject_CheckBuffer(object.ptr()) == 0 && nb::hasattr(object.type(), "loan"))
            object = field(object, "loan");
        if (PyObject_CheckBuffer(object.ptr()) != 0) {
            const host::ByteView bytes = views_.emplace_back(object, View::Access::Read).bytes();
            // Null would make an empty nonce mask pass for none at all.
            return {bytes.data != nullptr ? bytes : host::ByteView{reinterpret_cast<const uint8_t*>(""), 0}};
        }
        if ((allowed & MayBeFile) != 0 && nb::hasattr(object, "read"))
            return {{}, &sources_.emplace_back(object, name)};
        refuse_type(name, "bytes-like", nb::getattr(object, "__wrapped__", object));
    }

    uint64_t read_length(nb::handle job, const char* name) {
        const nb::handle object = field(job, name);
        if (PyIndex_Check(object.ptr()) == 0 || PyBool_Check(object.ptr()))
            refuse_type(name, "an integer", object);
        // Out of range, this gives the nearer limit.
        const Py_ssize_t value = PyNumber_AsSsize_t(object.ptr(), nullptr);
        if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
        if (value < 0) throw host::JobError(std::string(name) + " cannot be negative");
        if (value == PY_SSIZE_T_MAX) throw host::JobError(std::string(name) + " is too large");
        return static_cast<uint64_t>(value);
    }

    std::vector<std::pair<const char*, nb::object>> names_;
    nb::handle variant_name_;
    uint8_t variant_code_ = 0;
    std::deque<View> views_;
    std::deque<FileSource> sources_;
};

}  // namespace ascon::python
