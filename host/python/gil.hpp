// Scopes with and without the GIL that a daemon thread can be in when Python exits. Python ends such a thread
// by unwinding it, which would abort the process from inside a destructor. Here it sleeps instead.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>

namespace ascon::python {

template <typename Acquire>
void acquire_or_sleep(Acquire acquire) noexcept {
    try {
        acquire();
    } catch (...) {
        for (;;) pause();
    }
}

class WithoutGil {
public:
    WithoutGil() = default;
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil() {
        acquire_or_sleep([&] { PyEval_RestoreThread(thread_); });
    }

private:
    PyThreadState* thread_ = PyEval_SaveThread();
};

class WithGil {
public:
    WithGil() {
        // Once Python has ended, it no longer knows this thread.
        while (PyGILState_GetThisThreadState() == nullptr) pause();
        acquire_or_sleep([&] { state_ = PyGILState_Ensure(); });
    }
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;
    ~WithGil() { PyGILState_Release(state_); }

private:
    PyGILState_STATE state_{};
};

// For Python code, in which the thread can be ended too.
template <typename Work>
auto with_gil(const Work& work) {
    const WithGil gil;
    try {
        return work();
    } catch (const std::exception&) {
        throw;
    } catch (...) {
        for (;;) pause();
    }
}

}  // namespace ascon::python
