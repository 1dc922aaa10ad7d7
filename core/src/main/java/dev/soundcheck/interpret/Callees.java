package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * What callees and the caller can see of memory, and what a callee's reply does to it. A block
 * escapes only when one of them surely has a pointer to it, so each reply that is accepted is one
 * that a real callee could give.
 */
final class Callees {
  private final IrFunction function;
  private final ConcreteMemory memory;
  private final AddressSpace space;
  private final List<MemoryBlock> supplied;

  /** The tags of the pointers that callees can reach. */
  private final Set<Integer> leaked = new HashSet<>();

  /** For a block, the tag of a noalias parameter through which callees can reach it. */
  private final Map<Integer, Integer> noaliasRoutes = new HashMap<>();

  /** The calls with side effects so far, whose arguments a reply may name. */
  private final List<CallEvent> events = new ArrayList<>();

  Callees(IrFunction function, ConcreteMemory memory, List<MemoryBlock> supplied) {
    this.supplied = supplied;
    this.function = function;
    this.memory = memory;
    this.space = memory.space;
  }

  /** Returns the call that a callee sees, with a copy of each {@code byval} argument. */
  CallEvent enter(Instruction call, List<Observation> passed, int epoch) {
    CallAccess access = new CallAccess(call);
    List<Observation> arguments = new ArrayList<>(passed);
    List<MemoryBlock> shown = new ArrayList<>();
    Map<Allocation, Boolean> readable = new LinkedHashMap<>();
    Set<Integer> tags = new HashSet<>();
    for (int i = 0; i < arguments.size(); i++) {
      Optional<Type> byval = access.argument(i).byval();
      for (Lane.Bits pointer : Pointers.in(passed.get(i).value())) {
        Allocation block = space.blockOf(pointer);
        if (byval.isPresent()) {
          shown.add(copy(call, pointer, space.layout().allocSize(byval.get()), i));
          arguments.set(i, new Observation(List.of(shown.get(shown.size() - 1).pointer(0))));
        } else if (block != null) {
          readable.merge(block, access.readsThrough(i), Boolean::logicalOr);
          tags.add(Pointers.tag(pointer));
          if (access.readsThrough(i)) {
            memory.rules.lend(Pointers.tag(pointer), block);
          }
        }
      }
    }
    checkLoans();
    readable.forEach(
        (block, reads) ->
            (reads ? block.pointers() : List.<Allocation.Cell>of()).forEach(this::escape));
    if (access.readsOther()) {
      // What the function promises not to read, its callees do not read either.
      MemoryEffects own = function.declaration().attributes().memory();
      for (Allocation block : reachable()) {
        if (Pointers.isLocal(block.id)
            || MemoryEffects.of(own.access(MemoryEffects.Location.OTHER)).mayRead()) {
          readable.put(block, true);
        }
      }
    }
    tags.addAll(leaked);
    readable.forEach(
        (block, reads) ->
            shown.add(
                reads && !(block.onStack && access.isTail())
                    ? view(block, tag -> memory.rules.has(tag, "noalias") && !tags.contains(tag))
                    : block.hidden()));
    return new CallEvent(call, arguments, epoch, shown);
  }

  /** Does what the callee does to memory, and returns its result in this execution's blocks. */
  Constant leave(CallEvent call, Reply reply) {
    CallAccess access = new CallAccess(call.instruction());
    for (Reply.Write write : reply.writes()) {
      Lane.Bits pointer = resolve(call, write.pointer());
      Lane.Bits through =
          Pointers.of(
              route(call, access, pointer), Pointers.block(pointer), Pointers.address(pointer));
      memory.write(call.instruction(), through, 1, unused -> Allocation.Cell.of(write.value()));
    }
    for (int i = 0; i < call.arguments().size(); i++) {
      if (access.keeps(i)) {
        boolean forWriting = access.argument(i).mayKeepForWriting();
        Pointers.in(call.values().get(i)).forEach(pointer -> escape(pointer, forWriting));
      }
    }
    Constant result =
        Pointers.map(
            reply.value(),
            pointer ->
                Locals.isFreshResult(call.instruction()) ? fresh(pointer) : resolve(call, pointer));
    if (!call.isPure()) {
      events.add(call);
    }
    return result;
  }

  /** Returns the memory that the caller can reach once the function has returned or unwound. */
  List<MemoryBlock> exit(Constant result, boolean unwinds) {
    space.blocks().stream()
        .filter(block -> block.onStack)
        .forEach(block -> block.reset(MemoryBlock.Kind.DEAD, MemoryByte.POISON));
    checkLoans();
    Set<Integer> captured = new HashSet<>();
    for (Lane.Bits pointer : Pointers.in(result)) {
      escape(pointer, true);
      captured.add(Pointers.tag(pointer));
    }
    List<MemoryBlock> shown = new ArrayList<>();
    for (Allocation block : reachable()) {
      block.pointers().forEach(cell -> captured.add(cell.tag()));
      shown.add(
          view(
              block,
              tag ->
                  memory.rules.has(tag, "dead_on_return")
                      || (unwinds && memory.rules.has(tag, "dead_on_unwind"))));
    }
    for (int i = 0; i < function.parameters().size(); i++) {
      Parameter parameter = function.parameters().get(i);
      if (captured.contains(i + 1) && PointerAttributes.of(parameter).capturesNothing()) {
        throw new UndefinedBehaviour(parameter.register() + " is captured, against its attribute");
      }
    }
    return shown;
  }

