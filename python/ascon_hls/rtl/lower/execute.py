"""Runs IR on symbolic bits, taking both sides of every branch that depends on a signal."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ascon_hls.rtl.lower.ir import Function, Instruction, Operand, Program, Type, Unsupported
from ascon_hls.rtl.lower.logic import UNDEFINED, Bits, Logic, Number, Origin, resize, to_bits, to_number
from ascon_hls.rtl.lower.memory import (
    UNDEFINED_BYTE,
    Address,
    Bytes,
    Either,
    Memory,
    Pointer,
    Value,
    choose,
    from_bytes,
    moved,
    to_bytes,
)
from ascon_hls.rtl.lower.paths import Path, join
from ascon_hls.rtl.lower.pragmas import MARKER, Pragma, Use, check_schedule, check_unroll, is_boundary

MAX_ITERATIONS = 16384
MAX_SIGNAL_EXITS = 256
MAX_CALL_DEPTH = 128
_RETURN = "the return"
_PRAGMA = f"@{MARKER}"
_MAKE_WIRES = frozenset(["binary", "select", "switch", "call", "load", "store"])
_Locals = dict[str, Any]


class _Plan(NamedTuple):
    """When each block of a function runs: in source order, and a loop's head again once the whole body has run."""

    order: dict[str, float]
    again: dict[str, float]
    is_notation: bool

    def loop_around(self, label: str) -> str | None:
        """The head of the innermost loop that holds a block."""
        heads = (head for head, end in self.again.items() if self.order[head] <= self.order[label] < end)
        return max(heads, key=self.order.__getitem__, default=None)


class _Frame(NamedTuple):
    """One call of a function."""

    function: Function
    plan: _Plan
    values: _Locals
    names: dict[str, str]  # the debug information of the locals that wires are named after
    unrolled: dict[str, list[tuple[Use, str]]]  # for each loop, its UNROLL pragma and location once per iteration


def _plan(function: Function, is_notation: bool) -> _Plan:
    order: dict[str, float] = {label: i for i, label in enumerate([*function.blocks, _RETURN])}
    again = {}
    for label, block in function.blocks.items():
        if block[-1].opcode == "switch":
            cases, default = block[-1].detail
            for target in (default, *(target for _, target in cases)):
                if order[target] <= order[label]:
                    again[target] = order[label] + 0.5
    return _Plan(order, again, is_notation)


