// The sites of a mosaic or a raw grey frame, for stencils. A kind of sites has
//
//   load<Reach>(access, pass, source, y, sites)   a run of row y and `Reach` sites either side of
//   it,
//                                                 mirrored at the row's ends
//   phase(pass, source)                           red_x + 2 red_y

/// Reflects without repeating the edge, which keeps a site's colour. Right to two past either end.
FP_FN int mirrored_at_end(int index, int size) {
    return std::abs(std::min(index, 2 * size - 2 - index));
}
FP_FN int mirrored(int index, int size) { return mirrored_at_end(std::abs(index), size); }

/// Replaces the sites that lie outside the row, which is at least two long.
template <int Reach, class Access>
FP_FN void mirror_sites(const Access& access, int width, F* sites) {
    if (Access::is_interior) return;
    F* own = sites + Reach;
    const I left = splat(width) - access.x();  // sites of the row from the run's first on
    if (Reach > 0) own[-1] = select(left == splat(width), own[1], own[-1]);
    FP_UNROLL
    for (int i = 1; i < (Reach == 0 ? 0 : Access::run + Reach); ++i) {
        if (Access::whole && i < Access::run) continue;
        own[i] = select(left == splat(i), own[i - 2], own[i]);
        if (Reach == 2 && i >= 2) own[i] = select(left == splat(i - 1), own[i - 4], own[i]);
    }
    if (Reach > 1) own[-2] = select(left == splat(width), own[2], own[-2]);
}

/// 8-bit codes with nothing done to them.
struct ByteSites {
    using General = ByteSites;
    static bool suits(const Layout& /*layout*/) { return true; }
    FP_FN static int phase(const Pass& pass, const Input& /*source*/) {
        return pass.source.red_x + 2 * pass.source.red_y;
    }

    template <int Reach, class Access>
    FP_FN static void load(const Access& access, const Pass& /*pass*/, const Input& source, int y,
                           F* sites) {
        Words<Access::run + 8> words;
        access.load_mosaic(row_of(source, 0, y, source.width), words);
        FP_UNROLL
        for (int i = 0; i < Access::run + 2 * Reach; ++i) {
            sites[i] = decode<SampleType::u8>(words, 4 - Reach + i);
        }
    }
};

/// Sites whose levels, gains and phase are the item's SiteMap.
struct MappedSites {
    FP_FN static const SiteMap& map_of(const Pass& pass, const Input& source) {
        return value_at<SiteMap>(source.values, pass.site_map);
    }
    FP_FN static int phase(const Pass& pass, const Input& source) {
        return map_of(pass, source).phase;
    }

    FP_FN static F mapped(F code, F black, F low, F gain, F high) {
        return min(max(code - black, low) * gain, high);
    }

    /// `phase` is as seen from this row: 0 or 1 if it holds red, else 2 or 3.
    FP_FN static void balance(SiteMap::Row& row, const Reading& reading, int phase) {
        FP_UNROLL
        for (int x = 0; x < 2; ++x) {
            const int distance = phase ^ x;
            const float gain = distance == 0 || distance == 3 ? reading.gains[distance / 2] : 1;
            row.gain[x] *= gain;
            row.high[x] = std::min(row.high[x] * gain, 1.0F);
        }
    }

    /// `sites[0]` has the parity of `First`.
    template <int First, int Count>
    FP_FN static void map_row(const Pass& pass, const Input& source, int y, F* sites) {
        SiteMap::Row row = map_of(pass, source).rows[y & 1];
        if (pass.site_meter >= 0) {
            balance(row, source.readings[pass.site_meter],
                    map_of(pass, source).red_phase ^ (y & 1) * 2);
        }
        FP_UNROLL
        for (int i = 0; i < Count; ++i) {
            const int x = (i + First) & 1;
            sites[i] = mapped(sites[i], splat(row.black[x]), splat(map_of(pass, source).low),
                              splat(row.gain[x]), splat(row.high[x]));
        }
    }
};

FP_FN I field_of(const I (&words)[2], BitField field) {
    return shift_right(field.first < 32 ? words[0] : words[1], field.first & 31) &
           splat((1 << field.count) - 1);
}

/// Sample `i` of the four in `words`.
FP_FN F raw_code(const BitFields& fields, const I (&words)[2], int i) {
    const I low = field_of(words, fields.low[i]);
    if (fields.high[i].count == 0) return to_float(low);
    return to_float(shift_left(field_of(words, fields.high[i]), fields.low[i].count) | low);
}

/// Any raw format. With `Mipi12`, that is known when compiling.
template <bool Mipi12 = false>
struct RawSites : MappedSites {
    using General = RawSites<>;
    static bool suits(const Layout& layout) { return !Mipi12 || layout.fields == mipi12_fields; }
    FP_FN static BitFields fields_of(const Pass& pass) {
        constexpr BitFields fixed = mipi12_fields;
        return Mipi12 ? fixed : pass.source.fields;
    }

