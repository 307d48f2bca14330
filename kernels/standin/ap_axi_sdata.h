// A stand-in for AMD's ap_axi_sdata.h: one AXI-Stream beat without side channels.
#pragma once

#include <ap_int.h>

template <int DataWidth, int UserWidth, int IdWidth, int DestWidth>
struct ap_axiu {
    static_assert(UserWidth == 0 && IdWidth == 0 && DestWidth == 0,
                  "the stand-in for ap_axiu has no TUSER, TID or TDEST");

    ap_uint<DataWidth> data;
    ap_uint<(DataWidth + 7) / 8> keep;
    ap_uint<(DataWidth + 7) / 8> strb;
    ap_uint<1> last;
};
