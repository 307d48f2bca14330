"""Faults patched into the real kernel, each with the checks that must catch it."""

from typing import NamedTuple

from leakage.designs import VERILOG

DOM, SLICED, TI = "datapath/block/dom.hpp", "datapath/block/sliced_dom.hpp", "datapath/block/ti.hpp"
MASKED, LEVELED = "datapath/block/masked.hpp", "datapath/block/leveled.hpp"
REPLY = "front/frames/reply.hpp"
TREE, GENERATOR = "masking/tree_comparator.hpp", "masking/generator.hpp"
GADGETS, REVEALER, COMPARATOR = "masking/gadgets.hpp", "masking/revealer.hpp", "masking/comparator.hpp"


class Mutant(NamedTuple):
    config: str
    caught_by: str
    names: str  # What the failure must mention.
    patches: list
    traces: int = 20_000  # For the G-test, whose tuples grow with them.


def after(file, old, addition):
    return file, old, f"{old} {addition}"


def masks_are(value):
    return [(GADGETS, "mask_row<Width, Clocks>(random, i)", value)]


def in_one_gate_of_round_5(change):
    """Changes the mask between shares 1 and 2, in column 37 of row 2."""
    return [
        after(
            DOM,
            END_OF_DOM,
            f"""const uint64_t change = ({change}) & 1ull << 37;
            if (control.multiplying && control.pacer.clocks_left / 2 == 7) {{
                next.products.term[1][2].x[2] ^= change;
                next.products.term[2][1].x[2] ^= change;
            }}""",
        )
    ]


# True in no clock, though synthesis cannot know that.
NEVER = "control.multiplying && control.integrating"
END_OF_DOM = "const bool busy = control.pacer.busy;"
HOLD = "next.held.share[s] = keep_bytes(outcome.words.share[s], reveal ? data.enables : 0);"
ALWAYS_HELD = REVEALER, HOLD, "next.held.share[s] = outcome.words.share[s];"
GUARD_OFFSET_0 = GADGETS, "guard_offset = 11;", "guard_offset = 0;"
NO_REFRESH = GADGETS, "s.x[3] << 1 | (fresh & 1), s.x[4] << 1 | (fresh >> 1 & 1)", "0, 0"
NO_MASKS = masks_are("0")


def idle_bus_shows(*registers):
    """The kernel cannot express this fault, but a tool that builds its ports could make it."""
    idle = ", ".join(f"data_{name}" for name in registers)
    return (
        VERILOG,
        "assign m_axis_TDATA = m_axis_data;",
        f"assign m_axis_TDATA = m_axis_TVALID ? m_axis_data : {{{idle}}};",
    )


def stream_becomes(value):
    """Changes each run of key stream before its register."""
    return (
        GENERATOR,
        "bits.put(per_clock * (Clocks - 1) + i * steps + done, count, next.trivium[i].advance(count));",
        f"""const uint64_t z = next.trivium[i].advance(count);
        uint64_t sums = 0, products = 0;
        for (unsigned bit = 0; bit < 8; ++bit) {{
#pragma HLS UNROLL
            sums ^= (z >> bit & 1) != 0 ? counting(bit) : 0;
            products ^= (z >> bit & z >> (bit + 1) % 8 & 1) != 0 ? counting(bit) : 0;
        }}
        bits.put(per_clock * (Clocks - 1) + i * steps + done, count, {value});""",
    )


# Column n of these eight words is the number n + 1, so each column chooses another sum.
COUNTING = (
    GENERATOR,
    "// All instances share the seed",
    "constexpr uint64_t counting(unsigned bit) { return "
    + "".join(f"bit == {bit} ? {sum((n + 1 >> bit & 1) << n for n in range(64))}ull : " for bit in range(7))
    + "0; }\n// All instances share the seed",
)

