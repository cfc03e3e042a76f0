#include "framework.hpp"

#include <bit>
#include <cstdint>
#include <unordered_map>

namespace framepass::python {
namespace {

const dlpack::ExchangeApi* exchange_api_of(nb::handle type) {
    const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
    constexpr const char* name = "dlpack_exchange_api";
    if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
    const auto* api = static_cast<dlpack::ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), name));
    return api->version.major == dlpack::major_version && api->borrow_tensor ? api : nullptr;
}

// The references are never dropped, as static destructors run after the interpreter has gone.
Framework look_up(nb::handle array) {
    nb::object adapter = nb::module_::import_("framepass._frameworks").attr("adapter_for")(array);
    const auto method = [&](const char* name) { return nb::getattr(adapter, name).release(); };
    const bool has_streams = nb::cast<bool>(adapter.attr("has_streams"));
    return {.adapter = adapter.inc_ref(),
            .borrow = method("borrow"),
            .hand_over = method("hand_over"),
            .empty = method("empty"),
            .stream = has_streams ? method("stream") : nb::handle(),
            .protect = has_streams ? method("protect") : nb::handle(),
            .has_streams = has_streams,
            .has_autograd = nb::hasattr(array, "requires_grad"),
            .exchange = has_streams ? exchange_api_of(array.type()) : nullptr};
}

}  // namespace

const Framework& framework_of(nb::handle array) {
    static std::unordered_map<PyObject*, Framework> by_type;  // guarded by the GIL
    const nb::handle type = array.type();
    if (const auto known = by_type.find(type.ptr()); known != by_type.end()) return known->second;
    const Framework framework = look_up(array);
    type.inc_ref();  // so that no other type takes its address
    return by_type.emplace(type.ptr(), framework).first->second;
}

Stream current_stream(const Framework& framework, int gpu) {
    if (!framework.exchange) {
        return std::bit_cast<Stream>(nb::cast<std::uintptr_t>(framework.stream(gpu)));
    }
    void* stream = nullptr;
    if (framework.exchange->current_stream(nb::device::cuda::value, gpu, &stream) != 0) {
        throw nb::python_error();
    }
    return static_cast<Stream>(stream);
}

}  // namespace framepass::python