class Executor:
    """`apply` gets each pragma that is reached."""

    def __init__(self, program: Program, logic: Logic, pragmas: list[Pragma], apply: Callable[[Use], None]) -> None:
        self._program, self._logic, self._pragmas, self._apply = program, logic, pragmas, apply
        self._plans: dict[Function, _Plan] = {}
        self._serials = itertools.count()
        self._depth = 0

    def constant(self, operand: Operand) -> Bytes:
        """The bytes of a global's initial value."""
        if not isinstance(operand.value, list):
            return to_bytes(0 if operand.value is None else self._value(operand, {}), operand.type.size)
        data: list[Value] = []
        for i, part in enumerate(operand.value):
            data += (0,) * (operand.type.fields[i][0] - len(data) if operand.type.fields else 0)
            data += self.constant(part)
        return (*data, *(0,) * (operand.type.size - len(data)))

    def call(self, name: str, arguments: list[Value], memory: Memory) -> Bytes:
        """Run a function, leaving its effects in `memory`, and return its result."""
        function = self._program.function(name)
        if self._depth == MAX_CALL_DEPTH:
            raise Unsupported(f"calls nest more than {MAX_CALL_DEPTH} deep; recursion needs a constant depth")
        if function not in self._plans:
            self._plans[function] = _plan(function, self._program.debug.is_notation(function.debug))
        plan, caller = self._plans[function], self._logic.origin
        frame = _Frame(function, plan, {}, {} if plan.is_notation else function.variables, {})
        self._depth += 1
        outer = set(memory.variables)
        for (parameter, _, copied), value in zip(function.parameters, arguments, strict=True):
            if copied:
                value = self._allocate(memory, memory.read(value, copied.size), frame.names.get(parameter))
            frame.values[parameter] = value
        end = self._run(frame, Path(memory))
        memory.variables = {k: v for k, v in end.memory.variables.items() if k in outer or k.startswith("@")}
        self._depth -= 1
        self._logic.origin = caller
        return end.carried[_RETURN]

    def _run(self, frame: _Frame, start: Path) -> Path:
        function, (order, again, is_notation), values, _, unrolled = frame
        calls = (*self._logic.origin.calls, function.debug)
        waiting = {(0.0, next(iter(function.blocks))): [start]}
        turns: Counter[str] = Counter()
        while waiting:
            when, label = min(waiting)
            paths = waiting.pop((when, label))
            path = paths[0] if len(paths) == 1 else join(self._logic, paths)
            for head in [head for head in unrolled if when > again[head]]:
                self._check_unrolled(unrolled.pop(head))
            if label == _RETURN:
                return path
            turns[label] = turns[label] + 1 if when != order[label] else 0
            try:
                for instruction in function.blocks[label]:
                    if instruction.opcode in _MAKE_WIRES and not is_notation:
                        self._logic.origin = Origin(calls, instruction.location)
                    if instruction.detail == _PRAGMA:
                        self._pragma(instruction, frame, label, path.memory)
                    else:
                        values[instruction.result] = self._step(instruction, frame, path)
                exits = sum(map(len, waiting.values())) if turns[label] else 0
                if turns[label] > MAX_ITERATIONS or exits > MAX_SIGNAL_EXITS:
                    raise Unsupported(f"a loop needs a constant bound of at most {MAX_ITERATIONS} iterations")
                for target, onward in self._successors(function, label, values, path):
                    due = again[target] if order[target] <= order[label] else order[target]
                    waiting.setdefault((due, target), []).append(onward)
            except Unsupported as refusal:
                if is_notation:
                    raise
                raise self._program.error(refusal, instruction.location) from None
        raise Unsupported("this call never returns")

    def _pragma(self, instruction: Instruction, frame: _Frame, label: str, memory: Memory) -> None:
        index, variable, *numbers = (self._value(operand, frame.values) for operand in instruction.operands)
        if not all(isinstance(number, int) for number in numbers):
            raise Unsupported("the numbers in a pragma must be constants")
        # A negative number asks for the default.
        use = Use(self._pragmas[index], variable, *(0 if number >> 63 else number for number in numbers))
        if is_boundary(use.pragma):
            memory.pass_boundary(use.variable, use.size)
            return
        loop = frame.plan.loop_around(label)
        check_schedule(use, in_loop=loop is not None)
        if loop and use.pragma.name == "UNROLL":
            frame.unrolled.setdefault(loop, []).append((use, instruction.location))
        self._apply(use)

    def _check_unrolled(self, iterations: list[tuple[Use, str]]) -> None:
        use, location = iterations[0]
        try:
            check_unroll(use, len(iterations))
        except Unsupported as refusal:
            raise self._program.error(refusal, location) from None

    def _successors(self, function: Function, label: str, values: _Locals, path: Path) -> Iterator[tuple[str, Path]]:
        def arrive(target: str, path: Path) -> tuple[str, Path]:
            phis = itertools.takewhile(lambda instruction: instruction.opcode == "phi", function.blocks[target])
            path.carried = {phi.result: self._bytes(phi.detail[label], values) for phi in phis}
            return target, path

        last = function.blocks[label][-1]
        if last.opcode == "ret":
            path.carried = {_RETURN: self._bytes(last.operands[0], values) if last.operands else ()}
            yield _RETURN, path
        elif last.opcode == "switch":
            cases, default = last.detail
            for case, target in cases:
                subject = last.operands[0]
                matches = self._logic.binary("eq", self._value(subject, values), case, subject.type.width)
                if matches == 1:
                    default = target
                    break
                if isinstance(matches, tuple):
                    taken, path = path.split(matches[0])
                    yield arrive(target, taken)
            yield arrive(default, path)

    def _value(self, operand: Operand, values: _Locals) -> Any:
        value = operand.value
        if isinstance(value, str):
            return Address(value) if value[0] == "@" else values.get(value, UNDEFINED_BYTE)
        if isinstance(value, Instruction):
            return self._element(value, [self._value(part, values) for part in value.operands], None)
        return (UNDEFINED,) * (operand.type.width or 64) if value is None else value

    def _bytes(self, operand: Operand, values: _Locals) -> Bytes:
        return to_bytes(self._value(operand, values), operand.type.size)

    def _allocate(self, memory: Memory, contents: Bytes, name: str | None) -> Address:
        address = Address(str(next(self._serials)))
        memory.variables[address.variable] = contents
        if name:
            memory.names[address.variable] = name
        return address

    def _step(self, instruction: Instruction, frame: _Frame, path: Path) -> Value | None:
        (opcode, result, of, operands, detail, _), values = instruction, frame.values
        inputs, memory = [self._value(operand, values) for operand in operands], path.memory
        if opcode == "load":
            return from_bytes(memory.read(inputs[0], (of.width + 7) // 8 or of.size), of.width)
        if opcode == "store":
            stored = operands[0].type
            memory.write(inputs[1], data := to_bytes(inputs[0], (stored.width + 7) // 8 or stored.size))
            if isinstance(inputs[0], tuple):
                memory.label(inputs[1], data)
        elif opcode == "getelementptr":
            return self._element(instruction, inputs, memory)
        elif opcode == "binary":
            if not of.width:
                inputs, of = self._pointer_offsets(inputs), Type(8, 8, 64)
            return self._logic.binary(detail, inputs[0], inputs[1], of.width)
        elif opcode == "cast":
            if isinstance(inputs[0], int) and detail != "sext":
                return inputs[0] % (1 << of.width)
            bits = to_bits(inputs[0], operands[0].type.width)
            return to_number(resize(bits, of.width, bits[-1] if detail == "sext" else 0))
        elif opcode == "alloca":
            return self._allocate(memory, (UNDEFINED_BYTE,) * of.size, frame.names.get(result))
        elif opcode == "phi":
            return from_bytes(path.carried[result], of.width)
        elif opcode == "select":
            one, zero = (self._bytes(operand, values) for operand in operands[1:])
            return from_bytes(choose(self._logic, to_bits(inputs[0], 1)[0], one, zero), operands[1].type.width)
        elif detail == "@llvm.trap":
            # Behind a test of a signal, a trap only says that the case does not occur.
            if not path.arms:
                raise Unsupported("this call traps, as range() does on more than 64 bits or on bits past the end")
        elif opcode == "call" and detail.startswith("@llvm."):
            return self._intrinsic(detail.split(".")[1], inputs, of.width, memory)
        elif opcode == "call":
            if not detail.startswith("@"):
                raise Unsupported("a call through a pointer cannot be lowered")
            returned = self.call(detail, inputs, memory)
            return from_bytes(returned, of.width) if returned else None
        elif opcode == "refuse":
            raise Unsupported(detail)
        return None

    @staticmethod
    def _pointer_offsets(pointers: list[Value]) -> list[Any]:
        a, b = pointers
        if isinstance(a, Address) and isinstance(b, Address) and a.variable == b.variable:
            return [a.offset, b.offset]
        raise Unsupported("only fixed pointers into one variable can be compared")

    def _element(self, instruction: Instruction, inputs: list[Any], memory: Memory | None) -> Pointer:
        pointer: Value = inputs[0]
        of, count = instruction.type, 0
        if not isinstance(pointer, Pointer):
            raise Unsupported("this pointer does not point to a variable")
        for level, (operand, index) in enumerate(zip(instruction.operands[1:], inputs[1:], strict=True)):
            if level and of.element is None:
                offset, of = of.fields[index]
                pointer = moved(pointer, offset)
                continue
            if level and (element := of.element):
                of, count = element, of.size // max(element.size, 1)
            if isinstance(index, int):
                width = operand.type.width
                pointer = moved(pointer, (index - (index >> (width - 1) << width)) * of.size)
            elif count and memory and isinstance(pointer, Address) and _is_whole_ram(memory, pointer, count, of.size):
                pointer = Address(pointer.variable, 0, index)
            elif count:
                pointer = _indexed(pointer, index[: (count - 1).bit_length()], count, of.size)
            else:
                raise Unsupported("a variable index needs an array of known size, not a pointer")
        return pointer

    def _intrinsic(self, name: str, inputs: list[Any], width: int, memory: Memory) -> Number | None:
        if name in ("memcpy", "memmove", "memset"):
            target, source, size = inputs[:3]
            if not isinstance(size, int):
                raise Unsupported(f"{name} needs a constant size")
            memory.write(target, data := (source,) * size if name == "memset" else memory.read(source, size))
            if isinstance(source, Address) and source.variable.isdecimal() and source.variable not in memory.names:
                memory.label(target, data)
            return None
        if name not in ("bswap", "bitreverse", "fshl", "fshr"):
            raise Unsupported(f"the built-in '{name}' cannot be lowered")
        bits = to_bits(inputs[0], width)
        if name in ("bswap", "bitreverse"):
            return to_number(tuple(bits[i ^ (width - (8 if name == "bswap" else 1))] for i in range(width)))
        binary: Callable[[str, Number, Number, int], Number] = self._logic.binary
        both, amount = to_bits(inputs[1], width) + bits, binary("and", inputs[2], width - 1, width)
        amount = to_number(resize(to_bits(amount, width), 2 * width))
        shifted = to_bits(binary("shl" if name == "fshl" else "lshr", both, amount, 2 * width), 2 * width)
        return to_number(shifted[width:] if name == "fshl" else shifted[:width])


def _is_whole_ram(memory: Memory, array: Address, count: int, stride: int) -> bool:
    ram = memory.ram(array)
    return ram is not None and (array.offset, array.index, stride, count * stride) == (0, (), ram.stride, ram.size)


def _indexed(first: Pointer, index: Bits, count: int, stride: int) -> Pointer:
    """A tree of choices among `count` elements. An index past the end is undefined, so it picks any of them."""
    if not index:
        return first
    half, top = 1 << (len(index) - 1), index[-1]
    lower = _indexed(first, index[:-1], min(count, half), stride)
    if count <= half or top == 0:
        return lower
    upper = _indexed(moved(first, half * stride), index[:-1], count - half, stride)
    return upper if top == 1 else Either(top, upper, lower)