MUTANTS = {
    "recombined before the linear layer": Mutant(
        "masked1",
        "tvla proof rank",
        "permutation_",
        [
            (
                DOM,
                "diffuse(integrate(data.products, s))",
                "diffuse(when(s == 0, integrate(data.products, 0) ^ integrate(data.products, 1)))",
            )
        ],
    ),
    "unmasking always live": Mutant("masked1", "tvla proof", "revealer_held", [ALWAYS_HELD]),
    "two shares in turn on one bus": Mutant(
        "masked1",
        "tvla proof rank",
        "permutation_bus",
        [
            after(DOM, "Products products;", "State bus_from[2]; State bus;"),
            after(
                DOM,
                END_OF_DOM,
                f"""next.bus_from[0] = when(control.multiplying, data.operands.share[0]);
                next.bus_from[1] = when(control.integrating, data.operands.share[1]);
                next.bus = data.bus_from[0] ^ data.bus_from[1];
                if ({NEVER}) next.injection.share[0].addend = data.bus;""",
            ),
        ],
    ),
    # Offset 0 as it acts on chi: the guard cancels the linear terms of its own share.
    "guard offset 0 in front of chi": Mutant(
        "masked1,guards",
        "tvla rank g",
        "permutation_",
        [
            (
                GADGETS,
                "rotate_right(a.share[0].x[row], guard_offset)",
                "mix_out(mix_in(separate_factors(a.share[0]))).x[row]",
            )
        ],
    ),
    # On the stored rows it cancels only some of them, and TVLA misses it even at 100,000 traces.
    "guard offset 0": Mutant(
        "masked1,guards",
        "rank g",
        "permutation_",
        [GUARD_OFFSET_0, (GADGETS, "!links_one_sum(guard_offset)", "true")],
    ),
    "no masks": Mutant("masked1", "proof rank g", "permutation_", NO_MASKS),
    "one mask for five products": Mutant(
        "masked1", "proof g", "permutation_", masks_are("random.get(i / state_words * Width, Width)"), traces=50_000
    ),
    "one mask for all columns": Mutant("masked1", "proof g", "permutation_", masks_are("0 - random.get(i * Width, 1)")),
    "terms summed before their register": Mutant(
        "masked1",
        "proof rank g",
        "permutation_operands",
        [
            (
                GADGETS,
                "return p;",
                "return {{{p.term[0][0] ^ p.term[0][1], State{}}, {State{}, p.term[1][1] ^ p.term[1][0]}}};",
            )
        ],
    ),
    "no operand register": Mutant(
        "masked1",
        "proof rank",
        "permutation_",
        [
            (
                DOM,
                "if (control.multiplying) { next.products = multiply(data.operands,",
                "if (control.integrating) { next.products = multiply(next.operands,",
            )
        ],
    ),
    "idle multiplexer between shares": Mutant(
        "masked1",
        "proof rank",
        "permutation_operands",
        [after(DOM, END_OF_DOM, f"if ({NEVER}) next.operands.share[0] = data.operands.share[1];")],
    ),
    "unmasking gated only by AND": Mutant(
        "masked1",
        "proof rank",
        "revealer_held",
        [ALWAYS_HELD, (REVEALER, "unmask(data.held)", "unmask(choose(control.holding, data.held, Shared<Block>{}))")],
    ),
    "one mask for three pairs of shares": Mutant(
        "masked2", "proof", "permutation_", [(GADGETS, "masks.pair[pair_index(s, t)]", "masks.pair[0]")]
    ),
    "no mask for one pair of shares": Mutant(
        "masked2",
        "proof",
        "; a probe on",  # It takes two.
        [(GADGETS, "masks.pair[pair_index(s, t)]", "when(s + t != 3, masks.pair[pair_index(s, t)])")],
    ),
    "one generator wire for two pairs of shares": Mutant(
        "masked2",
        "proof",
        "generator_gates",
        # Rows 0 to 4 of the first two pairs arrive on the same wires, a clock apart.
        masks_are("i < 10 ? random.get(i / 5 * (Size / 2) + i % 5 * 64, 64) : mask_row<Width, Clocks>(random, i)"),
    ),
    # By then the other columns and three rounds of the same shape have been proved.
    "no mask in one column for one clock": Mutant(
        "masked2", "proof", "; a probe on", in_one_gate_of_round_5("mask_row<64, 2>(random, 12)")
    ),
    "the next column's mask in one column for one clock": Mutant(
        "masked2",
        "proof",
        "; a probe on",
        in_one_gate_of_round_5("mask_row<64, 2>(random, 12) ^ mask_row<64, 2>(random, 12) >> 1"),
    ),
    "threshold unrolled twice": Mutant(
        "ti",
        "rank",
        "permutation_",
        [
            (
                TI,
                "const Shared<State> substituted = substitute_shares(data, random.get(0, random_bits));",
                """const Shared<State> first = substitute_shares(data, random.get(0, 4));
                Data middle = data;
                for (unsigned s = 0; s < shares; ++s) middle.state.share[s] = diffuse(first.share[s]);
                middle.constant = data.constant - 0x0F;
                const Shared<State> substituted = substitute_shares(middle, random.get(4, 4));""",
            ),
            (TI, "full_rounds - 1 - control.clocks_left", "full_rounds - 2 - 2 * control.clocks_left"),
            (TI, "pace<1, 1>", "pace<2, 1>"),
        ],
    ),
    "threshold in the printed share order": Mutant(
        "ti",
        "rank",
        "permutation_state",
        [
            (
                TI,
                "mix_out(threshold_term(w, u) ^ p); return out;",
                "mix_out(threshold_term(w, u) ^ p); return {{out.share[1], out.share[2 % shares], out.share[0]}};",
            )
        ],
    ),
    "a decryption's tag reaches the join": Mutant(
        "masked1", "proof", "revealer_held", [(REVEALER, "reveal ? data.enables", "reveal || compare ? data.enables")]
    ),
    "a partial comparison is unmasked": Mutant(
        "masked1,partition=8",
        "proof",
        "comparator_verdict",
        [(COMPARATOR, "finishing ? sum & 1 : 0", "control.selecting && control.step >= steps - 1 ? sum & 1 : 0")],
    ),
    "the comparator feeds a gate its own result": Mutant(
        "masked1,partition=8", "proof", "comparator_products", [(COMPARATOR, "rotated(sum, 1)", "sum")]
    ),
    "the tree unmasks the verdict on each quarter": Mutant(
        "masked1", "proof", "comparator_verdict", [(TREE, "finishing ? result", "is_active(control, levels) ? result")]
    ),
    "the tree feeds a gate its own result": Mutant(
        "masked1", "proof", "comparator_products", [(TREE, "(result << 1 | result >> 1) & 3", "result")]
    ),
    "guards without a shared rate": Mutant(
        "masked1,guards", "rank", "permutation_", [(MASKED, "Permutation::clocks_per_round != 0", "false")]
    ),
    "leveled guards return without a mask": Mutant(
        "leveled1,guards",
        "rank",
        "permutation_",
        [
            (SLICED, "config::guards && s == 1 && control.keeping_mask", "false"),
            (SLICED, "if (config::guards && control.entering)", "if (false)"),
        ],
    ),
    "leveled crossing always live": Mutant(
        "leveled1",
        "tvla proof",
        "bulk_crossing",
        [(LEVELED, "when(handed.leaving, handed.state.share[s])", "handed.state.share[s]")],
    ),
    "leveled state unmasked before the key addition": Mutant(
        "masked1,leveled",
        "proof",
        "permutation_early",
        [
            after(DOM, "Products products;", "State early[2]; State plain;"),
            after(DOM, "out.bulk.state.share[s] = injected;", "next.early[s] = when(control.leaving, permuted);"),
            after(
                DOM,
                END_OF_DOM,
                f"""next.plain = data.early[0] ^ data.early[1];
                if ({NEVER}) next.injection.share[0].addend = data.plain;""",
            ),
        ],
    ),
    "gadget lanes not held at zero": Mutant(
        "leveled1,gadget",
        "proof",
        "bulk_substituted",
        [
            (
                LEVELED,
                "if (is_masked) next.bulk.substituted = State{};",
                "if (is_masked) next.bulk.substituted = handed.lanes;",
            )
        ],
    ),
    "gadget multiplexer between domains": Mutant(
        "leveled1,gadget",
        "proof",
        "permutation_operands",
        [(SLICED, "Columns::of(bulk.lanes, s)", "Columns::of(bulk.lanes, s) ^ operands.share[0]")],
    ),
    "stale masks behind a pipeline register": Mutant(
        "masked1",
        "randomness proof",
        "",
        [
            after(MASKED, "Generators generator;", "typename GateGenerator::Random copy;"),
            (
                MASKED,
                "const auto& random = data.generator.gates.random;",
                "const auto& random = data.copy; next.copy = data.generator.gates.random;",
            ),
            (
                DOM,
                "out.draws = control.multiplying",
                "out.draws = (control.pacer.clocks_left & 2) && control.multiplying",
            ),
        ],
    ),
    "both shares of a key word on the idle bus": Mutant(
        "masked1",
        "control",
        "m_axis_TDATA",
        [idle_bus_shows(*(f"datapath_secrets_share_{share}_key_word_0" for share in (0, 1)))],
    ),
    "the seed on the idle bus": Mutant(
        "masked1", "control", "m_axis_TDATA", [idle_bus_shows("work_command_block_word_0")]
    ),
    "the unmasked bulk state on the idle bus": Mutant(
        "leveled1",
        "control",
        "m_axis_TDATA",
        [idle_bus_shows("datapath_bulk_substituted_x_4")],
    ),
    "masks stretched from a few bits": Mutant(
        "masked1", "randomness", "no bit of Trivium's key stream", [COUNTING, stream_becomes("sums")]
    ),
    # These have full rank over GF(2) within a clock, and no bias.
    "masks that are products of each other": Mutant(
        "masked1",
        "randomness",
        "no bit of Trivium's key stream",
        [COUNTING, stream_becomes("z ^ products << 8")],
    ),
    "masks from the warm-up": Mutant(
        "masked1",
        "randomness",
        "warm-up",
        [(GENERATOR, "draws_to_discard = warm_up_draws;", "draws_to_discard = 2;")],
    ),
    "TLAST follows the data": Mutant(
        "masked1",
        "control",
        "m_axis_",
        [(REPLY, "return {true, data.reply.last,", "return {true, data.reply.last || (data.bytes.word[0] & 1),")],
    ),
}
