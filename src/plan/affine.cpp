#include "plan/affine.hpp"

#include <algorithm>
#include <cmath>

namespace framepass {
namespace {

// a . b + constant, or 0 where that is only the rounding error of its terms.
double cancelling_dot(const Vector3& a, const Vector3& b, double constant = 0) {
    double sum = constant;
    double magnitude = std::abs(constant);
    for (int i = 0; i < 3; ++i) {
        sum += a[i] * b[i];
        magnitude += std::abs(a[i] * b[i]);
    }
    return std::abs(sum) <= magnitude * 1e-13 && std::isfinite(sum) ? 0 : sum;
}

Vector3 column(const Matrix3& matrix, int index) {
    return {matrix[0][index], matrix[1][index], matrix[2][index]};
}

}  // namespace

Vector3 operator*(const Matrix3& matrix, const Vector3& vector) {
    return {cancelling_dot(matrix[0], vector), cancelling_dot(matrix[1], vector),
            cancelling_dot(matrix[2], vector)};
}

Matrix3 operator*(const Matrix3& left, const Matrix3& right) {
    Matrix3 product{};
    for (int row = 0; row < 3; ++row) {
        for (int i = 0; i < 3; ++i) product[row][i] = cancelling_dot(left[row], column(right, i));
    }
    return product;
}

std::optional<Matrix3> inverse(const Matrix3& matrix) {
    Matrix3 adjugate{};
    for (int row = 0; row < 3; ++row) {
        for (int i = 0; i < 3; ++i) {
            const Vector3& a = matrix[(i + 1) % 3];
            const Vector3& b = matrix[(i + 2) % 3];
            adjugate[row][i] =
                a[(row + 1) % 3] * b[(row + 2) % 3] - a[(row + 2) % 3] * b[(row + 1) % 3];
        }
    }
    const double determinant = cancelling_dot(matrix[0], column(adjugate, 0));
    // Rows that are parallel but for rounding leave a determinant that is tiny beside their
    // lengths.
    double volume = 1;
    for (const Vector3& row : matrix) volume *= std::hypot(row[0], row[1], row[2]);
    if (!std::isnormal(determinant) || std::abs(determinant) < 1e-9 * volume) return std::nullopt;
    for (Vector3& row : adjugate) {
        for (double& entry : row) entry /= determinant;
    }
    return adjugate;
}

Affine Affine::per_channel(int channels, const Vector3& scale, const Vector3& offset) {
    Affine result{.linear = {}, .inputs = channels, .outputs = channels};
    for (int c = 0; c < channels; ++c) {
        result.linear[c][c] = scale[c];
        result.offset[c] = offset[c];
    }
    return result;
}

Affine Affine::uniform(int channels, double scale, double offset) {
    return per_channel(channels, {scale, scale, scale}, {offset, offset, offset});
}

Affine Affine::exchange(int first, int second) {
    Affine result;
    std::swap(result.linear[first], result.linear[second]);
    return result;
}

Affine Affine::luma() { return {.linear = {{{0.299, 0.587, 0.114}, {}, {}}}, .outputs = 1}; }

Affine Affine::spread() { return {.linear = {{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}}, .inputs = 1}; }

Vector3 Affine::operator()(const Vector3& in) const {
    Vector3 out{};
    for (int c = 0; c < outputs; ++c) out[c] = cancelling_dot(linear[c], in, offset[c]);
    return out;
}

bool Affine::is_diagonal() const {
    if (inputs != outputs) return false;
    for (int row = 0; row < 3; ++row) {
        if (linear[row][(row + 1) % 3] != 0 || linear[row][(row + 2) % 3] != 0) return false;
    }
    return true;
}

bool Affine::is_reversing() const {
    return inputs == 3 && outputs == 3 && (*this * exchange(0, 2)).is_diagonal();
}

bool Affine::is_identity() const {
    for (int c = 0; c < outputs; ++c) {
        if (static_cast<float>(linear[c][c]) != 1 || offset[c] != 0) return false;
    }
    return is_diagonal();
}

std::optional<Affine> Affine::inverse() const {
    if (inputs != outputs) return std::nullopt;
    Matrix3 square = linear;
    for (int c = inputs; c < 3; ++c) square[c][c] = 1;
    const std::optional<Matrix3> inverted = framepass::inverse(square);
    if (!inverted) return std::nullopt;
    Affine result{.linear = *inverted, .inputs = inputs, .outputs = outputs};
    for (int c = inputs; c < 3; ++c) result.linear[c][c] = 0;
    result.offset = result.linear * Vector3{-offset[0], -offset[1], -offset[2]};
    return result;
}

Affine operator*(const Affine& second, const Affine& first) {
    return {second.linear * first.linear, second(first.offset), first.inputs, second.outputs};
}

}  // namespace framepass
