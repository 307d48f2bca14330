// The model between the movers.
#pragma once

#include "transport/model.hpp"

namespace test_board {

class Core : public ascon::host::Model {
public:
    using Model::Model;

    bool is_packet_core() const { return front() == std::string("packet"); }
    unsigned count_keys();
};

}  // namespace test_board
