package dev.soundcheck.verify.internal.claim.refinement.witness;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Observation;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the pointers and the memory of two executions. Each side numbers and places its own
 * blocks, so they are matched in the order in which they escape.
 */
final class BlockMatching {
  /** Ends a comparison in which another matching, or a smarter callee's view, might succeed. */
  static final class Unsure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsure() {
      super(null, null, false, false);
    }
  }

  /** What is sure to be allowed to one who is given a pointer. */
  private enum Receiver {
    UNKNOWN,
    /** It may use the whole block, but a compiler may well pass another with the same contents. */
    ACCESSES,
    KEEPS_AND_WRITES;

    static Receiver of(CallAccess access, int index) {
      if (access.writesThrough(index)) {
        return access.keeps(index) ? KEEPS_AND_WRITES : ACCESSES;
      }
      return access.readsThrough(index) ? ACCESSES : UNKNOWN;
    }
  }

  private final ConcreteRun source;
  private final ConcreteRun target;
  private final Map<Integer, Integer> partners;
  private List<MemoryBlock> ours = List.of();
  private List<MemoryBlock> theirs = List.of();

  BlockMatching(ConcreteRun source, ConcreteRun target) {
    this(source, target, new LinkedHashMap<>());
  }

  private BlockMatching(ConcreteRun source, ConcreteRun target, Map<Integer, Integer> partners) {
    this.source = source;
    this.target = target;
    this.partners = partners;
  }

  /** Returns a matching that knows no blocks yet, for two calls that need not be made in order. */
  BlockMatching afresh() {
    return new BlockMatching(source, target);
  }

  /** Returns whether {@code other} is the same call, with refined arguments. */
  boolean isSameCall(CallEvent call, CallEvent other) {
    if (!call.callee().equals(other.callee())
        || call.epoch() != other.epoch()
        || call.arguments().size() != other.arguments().size()) {
      return false;
    }
    ours = call.memory();
    theirs = other.memory();
    CallAccess access = new CallAccess(call.instruction());
    return IntStream.range(0, call.arguments().size())
        .allMatch(
            i ->
                refines(call.arguments().get(i), other.arguments().get(i), Receiver.of(access, i)));
  }

  /** Returns whether the target's result refines the source's. */
  boolean isRefinedResult(Observation value, Observation other) {
    ours = source.execution().memory();
    theirs = target.execution().memory();
    return refines(value, other, Receiver.ACCESSES);
  }

  /** Returns how memory differs as the caller sees it. */
  Optional<ByteDifference> atExit() {
    ours = source.execution().memory();
    theirs = target.execution().memory();
    return contents(false);
  }

  /** Returns how memory differs at the calls that {@link #isSameCall} has just accepted. */
  Optional<ByteDifference> atCall() {
    return contents(
        target.function().parameters().stream()
            .anyMatch(parameter -> PointerAttributes.of(parameter).has("noalias")));
  }

  /**
   * @param hides whether poison in the target may stand for a byte that no callee may read
   */
  private Optional<ByteDifference> contents(boolean hides) {
    Set<Integer> done = new HashSet<>();
    for (int known = -1; known != partners.size(); ) {
      known = partners.size();
      for (MemoryBlock block : ours) {
        Integer id =
            Pointers.isLocal(block.id()) ? partners.get(block.id()) : Integer.valueOf(block.id());
        MemoryBlock other = id == null ? null : find(theirs, id);
        Optional<ByteDifference> found =
            other != null && done.add(block.id())
                ? contents(block, other, hides)
                : Optional.empty();
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<ByteDifference> contents(MemoryBlock block, MemoryBlock other, boolean hides) {
    boolean dead = block.kind() == MemoryBlock.Kind.DEAD;
    if (dead != (other.kind() == MemoryBlock.Kind.DEAD)
        && !(dead && other.kind() != MemoryBlock.Kind.HEAP)) {
      return Optional.of(new ByteDifference(block, other, -1));
    }
    Set<Long> offsets = new TreeSet<>(block.bytes().keySet());
    offsets.addAll(other.bytes().keySet());
    LongStream.range(0, block.size())
        .filter(offset -> !offsets.contains(offset))
        .findFirst()
        .ifPresent(offsets::add);
    long next = 0;
    for (long offset : offsets) {
      MemoryByte held = block.at(offset);
      MemoryByte shown = other.at(offset);
      if (offset < next || held.poison() || (hides && shown.poison())) {
        continue;
      }
      boolean refined;
      if (!shown.poison() && held.undef() == 0 && (isLocal(held) || isLocal(shown))) {
        refined = refines(pointerAt(block, offset), pointerAt(other, offset), Receiver.UNKNOWN);
        next = offset + layout().pointerBits(0) / Byte.SIZE;
      } else {
        boolean otherBlock =
            held.block() > Pointers.NO_BLOCK
                && shown.block() != MemoryByte.DATA
                && held.block() != shown.block();
        refined =
            !shown.poison()
                && (((held.value() ^ shown.value()) | shown.undef()) & ~held.undef()) == 0
                && !(otherBlock && !guessesProvenance());
        if (!refined && otherBlock && mayBeMerged(held.block(), shown.block())) {
          throw new Unsure();
        }
      }
      if (!refined) {
        return Optional.of(new ByteDifference(block, other, offset));
      }
    }
    return Optional.empty();
  }

  private boolean refines(Observation value, Observation other, Receiver receiver) {
    if (!value.value().type().mayHoldPointer()
        || !value.value().type().equals(other.value().type())) {
      return value.isRefinedBy(other);
    }
    List<Type> types = Type.laneTypes(value.value().type());
    for (int i = 0; i < Math.max(value.readings().size(), other.readings().size()); i++) {
      List<Lane> lanes = value.readings().get(i % value.readings().size()).lanes();
      List<Lane> others = other.readings().get(i % other.readings().size()).lanes();
      for (int lane = 0; lane < lanes.size(); lane++) {
        boolean refined =
            (types.get(lane).equals(Type.POINTER)
                    && lanes.get(lane) instanceof Lane.Bits a
                    && others.get(lane) instanceof Lane.Bits b)
                ? refines(a, b, receiver)
                : (lanes.get(lane).equals(Lane.POISON) || lanes.get(lane).equals(others.get(lane)));
        if (!refined) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean refines(Lane.Bits pointer, Lane.Bits other, Receiver receiver) {
    boolean escapes = receiver == Receiver.KEEPS_AND_WRITES;
    int block = Pointers.block(pointer);
    int otherBlock = Pointers.block(other);
    if (!Pointers.isLocal(block)) {
      boolean same =
          Pointers.address(pointer) == Pointers.address(other)
              && (block == Pointers.NO_BLOCK || block == otherBlock || guessesProvenance());
      if (!same
          && (mayBeMerged(block, otherBlock)
              || (block == Pointers.NO_BLOCK && Pointers.isLocal(otherBlock) && !escapes))) {
        throw new Unsure();
      }
      return same;
    }
    MemoryBlock local = find(ours, block);
    MemoryBlock partner = Pointers.isLocal(otherBlock) ? find(theirs, otherBlock) : null;
    if (local == null || local.kind() == MemoryBlock.Kind.DEAD) {
      throw new Unsure();
    }
    if (partner != null && partner.size() != local.size()) {
      // The receiver may use a byte that only the source's block has.
      if (partner.size() < local.size() && receiver != Receiver.UNKNOWN) {
        return false;
      }
      throw new Unsure();
    }
    if (partner == null
        || partners.getOrDefault(block, otherBlock) != otherBlock
        || (!partners.containsKey(block) && partners.containsValue(otherBlock))) {
      if ((escapes && partner == null) || Pointers.address(other) == 0) {
        return false;
      }
      throw new Unsure();
    }
    partners.put(block, otherBlock);
    return Pointers.address(pointer) - local.address()
        == Pointers.address(other) - partner.address();
  }

  /** A compiler may put one constant in the place of another, such as a new, shorter string. */
  private boolean mayBeMerged(int block, int otherBlock) {
    MemoryBlock a = find(ours, block);
    MemoryBlock b = find(theirs, otherBlock);
    Global first = a == null ? null : source.function().globals().get(a.global());
    Global second = b == null ? null : target.function().globals().get(b.global());
    return block != otherBlock
        && first != null
        && second != null
        && first.constant()
        && second.constant()
        && (first.unnamedAddress() || second.unnamedAddress());
  }

  private Lane.Bits pointerAt(MemoryBlock block, long offset) {
    int size = layout().pointerBits(0) / Byte.SIZE;
    long address = 0;
    for (int i = 0; i < size; i++) {
      MemoryByte part = block.at(offset + (layout().isBigEndian() ? i : size - 1 - i));
      if (part.poison() || part.undef() != 0) {
        throw new Unsure();
      }
      address = address << Byte.SIZE | part.value();
    }
    if (block.at(offset).block() == MemoryByte.DATA && address != 0) {
      throw new Unsure();
    }
    return Pointers.of(0, Math.max(Pointers.NO_BLOCK, block.at(offset).block()), address);
  }

  private boolean guessesProvenance() {
    return Stream.of(source, target).anyMatch(run -> run.guessed(Execution.Guess.PROVENANCE));
  }

  private DataLayout layout() {
    return DataLayout.of(source.function()).orElseThrow();
  }

  private static boolean isLocal(MemoryByte held) {
    return held.block() != MemoryByte.DATA && Pointers.isLocal(held.block());
  }

  private static @Nullable MemoryBlock find(List<MemoryBlock> blocks, int id) {
    return blocks.stream().filter(block -> block.id() == id).findFirst().orElse(null);
  }
}
