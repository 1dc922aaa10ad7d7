package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.term.Bits;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Turns a {@code memset} or a {@code memcpy} that the target has put before a loop back into the
 * stores that the source makes in that loop.
 *
 * <p>The new loop walks through the bytes with a cursor of its own, and assumes at each exit that
 * the cursor has covered just the call's length. If it is defined, it has therefore written the
 * call's bytes, all in one block, and so has ended. Nothing else in the loop can tell when they
 * were written. So the target refines the result, whichever stores are taken for the pattern.
 */
final class LoopIdioms {
  /** LLVM allows no null character in a name. */
  private static final String FRESH = "idiom\0";

  private final Scope target;
  private final DataLayout layout;
  private final Instruction call;
  private final Loop loop;
  private final String prefix;
  private final boolean undef;
  private final Map<String, List<Instruction>> blocks = new LinkedHashMap<>();
  private int names;

  private LoopIdioms(Scope target, Instruction call, Loop loop, int number, boolean undef) {
    this.undef = undef;
    this.target = target;
    this.layout = target.layout();
    this.call = call;
    this.loop = loop;
    this.prefix = FRESH + number + ".";
    target
        .function()
        .blocks()
        .forEach(block -> blocks.put(block.label(), new ArrayList<>(block.instructions())));
  }

  /**
   * Returns a function that {@code target} refines.
   *
   * @param undef whether arguments may be undef
   */
  static IrFunction undone(IrFunction source, IrFunction target, boolean undef) {
    long known = source.instructions().stream().filter(Events::isTransfer).count();
    if (target.instructions().stream().filter(Events::isTransfer).count() <= known) {
      return target;
    }
    Scope ours = new Scope(source);
    IrFunction result = target;
    int number = 0;
    for (Loop written : new Scope(target).forest().loops()) {
      List<Instruction> stores = lostStores(ours, result, written.header());
      for (int count = stores.size();
          count > 0 && !stores.isEmpty();
          count = Math.min(count - 1, stores.size())) {
        Scope scope = new Scope(result);
        Loop loop = scope.forest().headedBy(written.header()).orElseThrow();
        Optional<Instruction> call = lastTransferBefore(scope, loop);
        List<Instruction> pattern = patternOf(ours, stores);
        Optional<IrFunction> undone =
            call.isEmpty()
                ? Optional.empty()
                : new LoopIdioms(scope, call.get(), loop, number++, undef).undo(ours, pattern);
        result = undone.orElse(result);
        stores = stores.stream().filter(store -> !pattern.contains(store)).toList();
      }
    }
    return result;
  }

  /** Returns the stores of the source's loop that the target's lacks. */
  private static List<Instruction> lostStores(Scope source, IrFunction target, String header) {
    Set<List<Operand>> kept =
        target.instructions().stream()
            .filter(each -> each.opcode() == Opcode.STORE)
            .map(Instruction::operands)
            .collect(Collectors.toSet());
    return source.forest().headedBy(header).map(Loop::blocks).orElse(List.of()).stream()
        .flatMap(label -> source.function().block(label).instructions().stream())
        .filter(each -> each.opcode() == Opcode.STORE && !kept.contains(each.operands()))
        .toList();
  }

  /** Returns the stores to the object of the last one. */
  private static List<Instruction> patternOf(Scope source, List<Instruction> stores) {
    Operand object = objectOf(source, stores.get(stores.size() - 1).operand(1));
    return stores.stream()
        .filter(store -> objectOf(source, store.operand(1)).equals(object))
        .toList();
  }

  /** Returns the last call of a preheader, if that is a transfer and only arithmetic follows it. */
  private static Optional<Instruction> lastTransferBefore(Scope scope, Loop loop) {
    List<String> entries =
        scope.flow().predecessors(loop.header()).stream()
            .filter(from -> !loop.contains(from))
            .toList();
    Block preheader = scope.function().block(entries.get(0));
    return entries.size() != 1 || preheader.successors().size() != 1
        ? Optional.empty()
        : preheader.instructions().stream()
            .filter(each -> !each.opcode().isPure() && !each.isTerminator())
            .reduce((earlier, later) -> later)
            .filter(
                last ->
                    Events.isTransfer(last)
                        && !VolatileAccess.is(last)
                        && MemoryCall.atomicSize(last) == 0);
  }

