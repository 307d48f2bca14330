// The `Rows` of python/ascon_hls/api/arrays.py. Once it is made, it can be used without the GIL.
#pragma once

#include <optional>

#include "protocol/table.hpp"
#include "python/buffers.hpp"

namespace ascon::python {

// What Device.allocate is built on.
struct Allocation {
    std::shared_ptr<host::Buffer> buffer;
};

class HeldColumn {
public:
    // Throws unless all `count` rows lie inside their memory.
    HeldColumn(nb::handle rows, size_t count, View::Access access = View::Access::Read)
        : memory_(rows.attr("memory"), access) {
        column_.data = memory_.bytes().data;
        column_.size = nb::cast<size_t>(rows.attr("size"));
        column_.stride = nb::cast<size_t>(rows.attr("stride"));
        if (const nb::object home = rows.attr("home"); !home.is_none()) {
            column_.home = {nb::cast<Allocation&>(home.attr("allocation")).buffer.get(),
                            nb::cast<size_t>(home.attr("offset")), nb::cast<size_t>(home.attr("headroom"))};
        }
        if (rows.attr("starts").is_none()) {
            size_t last = 0;
            require(count == 0 ||
                    (!__builtin_mul_overflow(count - 1, column_.stride, &last) && holds(last, column_.size)));
            return;
        }
        column_.starts = numbers(starts_.emplace(rows.attr("starts"), View::Access::Read), count);
        column_.sizes = numbers(sizes_.emplace(rows.attr("sizes"), View::Access::Read), count);
        for (size_t i = 0; i < count; ++i) require(holds(column_.starts[i], column_.sizes[i]));
    }

    const host::Column& operator*() const { return column_; }

private:
    static void require(bool inside) {
        if (!inside) throw nb::value_error("a row lies outside its array");
    }

    static const uint64_t* numbers(const View& view, size_t count) {
        require(view.bytes().size / sizeof(uint64_t) >= count);
        return reinterpret_cast<const uint64_t*>(view.bytes().data);
    }

    bool holds(uint64_t start, uint64_t size) const {
        return start <= memory_.bytes().size && size <= memory_.bytes().size - start;
    }

    View memory_;
    std::optional<View> starts_, sizes_;
    host::Column column_;
};

}  // namespace ascon::python
