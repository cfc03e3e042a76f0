// Passes that map each byte to a byte: the ops run on all 256 codes, and the frame is looked up.

inline void fill_tables(const Job& job, std::uint8_t (&tables)[3][256]) {
    Strip codes;
    static_assert(strip_pixels == 256);
    for (int x = 0; x < 256; x += block_pixels) {
        for (int i = 0; i < 4; ++i) {
            const F code = to_float(InsideAccess{x}.x() + splat(i));
            codes[x / block_pixels][i] = {{code, code, code, code}};
        }
    }
    apply_ops(job, job.pass->ops, job.pass->op_count, {0, 256, 0}, codes);
    const Surface planes{{tables[0], tables[1], tables[2]}, {}, 256, 1};
    for (int x = 0; x < 256; x += block_pixels) {
        WritePlanes<SampleType::u8>::write(InsideAccess{x}, *job.pass, planes, 0,
                                           codes[x / block_pixels], nullptr);
    }
}

FP_FN I merge_bytes(I mask, I yes, I no) { return ((yes ^ no) & mask) ^ no; }

template <bool OneTable, int Channels>
struct ByteMapper {
    static constexpr int period =
        Channels == 3 ? 3 : 1;  // vectors until the channels line up again

    ByteTable tables[3];  // NOLINT(modernize-use-default-member-init): it needs the argument
    I masks[period][4];   // the bytes of each channel

    explicit ByteMapper(const std::uint8_t (&bytes)[3][256])
        : tables{ByteTable(bytes[0]), ByteTable(bytes[1]), ByteTable(bytes[2])} {
        for (int i = 0; i < period * 4; ++i) {
            std::uint8_t mask[vector_bytes];
            for (int b = 0; b < vector_bytes; ++b) {
                mask[b] = (i / 4 * vector_bytes + b) % Channels == i % 4 ? 255 : 0;
            }
            masks[i / 4][i % 4] = load_ints(mask);
        }
    }

    /// `period` vectors from byte `x` on.
    template <class Access>
    FP_FN void map(const Access& access, Row from, Row to, int x) const {
        access.template prefetch<4 * period>(from, x);
        I mapped[period];
        FP_UNROLL
        for (int v = 0; v < period; ++v) {
            const I bytes = Access::load_vector(from, x + v * vector_bytes);
            mapped[v] = tables[0](bytes);
            if (!OneTable) mapped[v] = merge_bytes(masks[v][1], tables[1](bytes), mapped[v]);
            if (!OneTable) mapped[v] = merge_bytes(masks[v][2], tables[2](bytes), mapped[v]);
            if (Channels == 4) mapped[v] = merge_bytes(masks[v][3], bytes, mapped[v]);
        }
        access.template store_vectors<period>(to, x, mapped);
    }
};

template <bool OneTable, int Channels>
void run_lookup(const Job& job, int top, int bottom) {
    std::uint8_t tables[3][256];
    fill_tables(job, tables);
    using Mapper = ByteMapper<OneTable, Channels>;
    const Mapper mapper(tables);
    constexpr int step = Mapper::period * vector_bytes;
    const int row_bytes = job.frame.target.width * facts_of(job.pass->target.packing).channels;
    for (int y = top; y < bottom; ++y) {
        const Row from = row_of(job.frame.source, 0, y, row_bytes);
        const Row to = row_of(job.frame.target, 0, y, row_bytes);
        // Where every byte is treated alike, the stores can start on a cache line.
        int x =
            Channels == 1
                ? std::min(static_cast<int>(-std::bit_cast<std::uintptr_t>(to.data) % vector_bytes),
                           row_bytes)
                : 0;
        if (x > 0) {
            mapper.map(EdgeAccess{}, {from.data, x, from.stride}, {to.data, x, to.stride}, 0);
        }
        const InsideAccess inside{.left = 0, .streams = job.streams};
        for (; x + step <= row_bytes; x += step) mapper.map(inside, from, to, x);
        if (x < row_bytes) mapper.map(EdgeAccess{}, from, to, x);
    }
}

inline Kernel lookup_kernel(const Pass& pass) {
    if (pass.target.packing == Packing::u8x4) {
        return pass.one_table ? run_lookup<true, 4> : run_lookup<false, 4>;
    }
    return pass.one_table ? run_lookup<true, 1> : run_lookup<false, 3>;
}