  /**
   * Returns what a pointer is computed from by {@code getelementptr}s, and by phis that only step.
   */
  private static Operand objectOf(Scope scope, Operand pointer) {
    Set<Operand> seen = new HashSet<>();
    Set<Operand> objects = new HashSet<>();
    for (Deque<Operand> work = new ArrayDeque<>(List.of(pointer)); !work.isEmpty(); ) {
      Operand at = work.pop();
      Instruction definition =
          at instanceof Register register
              ? scope.definition(register.name()).orElse(null)
              : at instanceof Operand.Expression constant ? constant.operation() : null;
      if (!seen.add(at)) {
        continue;
      }
      if (definition != null
          && (definition.opcode() == Opcode.GEP || definition.opcode() == Opcode.PHI)) {
        (definition.opcode() == Opcode.GEP
                ? definition.operands().subList(0, 1)
                : definition.operands())
            .forEach(work::push);
      } else {
        objects.add(at);
      }
    }
    return objects.size() == 1 ? objects.iterator().next() : pointer;
  }

  /**
   * Returns whether two pointers that are both accessed, and one written through, share no byte.
   */
  private boolean areApart(Operand a, Operand b) {
    List<Operand> objects = List.of(objectOf(target, a), objectOf(target, b));
    Function<Operand, Optional<Parameter>> parameter =
        object ->
            target.function().parameters().stream()
                .filter(each -> each.register().equals(object))
                .findFirst();
    Predicate<Operand> isAlone =
        object ->
            parameter
                    .apply(object)
                    .filter(each -> PointerAttributes.of(each).has("noalias"))
                    .isPresent()
                || (object instanceof Register register
                    && target
                        .definition(register.name())
                        .filter(each -> each.opcode() == Opcode.ALLOCA)
                        .isPresent());
    return !objects.get(0).equals(objects.get(1))
        && objects.stream()
            .allMatch(
                object ->
                    isAlone.test(object)
                        || object instanceof Operand.Address
                        || parameter.apply(object).isPresent())
        && (objects.stream().anyMatch(isAlone)
            || objects.stream().allMatch(Operand.Address.class::isInstance));
  }

  private boolean isCopy() {
    return MemoryCall.of(call).orElseThrow() != MemoryCall.MEMSET;
  }

  /** Returns whether nothing in the loop can tell that the call is spread over its iterations. */
  private boolean isUnobserved() {
    for (String label : loop.blocks()) {
      for (Instruction each : target.function().block(label).instructions()) {
        boolean isAccess = each.detail() instanceof Detail.Access && !VolatileAccess.is(each);
        Operand pointer = isAccess ? each.operand(each.operands().size() - 1) : call.operand(0);
        boolean isApart =
            areApart(pointer, call.operand(0))
                && (!isCopy()
                    || each.opcode() == Opcode.LOAD
                    || areApart(pointer, call.operand(1)));
        if (!(each.opcode().isPure()
            || List.of(Opcode.PHI, Opcode.BR).contains(each.opcode())
            || (each.opcode() == Opcode.ASSUME
                && each.detail().equals(Detail.NONE)
                && Collections.disjoint(
                    AliasMetadata.declaredBy(each), AliasMetadata.scopesOf(call)))
            || (isAccess && isApart))) {
          return false;
        }
      }
    }
    return target.forest().isReducible()
        && loop.blocks().stream().allMatch(label -> target.forest().depth(label) == loop.depth())
        && (!isCopy() || areApart(call.operand(0), call.operand(1)));
  }

