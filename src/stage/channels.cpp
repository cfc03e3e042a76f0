#include "stage/stage.hpp"

namespace framepass {

std::vector<std::string> names_of(ChannelOrder /*tag*/) {
    return {"rgb", "bgr", "rbg", "grb", "gbr", "brg"};
}

Declaration declare(Channels& stage) {
    return {"channels",
            "Reorders the channels, for a network that wants blue first.",
            {required(parameter("order", stage.order, "What the three channels become."))}};
}

void lower(const Channels& stage, ProgramBuilder& builder) {
    const std::string order = Spelling<ChannelOrder>::print(stage.order);
    Affine map{.linear = {}};
    for (std::size_t c = 0; c < 3; ++c) {
        map.linear[c].at(std::string_view("rgb").find(order.at(c))) = 1;
    }
    builder.require_color();
    builder.mix(map);
}

}  // namespace framepass
