#include "plan/placing.hpp"

#include "text/message.hpp"

namespace framepass {

Size size_after(const Move& move, Size source) {
    if (move.crop) return move.crop->size;
    return move.transposes ? Size{source.height, source.width} : source;
}

Placing placing_for(const Move& move, std::span<const float> numbers, Size source) {
    Placing placing{.x = move.reverses_x ? source.width - 1 : 0,
                    .y = move.reverses_y ? source.height - 1 : 0,
                    .x_step = move.reverses_x ? -1 : 1,
                    .y_step = move.reverses_y ? -1 : 1,
                    .transposes = move.transposes ? 1 : 0};
    if (!move.crop) return placing;

    const auto area = [&](int i) { return static_cast<int>(numbers[move.crop->number + i]); };
    const Size size{area(2), area(3)};
    if (size != move.crop->size) {
        refuse("crop: a call may move the area but not resize it from ", move.crop->size, " to ",
               size);
    }
    if (area(0) + size.width > source.width || area(1) + size.height > source.height) {
        refuse("crop: the ", size, " area at ", area(0), ",", area(1), " is not inside the ",
               source, " frame");
    }
    placing.x = area(0);
    placing.y = area(1);
    return placing;
}

int phase_after(const Placing& placing, int phase) {
    const int across = (phase ^ placing.x) & 1;
    const int down = (phase / 2 ^ placing.y) & 1;
    return placing.transposes != 0 ? down + 2 * across : across + 2 * down;
}

}  // namespace framepass