  /** Returns whether the stores can keep every promise of the call. */
  private boolean promisesLittle(long stride) {
    for (int i = 0; i < call.operands().size(); i++) {
      ValueAttributes site = call.call().arguments().get(i);
      if (site.noundef()
          || site.excludesValues()
          || !site.others().stream().allMatch(word -> word.startsWith("align "))
          || stride % new CallAccess(call).argument(i).alignment() != 0) {
        return false;
      }
    }
    return call.call().attributes().equals(FunctionAttributes.NONE)
        && call.operand(2).type().width() == layout.indexBits(0)
        && (isCopy() || isStable(call.operand(1)));
  }

  /** A byte that may be undef is picked anew for each byte that is set, and not for each store. */
  private boolean isStable(Operand value) {
    return value instanceof Constant literal
        ? !literal.hasUndef()
        : target.function().parameters().stream()
            .anyMatch(
                each -> each.register().equals(value) && (!undef || each.attributes().noundef()));
  }

  private Optional<IrFunction> undo(Scope source, List<Instruction> pattern) {
    List<Type> types = pattern.stream().map(store -> store.operand(0).type()).toList();
    long stride = types.stream().mapToLong(layout::storeSize).sum();
    String body =
        source.function().blocks().stream()
            .filter(block -> block.instructions().contains(pattern.get(0)))
            .findFirst()
            .orElseThrow()
            .label();
    List<Loop.Edge> exits = loop.exits();
    if (!loop.contains(body)
        || loop.latches().size() != 1
        || !target.flow().dominates(body, loop.latches().get(0))
        || types.stream()
            .anyMatch(
                type ->
                    type.mayHoldPointer()
                        ? isCopy()
                            || !type.equals(Type.POINTER)
                            || !call.operand(1).equals(Constant.of(call.operand(1).type(), 0))
                        : Aggregates.isAggregate(type)
                            || layout.sizeInBits(Type.scalarOf(type)) % Byte.SIZE != 0)
        || !isUnobserved()
        || !promisesLittle(stride)) {
      return Optional.empty();
    }
    String preheader =
        target.flow().predecessors(loop.header()).stream()
            .filter(from -> !loop.contains(from))
            .findFirst()
            .orElseThrow();
    List<Instruction> before = Objects.requireNonNull(blocks.get(preheader));
    before.remove(before.lastIndexOf(call));
    Type index = call.operand(2).type();
    Register done = new Register(prefix + "done", index);
    Register next = new Register(prefix + "next", index);
    Objects.requireNonNull(blocks.get(loop.header()))
        .add(
            0,
            Instruction.of(Opcode.PHI, done.name(), index, Constant.of(index, 0), next)
                .withDetail(new Detail.Labels(List.of(preheader, loop.latches().get(0)))));
    List<Instruction> added =
        new ArrayList<>(
            List.of(
                Instruction.of(Opcode.ADD, next.name(), index, done, Constant.of(index, stride))));
    Operand first =
        runsBackwards(source, pattern.get(0))
            ? emit(added, Opcode.SUB, index, call.operand(2), next)
            : done;
    long offset = 0;
    for (Type type : types) {
      store(added, emit(added, Opcode.ADD, index, first, Constant.of(index, offset)), offset, type);
      offset += layout.storeSize(type);
    }
    insert(body, added);
    for (Loop.Edge exit : exits) {
      boolean isAfter = target.flow().dominates(body, exit.from());
      if (!isAfter && !target.flow().dominates(exit.from(), body)) {
        return Optional.empty();
      }
      assumeAt(exit, isAfter ? next : done);
    }
    IrFunction result =
        target
            .function()
            .withBlocks(
                blocks.entrySet().stream()
                    .map(block -> new Block(block.getKey(), block.getValue()))
                    .toList());
    return Optional.of(result).filter(Validator::isValid);
  }

