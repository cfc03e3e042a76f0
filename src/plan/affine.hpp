#pragma once

#include <array>
#include <optional>

namespace framepass {

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>;  // rows

inline constexpr Matrix3 identity_matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Vector3 operator*(const Matrix3& matrix, const Vector3& vector);
Matrix3 operator*(const Matrix3& left, const Matrix3& right);
std::optional<Matrix3> inverse(const Matrix3& matrix);

/// out = linear * in + offset, between one or three channels. Unused entries are zero.
struct Affine {
    Matrix3 linear = identity_matrix;
    Vector3 offset{};
    int inputs = 3;
    int outputs = 3;

    static Affine per_channel(int channels, const Vector3& scale, const Vector3& offset);
    static Affine uniform(int channels, double scale, double offset = 0);
    /// Exchanges two of three channels.
    static Affine exchange(int first, int second);
    /// Three channels to their luma, and one channel to three copies of it.
    static Affine luma();
    static Affine spread();

    Vector3 operator()(const Vector3& in) const;

    /// Each output depends on its own input alone.
    [[nodiscard]] bool is_diagonal() const;
    /// Diagonal, but for the first and last channels changing places.
    [[nodiscard]] bool is_reversing() const;
    [[nodiscard]] bool is_identity() const;
    [[nodiscard]] std::optional<Affine> inverse() const;
};

/// `first`, then `second`. Terms that cancel become exactly zero.
Affine operator*(const Affine& second, const Affine& first);

}  // namespace framepass
