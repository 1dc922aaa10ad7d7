package dev.soundcheck.interpret;

import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The promises that make an access to a valid byte undefined: the function's {@code memory(...)},
 * the attributes of the parameter that the pointer is based on, and alias metadata.
 */
final class AccessRules {
  private record Place(int block, long offset) {}

  private record Access(int tag, Instruction instruction, boolean writes) {}

  /** Bytes of one block that are reached through a tag. */
  private record Range(int tag, int block, long offset, long size) {}

  private final List<Range> writables = new ArrayList<>();
  private final IrFunction function;
  private final MemoryEffects effects;
  private final List<PointerAttributes> parameters;
  private final boolean recording;
  private final Map<Place, Set<Access>> history = new HashMap<>();

  /** For a block, the tags through which it was written. */
  private final Map<Integer, Set<Integer>> writers = new HashMap<>();

  /** For a block, a noalias parameter through which a callee could read it. */
  private final Map<Integer, Integer> lent = new HashMap<>();

  AccessRules(IrFunction function) {
    this.function = function;
    this.effects = function.declaration().attributes().memory();
    this.parameters = function.parameters().stream().map(PointerAttributes::of).toList();
    this.recording =
        parameters.stream()
                .anyMatch(
                    p -> p.has("noalias") || p.has("dead_on_return") || p.has("dead_on_unwind"))
            || function.instructions().stream().anyMatch(AliasMetadata::occursOn);
  }

  /** Returns whether {@code tag} names a parameter that has the attribute. */
  boolean has(int tag, String attribute) {
    return tag >= 1 && tag <= parameters.size() && parameters.get(tag - 1).has(attribute);
  }

  /** Checks an access of one byte, and remembers it. */
  void check(Instruction instruction, int tag, Allocation block, long offset, boolean writes) {
    if (tag == Pointers.FROM_INTEGER) {
      return;
    }
    if (has(tag, "readnone") || (writes && has(tag, "readonly"))) {
      throw new UndefinedBehaviour(
          parameter(tag) + " is " + (has(tag, "readnone") ? "readnone" : "readonly"));
    }
    MemoryEffects allowed = allowed(tag, block);
    if (writes ? !allowed.mayWrite() : allowed.equals(MemoryEffects.NONE)) {
      throw new UndefinedBehaviour("the function is " + effects);
    }
    if (recording) {
      checkWritables(new Range(tag, block.id, offset, 1));
      if (writes) {
        writers.computeIfAbsent(block.id, unused -> new HashSet<>()).add(tag);
      }
      Set<Access> earlier =
          history.computeIfAbsent(new Place(block.id, offset), unused -> new LinkedHashSet<>());
      Access access = new Access(tag, instruction, writes);
      if (earlier.add(access)) {
        earlier.forEach(other -> checkPair(access, other));
      }
    }
  }

  /** Adds the bytes of a {@code writable} parameter, which count as written for {@code noalias}. */
  void addWritable(int tag, Allocation block, long offset, long size) {
    Range bytes = new Range(tag, block.id, offset, size);
    checkWritables(bytes);
    writables.add(bytes);
  }

  private void checkWritables(Range bytes) {
    for (Range other : writables) {
      if (other.block() == bytes.block()
          && Math.max(other.offset(), bytes.offset())
              < Math.min(other.offset() + other.size(), bytes.offset() + bytes.size())) {
        checkNoalias(bytes.tag(), other.tag());
      }
    }
  }

  private void checkNoalias(int first, int second) {
    int tag = has(first, "noalias") ? first : second;
    if (first != second && has(tag, "noalias")) {
      throw new UndefinedBehaviour(
          parameter(tag) + " is noalias, and another pointer reaches its bytes");
    }
  }

  /** Checks the freeing of a block, which writes all of it. */
  void checkFree(Instruction call, int tag, Allocation block) {
    check(call, tag, block, 0, true);
    for (Place place : List.copyOf(history.keySet())) {
      if (place.block() == block.id) {
        check(call, tag, block, place.offset(), true);
      }
    }
  }

  /** Returns whether a read may not see the byte, since the function promises only to write it. */
  boolean hides(int tag, Allocation block, long offset) {
    return tag != Pointers.FROM_INTEGER
        && !block.wasWritten(offset)
        && (has(tag, "writeonly") || !allowed(tag, block).mayRead());
  }

  /** Returns whether the byte was written through a parameter that {@code tags} accepts. */
  boolean wasWrittenThrough(IntPredicate tags, Allocation block, long offset) {
    return history.getOrDefault(new Place(block.id, offset), Set.of()).stream()
        .anyMatch(access -> access.writes() && tags.test(access.tag()));
  }

  /** Notes that a callee may read a block through a pointer with that tag. */
  void lend(int tag, Allocation block) {
    if (has(tag, "noalias")) {
      lent.put(block.id, tag);
    }
  }

  /**
   * Returns whether a callee may have read through a noalias parameter what another pointer wrote.
   * Which bytes it reads is not known.
   */
  boolean mayBeBrokenByCallee() {
    return lent.entrySet().stream()
        .anyMatch(
            loan ->
                writers.getOrDefault(loan.getKey(), Set.of()).stream()
                    .anyMatch(tag -> !tag.equals(loan.getValue())));
  }

  boolean isRecording() {
    return recording;
  }

  private MemoryEffects allowed(int tag, Allocation block) {
    Global global = function.globals().get(block.global);
    if (Pointers.isLocal(block.id) || (global != null && global.constant())) {
      return MemoryEffects.UNKNOWN;
    }
    // A pointer that arrives inside a vector or an aggregate is no pointer argument.
    boolean isArgument =
        tag >= 1
            && tag <= parameters.size()
            && function.parameters().get(tag - 1).type().equals(Type.POINTER);
    return MemoryEffects.of(
        effects.access(isArgument ? MemoryEffects.Location.ARGMEM : MemoryEffects.Location.OTHER));
  }

  private void checkPair(Access a, Access b) {
    if (a.equals(b) || !(a.writes() || b.writes())) {
      return;
    }
    checkNoalias(a.tag(), b.tag());
    if (AliasMetadata.areDisjoint(a.instruction(), b.instruction())) {
      throw new UndefinedBehaviour("its alias metadata excludes an earlier access to these bytes");
    }
  }

  private String parameter(int tag) {
    return function.parameters().get(tag - 1).register().toString();
  }
}