  /** Guesses the direction from a negative constant in the computation of the address. */
  private static boolean runsBackwards(Scope source, Instruction store) {
    Set<Operand> seen = new HashSet<>();
    for (Deque<Operand> work = new ArrayDeque<>(List.of(store.operand(1))); !work.isEmpty(); ) {
      Instruction at =
          work.peek() instanceof Register register && seen.add(register)
              ? source.definition(register.name()).orElse(null)
              : null;
      work.pop();
      if (at != null && source.forest().loopOf(source.blockOf(at.name())).isPresent()) {
        Operand last = at.operand(at.operands().size() - 1);
        boolean isNegative =
            last instanceof Constant step
                && step.type() instanceof Type.Int
                && step.lanes().get(0) instanceof Lane.Bits bits
                && bits.unsigned().testBit(step.type().width() - 1);
        if (at.opcode() == Opcode.SUB
            ? !isNegative
                && !(at.operand(1) instanceof Register other
                    && source.loopOf(other.name()).isEmpty())
            : isNegative && at.opcode() != Opcode.PHI) {
          return true;
        }
        at.operands().forEach(work::push);
      }
    }
    return false;
  }

  private void store(List<Instruction> added, Operand position, long offset, Type type) {
    IntFunction<Operand> address =
        operand -> {
          Instruction gep =
              Instruction.of(
                      Opcode.GEP, prefix + names++, Type.POINTER, call.operand(operand), position)
                  .withDetail(new Detail.Indexed(new Type.Int(Byte.SIZE)));
          added.add(gep);
          return gep.result();
        };
    IntFunction<Detail> access =
        operand ->
            new Detail.Access(
                false, offset == 0 ? new CallAccess(call).argument(operand).alignment() : 1);
    Metadata tags = AliasAnalysis.tagsOf(call).metadata();
    Operand value = Constant.of(type, 0);
    if (isCopy()) {
      Instruction load =
          Instruction.of(Opcode.LOAD, prefix + names++, type, address.apply(1))
              .withDetail(access.apply(1))
              .withMetadata(tags);
      added.add(load);
      value = load.result();
    } else if (!type.mayHoldPointer()) {
      Type whole = new Type.Int((int) layout.sizeInBits(type));
      BigInteger ones = Bits.mask(whole.width()).divide(Bits.mask(Byte.SIZE));
      value =
          whole.width() == Byte.SIZE
              ? call.operand(1)
              : emit(
                  added,
                  Opcode.MUL,
                  whole,
                  emit(added, Opcode.ZEXT, whole, call.operand(1)),
                  Constant.of(whole, ones));
      value = whole.equals(type) ? value : emit(added, Opcode.BITCAST, type, value);
    }
    added.add(
        Instruction.of(Opcode.STORE, "", Type.VOID, value, address.apply(0))
            .withDetail(access.apply(0))
            .withMetadata(tags));
  }

  /**
   * Assumes, before the branch that may leave the loop, that it leaves only after all the bytes.
   */
  private void assumeAt(Loop.Edge exit, Register written) {
    Instruction branch = target.function().block(exit.from()).terminator();
    List<Instruction> added = new ArrayList<>();
    Instruction isAll =
        Instruction.of(Opcode.ICMP, prefix + names++, Type.I1, written, call.operand(2))
            .withDetail(Comparison.EQ);
    added.add(isAll);
    Operand always = Constant.of(Type.I1, 1);
    boolean onTrue = branch.labels().get(0).equals(exit.to());
    Operand holds =
        emit(
            added,
            Opcode.SELECT,
            Type.I1,
            branch.operand(0),
            onTrue ? isAll.result() : always,
            onTrue ? always : isAll.result());
    added.add(Instruction.of(Opcode.ASSUME, "", Type.VOID, holds));
    insert(exit.from(), added);
  }

  private Operand emit(List<Instruction> added, Opcode opcode, Type type, Operand... operands) {
    Instruction instruction = Instruction.of(opcode, prefix + names++, type, operands);
    added.add(instruction);
    return instruction.result();
  }

  private void insert(String label, List<Instruction> added) {
    List<Instruction> instructions = Objects.requireNonNull(blocks.get(label));
    instructions.addAll(instructions.size() - 1, added);
  }
}