    template <int Reach, class Access>
    FP_FN static void load(const Access& access, const Pass& pass, const Input& source, int y,
                           F* sites) {
        const BitFields fields = fields_of(pass);
        const Row row = row_of(source, 0, y, packed_row_bytes(fields, source.width));
        constexpr int margin = Reach > 0 ? 1 : 0;
        I groups[Access::run / 4 + 2 * margin][2];
        access.template load_groups<margin>(row, fields.run_bytes, groups);
        FP_UNROLL
        for (int i = 0; i < Access::run + 2 * Reach; ++i) {
            const int position = i - Reach + 4 * margin;
            sites[i] = raw_code(fields, groups[position / 4], position % 4);
        }
        mirror_sites<Reach>(access, source.width, sites);
        map_row<Reach, Access::run + 2 * Reach>(pass, source, y, sites);
    }
};

/// A mosaic that an earlier pass has left in scratch memory.
struct FloatSites : MappedSites {
    using General = FloatSites;
    static bool suits(const Layout& /*layout*/) { return true; }
    template <int Reach, class Access>
    FP_FN static void load(const Access& access, const Pass& pass, const Input& source, int y,
                           F* sites) {
        const Row row = row_of(source, 0, y, 4 * source.width);
        I words[3][Access::run];
        FP_UNROLL
        for (int side = 0; side < 3; ++side) {
            access.beside(side - 1).template load<4 * Access::run>(row, words[side]);
        }
        FP_UNROLL
        for (int i = 0; i < Access::run + 2 * Reach; ++i) {
            const int position = i - Reach + Access::run;
            sites[i] = from_bits(words[position / Access::run][position % Access::run]);
        }
        mirror_sites<Reach>(access, source.width, sites);
        if (pass.source.is_mosaic) map_row<Reach, Access::run + 2 * Reach>(pass, source, y, sites);
    }
};

/// The sites around `Count` rows of runs from row `y`, which is in the frame.
template <class Sites, int Reach, class Access, int Count>
struct SiteWindow {
    F sites[Count + 2 * Reach][Access::run + 2 * Reach];

    FP_FN void load(const Access& access, const Pass& pass, const Input& source, int y) {
        FP_UNROLL
        for (int r = 0; r < Count + 2 * Reach; ++r) {
            // Only some of the rows can be outside each end.
            int row = r < Reach ? std::abs(y + r - Reach) : y + r - Reach;
            if (r > Reach || r == Reach - 2) row = mirrored_at_end(row, source.height);
            Sites::template load<Reach>(access, pass, source, row, sites[r]);
        }
    }
};

FP_FN Pixel gray_pixel(F value) { return {{value, splat(0.0F), splat(0.0F), splat(1.0F)}}; }

/// Sites as they are, in one channel.
template <class Sites>
struct ReadSites {
    static constexpr int channels = 1;

    template <class Access, int Count>
    struct Rows {
        F sites[Count][Access::run];

        FP_FN void load(const Access& access, const Pass& pass, const Input& source, int y) {
            FP_UNROLL
            for (int r = 0; r < Count; ++r) {
                Sites::template load<0>(access, pass, source, held_row(source, y + r), sites[r]);
            }
        }

        FP_FN void unpack(const Pass& /*pass*/, int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) pixels[i] = gray_pixel(sites[r][i]);
        }
    };
};

/// Holds a site to the range of its eight nearest neighbours of the same colour, if it lies more
/// than the pass's threshold outside.
struct ReadRepaired {
    static constexpr int channels = 1;

    template <class Access, int Count>
    struct Rows : SiteWindow<FloatSites, 2, Access, Count> {
        I first_x;
        int first_y;
        int width;
        int height;

        FP_FN void load(const Access& access, const Pass& pass, const Input& source, int y) {
            SiteWindow<FloatSites, 2, Access, Count>::load(access, pass, source, y);
            first_x = access.x();
            first_y = y;
            width = source.width;
            height = source.height;
        }

        /// One site in from a mosaic's edge, the mirror image two away is the site itself, which
        /// would hide any fault. The site on its other side stands in.
        [[nodiscard]] FP_FN F in_row(int r, int i, int dx) const {
            if (dx != 2 && dx != -2) return this->sites[r][i + dx];
            const M is_itself = first_x + splat(i - 2) == splat(dx < 0 ? 1 : width - 2);
            return select(is_itself, this->sites[r][i - dx], this->sites[r][i + dx]);
        }

        [[nodiscard]] FP_FN F neighbour_of(int r, int i, int dx, int dy) const {
            const bool is_itself =
                (dy == 2 || dy == -2) && first_y + r - 2 == (dy < 0 ? 1 : height - 2);
            return is_itself ? in_row(r - dy, i, dx) : in_row(r + dy, i, dx);
        }

        template <int Distance>
        [[nodiscard]] FP_FN F repaired(int r, int i, float threshold) const {
            const F center = this->sites[r][i];
            F lowest = neighbour_of(r, i, -Distance, 0);
            F highest = lowest;
            FP_UNROLL
            for (int n = 0; n < 9; ++n) {
                if (n == 4) continue;
                const F neighbour =
                    neighbour_of(r, i, (n % 3 - 1) * Distance, (n / 3 - 1) * Distance);
                lowest = min(neighbour, lowest);
                highest = max(neighbour, highest);
            }
            const F held = min(max(center, lowest), highest);
            return select(splat(threshold) < abs(center - held), held, center);
        }

        FP_FN void unpack(const Pass& pass, int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) {
                pixels[i] =
                    gray_pixel(pass.source.is_mosaic ? repaired<2>(r + 2, i + 2, pass.threshold)
                                                     : repaired<1>(r + 2, i + 2, pass.threshold));
            }
        }
    };
};