  private void checkLoans() {
    if (memory.rules.mayBeBrokenByCallee()) {
      space.guessed(Execution.Guess.REPLY);
    }
  }

  /** Returns a block with poison for what was written through the {@code hidden} tags. */
  private MemoryBlock view(Allocation block, IntPredicate hidden) {
    memory.spend(1 + block.snapshotCost());
    return memory.rules.isRecording()
        ? block.showing(offset -> !memory.rules.wasWrittenThrough(hidden, block, offset))
        : block.snapshot();
  }

  /** Returns the blocks that have escaped, after adding those that they point to. */
  private List<Allocation> reachable() {
    List<Allocation> blocks = List.of();
    for (int known = -1; known != blocks.size(); ) {
      known = blocks.size();
      blocks.forEach(block -> block.pointers().forEach(this::escape));
      blocks = space.blocks().stream().filter(block -> block.escaped && !block.unlisted).toList();
    }
    return blocks;
  }

  private void escape(Allocation.Cell cell) {
    if (cell.shown().block() != MemoryByte.DATA) {
      escape(Pointers.of(cell.tag(), cell.shown().block(), 0), true);
    }
  }

  private void escape(Lane.Bits pointer, boolean forWriting) {
    leaked.add(Pointers.tag(pointer));
    Allocation block = space.blockOf(pointer);
    if (block != null) {
      block.escaped = true;
      block.exposed |= forWriting;
      if (memory.rules.has(Pointers.tag(pointer), "noalias")) {
        noaliasRoutes.put(block.id, Pointers.tag(pointer));
      }
    }
  }

  private MemoryBlock copy(Instruction call, Lane.Bits pointer, long size, int argument) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>();
    for (Allocation.Cell cell : memory.read(call, pointer, size)) {
      bytes.put((long) bytes.size(), cell.shown());
      escape(cell);
    }
    int id = Pointers.LOCAL | Pointers.LOCAL / 2 | argument;
    return new MemoryBlock(id, "", 0, size, MemoryBlock.Kind.WRITABLE, bytes, MemoryByte.UNDEF);
  }

  /**
   * Returns the tag of a pointer through which the callee may write the block of {@code target}.
   */
  private int route(CallEvent call, CallAccess access, Lane.Bits target) {
    Allocation block = space.blockOf(target);
    if (block != null && !(block.onStack && access.isTail())) {
      for (int i = 0; i < call.arguments().size(); i++) {
        for (Lane.Bits pointer : Pointers.in(call.values().get(i))) {
          if (Pointers.block(pointer) == block.id && access.writesThrough(i)) {
            return Pointers.tag(pointer);
          }
        }
      }
      if (block.exposed && access.writesOther()) {
        return noaliasRoutes.getOrDefault(block.id, 0);
      }
    }
    space.guessed(Execution.Guess.REPLY);
    throw new UndefinedBehaviour("the callee writes a block that it may not write");
  }

  /** The block of a {@code noalias} result is a new copy of the one that the reply names. */
  private Lane.Bits fresh(Lane.Bits named) {
    for (MemoryBlock original : supplied) {
      if (original.id() == Pointers.block(named) && original.id() != Pointers.NO_BLOCK) {
        Allocation block = space.adopt(original);
        return Pointers.of(
            0, block.id, space.wrap(block.address + Pointers.address(named) - original.address()));
      }
    }
    return Pointers.of(0, Pointers.NO_BLOCK, space.wrap(Pointers.address(named)));
  }

  /** Turns a pointer in a reply into one of this execution: see {@link Reply#argument}. */
  private Lane.Bits resolve(CallEvent call, Lane.Bits pointer) {
    if (!Pointers.isLocal(Pointers.block(pointer))) {
      return Pointers.of(0, Pointers.block(pointer), space.wrap(Pointers.address(pointer)));
    }
    int number = Reply.callOf(pointer);
    int index = Reply.argumentOf(pointer);
    CallEvent passer = number == 0 ? call : number <= events.size() ? events.get(number - 1) : null;
    if (passer != null && index < passer.arguments().size()) {
      CallAccess access = new CallAccess(passer.instruction());
      List<Lane.Bits> passed = Pointers.in(passer.values().get(index));
      if (!passed.isEmpty()
          && (number == 0 || (access.keeps(index) && access.argument(index).mayKeepForWriting()))) {
        return Pointers.at(
            passed.get(0), space.wrap(Pointers.address(passed.get(0)) + Pointers.address(pointer)));
      }
    }
    space.guessed(Execution.Guess.REPLY);
    throw new UndefinedBehaviour("the callee uses a pointer that it was not given");
  }
}
