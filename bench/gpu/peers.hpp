// Each job's peers. Their scratch, tables and maps are made here, once, and are never timed.
// The calls refer to the workload, which must outlive them.
#pragma once

#include <vector>

#include "job.hpp"

namespace framepass::bench {

[[nodiscard]] std::vector<Peer> uyvy_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> nv12_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> gamma_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> gamma_tensor_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> letterbox_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> pair_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> overlay_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> host_peers(const Workload& work);

/// NPP corrects red and blue by green, which none of our filters does in the same way.
constexpr Tolerance other_filter{.psnr = 24};

[[nodiscard]] std::vector<Peer> demosaic_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> enhance_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> rectify_peers(const Workload& work);
[[nodiscard]] std::vector<Peer> raw_peers(const Workload& work);

[[nodiscard]] inline NppiSize npp_size(Size size) { return {size.width, size.height}; }
[[nodiscard]] inline NppiRect npp_rect(Size size) { return {0, 0, size.width, size.height}; }
[[nodiscard]] inline int pixels(Size size) { return size.width * size.height; }
[[nodiscard]] inline Frames rgb_frames(Size size, int count = 1) {
    return {Format("rgb8").frame_bytes(size), count};
}

}  // namespace framepass::bench
