#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>

#include "framepass/format.hpp"
#include "framepass/view.hpp"

namespace framepass {

/// The bytes of one plane, from its lowest address.
struct Footprint {
    std::uintptr_t begin;
    std::size_t stride;
    std::size_t row_bytes;
    std::size_t rows;
    int item;
    bool written;

    Footprint(const Plane& plane, PlaneShape shape, int item_index, bool is_written)
        : begin(reinterpret_cast<std::uintptr_t>(plane.data)),
          stride(std::abs(plane.stride)),
          row_bytes(shape.row_bytes),
          rows(shape.rows),
          item(item_index),
          written(is_written) {
        if (plane.stride < 0) begin -= (rows - 1) * stride;
    }

    [[nodiscard]] std::uintptr_t end() const { return begin + (rows - 1) * stride + row_bytes; }
};

/// Refuses a written plane that shares a byte with any other. Tiles of one mosaic share none.
/// Reorders `planes`.
void check_disjoint(std::span<Footprint> planes);

}  // namespace framepass
