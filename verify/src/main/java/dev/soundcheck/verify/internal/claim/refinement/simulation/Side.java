package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One function of a pair, with what a simulation needs to know of its text. */
final class Side {
  private final Scope scope;
  private final boolean isSource;
  private final PointerUses uses;
  private final PromotedSlots slots;
  private final Map<String, Instruction> allocas = new LinkedHashMap<>();
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Map<String, Set<Register>> live = new HashMap<>();
  private final Map<Register, Map<String, Integer>> captured = new HashMap<>();

  /**
   * @param kept says which allocas must stay in memory
   */
  Side(IrFunction function, boolean isSource, Predicate<Instruction> kept) {
    this.scope = new Scope(function);
    this.isSource = isSource;
    this.uses = new PointerUses(function);
    List<Instruction> fixed = staticAllocas(function, scope.layout());
    this.slots =
        new PromotedSlots(fixed.stream().filter(kept.negate()).toList(), uses, scope.layout());
    fixed.stream()
        .filter(alloca -> !slots.isAddress(alloca.name()))
        .forEach(alloca -> allocas.put(alloca.name(), alloca));
    scope.flow().reversePostOrder().forEach(block -> ranks.put(block.label(), ranks.size()));
    findLive();
  }

  /** Returns the allocas that are executed once, and have a small constant size. */
  static List<Instruction> staticAllocas(IrFunction function, DataLayout layout) {
    return function.entry().instructions().stream()
        .filter(
            each ->
                Locals.constantSize(each, layout)
                    .filter(size -> size.bitLength() < layout.indexBits(0) - 4)
                    .isPresent())
        .toList();
  }

  IrFunction function() {
    return scope.function();
  }

  Scope scope() {
    return scope;
  }

  boolean isSource() {
    return isSource;
  }

  PointerUses uses() {
    return uses;
  }

  PromotedSlots slots() {
    return slots;
  }

  /** Returns the static allocas that are not promoted, by name. */
  Map<String, Instruction> allocas() {
    return allocas;
  }

  /** Returns a block's position in reverse post-order. */
  int rank(String label) {
    return Objects.requireNonNull(ranks.get(label));
  }

  /** Returns a block's phis, and the other results and slots that may be read from there on. */
  Set<Register> liveAt(String label) {
    return live.getOrDefault(label, Set.of());
  }

  /**
   * Returns whether an alloca may have been captured once the instruction at a cursor has started.
   */
  boolean isCapturedAt(Register alloca, Cursor cursor) {
    Integer first = captured.computeIfAbsent(alloca, this::findCaptured).get(cursor.label());
    return first != null && first <= cursor.index();
  }

  /**
   * Returns, for each block in which an alloca may have been captured, from which instruction on.
   */
  private Map<String, Integer> findCaptured(Register alloca) {
    Set<Instruction> capturers = new HashSet<>(uses.capturers(alloca));
    Map<String, Integer> firsts = new HashMap<>();
    Deque<String> later = new ArrayDeque<>();
    for (Block block : function().blocks()) {
      IntStream.range(0, block.instructions().size())
          .filter(
              i ->
                  block.instructions().get(i).operands().stream()
                          .anyMatch(each -> each.type().mayHoldPointer())
                      && capturers.contains(block.instructions().get(i)))
          .findFirst()
          .ifPresent(
              first -> {
                firsts.put(block.label(), first);
                later.addAll(block.successors());
              });
    }
    while (!later.isEmpty()) {
      String label = later.pop();
      if (!Objects.equals(firsts.put(label, -1), -1)) {
        later.addAll(function().block(label).successors());
      }
    }
    return firsts;
  }

  Instruction instructionAt(Cursor cursor) {
    return function().block(cursor.label()).instructions().get(cursor.index());
  }

  /** Returns the instructions of the innermost loop that holds a block, or of none. */
  List<Instruction> loopAround(String label) {
    return scope.forest().loopOf(label).map(Loop::blocks).orElse(List.of()).stream()
        .flatMap(block -> function().block(block).instructions().stream())
        .toList();
  }

  private void findLive() {
    Map<Register, List<String>> readIn = new LinkedHashMap<>();
    Map<Register, Set<String>> setIn = new HashMap<>();
    BiConsumer<Register, String> set =
        (register, label) -> setIn.computeIfAbsent(register, unused -> new HashSet<>()).add(label);
    BiConsumer<Register, String> read =
        (register, label) ->
            readIn.computeIfAbsent(register, unused -> new ArrayList<>()).add(label);
    for (Block block : scope.flow().reversePostOrder()) {
      String label = block.label();
      for (Instruction instruction : block.instructions()) {
        AliasMetadata.declaredBy(instruction)
            .forEach(declared -> set.accept(ScopeInstances.registerOf(declared), label));
        AliasMetadata.scopesOf(instruction).stream()
            .map(ScopeInstances::registerOf)
            .filter(instance -> !setIn.getOrDefault(instance, Set.of()).contains(label))
            .forEach(instance -> read.accept(instance, label));
        Register slot = slots.accessedBy(instruction);
        if (slot != null && instruction.opcode() == Opcode.STORE) {
          set.accept(slot, label);
        } else if (slot != null && !setIn.getOrDefault(slot, Set.of()).contains(label)) {
          read.accept(slot, label);
        }
        Objects.requireNonNullElse(slots.resetBy(instruction), List.<Register>of())
            .forEach(each -> set.accept(each, label));
        for (int i = 0; i < instruction.operands().size(); i++) {
          String at = instruction.opcode() == Opcode.PHI ? instruction.labels().get(i) : label;
          if (instruction.operand(i) instanceof Register register
              && isResult(register)
              && !scope.blockOf(register.name()).equals(at)) {
            read.accept(register, at);
            set.accept(register, scope.blockOf(register.name()));
          }
        }
      }
      block.phis().forEach(phi -> markLive(label, phi.result()));
    }
    readIn.forEach(
        (register, labels) -> walkBack(register, labels, setIn.getOrDefault(register, Set.of())));
  }

  private boolean isResult(Register register) {
    return scope.definition(register.name()).isPresent()
        && !allocas.containsKey(register.name())
        && !slots.isAddress(register.name());
  }

  private void walkBack(Register register, List<String> reads, Set<String> definitions) {
    for (Deque<String> work = new ArrayDeque<>(reads); !work.isEmpty(); ) {
      String label = work.pop();
      if (scope.flow().isReachable(label) && markLive(label, register)) {
        scope.flow().predecessors(label).stream()
            .filter(from -> !definitions.contains(from))
            .forEach(work::push);
      }
    }
  }

  private boolean markLive(String label, Register register) {
    return live.computeIfAbsent(label, unused -> new LinkedHashSet<>()).add(register);
  }
}
