package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Effects;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Executes an {@linkplain Events event} on both sides at once. With refined operands and memory,
 * the source's event can do all that the target's does, so both get one reply.
 */
final class EventExecutor {
  private final Context context;
  private final Terms terms;
  private final Evaluator source;
  private final Evaluator target;

  EventExecutor(Context context, Evaluator source, Evaluator target) {
    this.context = context;
    this.terms = context.terms;
    this.source = source;
    this.target = target;
  }

  /** Notes that undef may be written through a pointer. */
  static void storesUndef(Context context, Term provenance) {
    if (!context.provenance.isSurely(provenance, root -> root.kind() == Provenance.Kind.ALLOCA)) {
      context.hypotheses.letUndefReachCaller();
    }
  }

  /** The source must not have more values of a loaded vector than memory gives it as a whole. */
  static void requireIndependentLanes(Context context) {
    context.require(
        () -> "the lanes of a loaded vector may share an undef",
        effort -> !context.undefs.isComputedInMemory());
  }

  /**
   * Executes the event at which both sides stand, and returns the state after it if there is one.
   */
  Optional<Joint> execute(Joint state, Object id) {
    Instruction ours = source.side().instructionAt(state.source());
    Instruction theirs = target.side().instructionAt(state.target());
    List<List<Scalar>> given = operands(source, state, ours);
    List<List<Scalar>> passed = operands(target, state, theirs);
    requireRefined(state.path(), theirs, given, passed);
    List<Term> pointers = pointers(given, i -> true);
    Change change =
        Events.isMarker(ours)
            ? new Change.Lifetime(id, given.get(given.size() - 1).get(0).provenance())
            : effect(state, ours, id, given);
    if (change instanceof Change.Call) {
      noteAccesses(state, ours, given);
    }
    if (ours.opcode() == Opcode.CALL
        && Events.gainsTail(theirs, ours)
        && context.locals.showsStack(pointers)) {
      context.require(
          () -> Checks.at(theirs, "a call that gains tail may be given the caller's stack"),
          effort -> false);
    }
    boolean areMerged = compareMemory(state, ours, theirs, change);
    if (ours.opcode() == Opcode.RET || ours.opcode() == Opcode.TRAP) {
      return Optional.empty();
    }
    Term returns =
        Effects.mayStop(ours) && !Events.isMarker(ours) && !Events.isPlainTransfer(ours)
            ? context.symbols.variable(List.of(id, "returns"), 1)
            : terms.bool(true);
    Path path = state.path().and(returns).orElseThrow();
    if (ours.opcode() == Opcode.CALL && ours.call().has(FunctionAttribute.NORETURN)) {
      return Optional.empty();
    }
    boolean writes = !CallAccess.callsUnknown(ours) || ours.call().memory().mayWrite();
    UnaryOperator<Term> after = memory -> writes ? context.memories.after(memory, change) : memory;
    Term lifetimes =
        Events.changesLifetimes(ours)
            ? context.symbols.variable(List.of(id, "lifetimes"), state.lifetimes().width())
            : state.lifetimes();
    Joint next =
        new Joint(
            state.source().on(path),
            state.target().on(path),
            lifetimes,
            state.heads(),
            state.laps());
    List<Scalar> reply = reply(ours, id, given);
    noteAllocation(next, ours, given, reply);
    return Optional.of(
        new Joint(
            past(source, next, reply, given, after.apply(state.source().memory())),
            past(target, next, reply, passed, after.apply(state.cursor(areMerged).memory())),
            lifetimes,
            state.heads(),
            state.laps()));
  }

  private List<List<Scalar>> operands(Evaluator side, Joint state, Instruction event) {
    Checks checks = Checks.at(context, side.side(), state, true);
    Map<Register, List<Scalar>> registers = state.cursor(side.side().isSource()).registers();
    List<List<Scalar>> operands =
        side.operands(checks, event, register -> Objects.requireNonNull(registers.get(register)));
    if (event.opcode() != Opcode.RET || operands.isEmpty()) {
      return operands;
    }
    Declaration declaration = side.side().function().declaration();
    return List.of(
        checks.constrain(
            event, operands.get(0), declaration.returnType(), List.of(declaration.result())));
  }

  private void requireRefined(
      Path path, Instruction event, List<List<Scalar>> given, List<List<Scalar>> passed) {
    for (int i = 0; i < given.size(); i++) {
      for (int lane = 0; lane < given.get(i).size(); lane++) {
        Scalar ours = given.get(i).get(lane);
        Scalar theirs = passed.get(i).get(lane);
        // A marker of poison does nothing, so a marker of anything else does not refine it.
        context.require(
            () ->
                Checks.at(
                    event,
                    event.opcode() == Opcode.RET
                        ? "the target may return another value"
                        : "the target may pass another value"),
            effort ->
                Events.isMarker(event)
                    ? ours.equals(theirs) && ours.isStable()
                    : context.refines(path, ours, theirs, effort)
                        && context.coverage.keepsBase(path, ours, theirs, effort));
      }
    }
  }

  private static List<Term> pointers(List<List<Scalar>> operands, IntPredicate which) {
    return IntStream.range(0, operands.size())
        .filter(which)
        .boxed()
        .flatMap(i -> operands.get(i).stream())
        .map(Scalar::provenance)
        .filter(provenance -> !provenance.isZero())
        .distinct()
        .toList();
  }

  private Change.Call effect(
      Joint state, Instruction event, Object id, List<List<Scalar>> operands) {
    List<Term> all = pointers(operands, i -> true);
    if (CallAccess.callsUnknown(event)) {
      CallAccess access = new CallAccess(event);
      boolean writesOthers = access.writesOther() || access.writesOnlyErrno();
      return new Change.Call(
          id,
          all,
          pointers(operands, access::writesThrough),
          writesOthers || access.readsOther() || access.readsErrno(),
          writesOthers,
          context.locals.uncaptured(state));
    }
    boolean mayWriteErrno = MathCalls.isMathCall(event);
    return new Change.Call(
        id,
        all,
        Events.isTransfer(event) ? pointers(operands, i -> i == 0) : all,
        mayWriteErrno,
        mayWriteErrno,
        Set.of());
  }

  /** Notes what follows from the source's making an event whose meaning is known. */
  private void noteAccesses(Joint state, Instruction event, List<List<Scalar>> operands) {
    if (CallAccess.callsUnknown(event)
        || MathCalls.isMathCall(event)
        || event.opcode() == Opcode.RET) {
      return;
    }
    MemoryCall kind = MemoryCall.of(event).orElse(null);
    if (kind == MemoryCall.INVARIANT_START) {
      throw new Unprovable(Checks.at(event, "llvm.invariant.start is beyond a simulation"));
    }
    if (Events.isTransfer(event)) {
      Scalar from = operands.get(1).get(0);
      if (kind == MemoryCall.MEMSET
          ? !from.isStable()
          : context.locals.mayHoldUndef(from.provenance())) {
        storesUndef(context, operands.get(0).get(0).provenance());
      }
    } else if ((kind == MemoryCall.MASKED_STORE || event.opcode() == Opcode.STORE)
        && (!Scalar.undefsOf(operands.get(0)).isEmpty() || hasPadding(event.operand(0).type()))) {
      context.hypotheses.letUndefReachCaller();
    }
    if (kind == MemoryCall.MASKED_LOAD) {
      requireIndependentLanes(context);
    } else if (kind == MemoryCall.MASKED_STORE || event.opcode() == Opcode.STORE) {
      operands.get(0).forEach(context.undefs::stored);
    }
    Scalar length = Events.isPlainTransfer(event) ? operands.get(2).get(0) : null;
    if (length != null
        && length.bits().isConstant()
        && length.bits().value().bitLength() < context.addressBits - 2
        && !length.bits().isZero()) {
      Checks checks = Checks.at(context, source.side(), state, true);
      for (List<Scalar> operand : operands.subList(0, kind == MemoryCall.MEMSET ? 1 : 2)) {
        Scalar pointer = checks.defined(event, operand.get(0));
        checks.access(
            event,
            Accesses.Kind.DEREFERENCEABLE,
            new Place(pointer.provenance(), pointer.bits(), length.bits().value().longValue()),
            null);
      }
    }
  }

  /** An allocation gives null, or as many bytes as were asked for. */
  private void noteAllocation(
      Joint after, Instruction call, List<List<Scalar>> operands, List<Scalar> reply) {
    if (MemoryCall.of(call).orElse(null) != MemoryCall.ALLOCATE) {
      return;
    }
    BigInteger size = BigInteger.ONE;
    for (int factor : MemoryCall.allocator(call).factors()) {
      Term bits = operands.get(factor).get(0).bits();
      size =
          size.multiply(
              bits.isConstant() && operands.get(factor).get(0).poison().isZero()
                  ? bits.value()
                  : BigInteger.ZERO);
    }
    Checks checks = Checks.at(context, source.side(), after, true);
    Scalar block = checks.defined(call, reply.get(0));
    Place bytes =
        new Place(
            block.provenance(),
            block.bits(),
            size.bitLength() < context.addressBits - 2 ? size.longValue() : 0);
    after
        .path()
        .and(terms.not(terms.is(block.bits(), 0)))
        .ifPresent(
            path -> checks.on(path).access(call, Accesses.Kind.DEREFERENCEABLE, bytes, null));
  }

  private boolean hasPadding(Type type) {
    return Type.laneTypes(type).stream().mapToLong(context.layout::sizeInBits).sum()
        < Byte.SIZE * context.layout.storeSize(type);
  }

  /**
   * Requires the memory that an event shows to be refined, and returns whether all of it is. The
   * target then goes on with the source's memory.
   */
  private boolean compareMemory(Joint state, Instruction ours, Instruction theirs, Change change) {
    if (state.source().memory().equals(state.target().memory())) {
      return true;
    }
    MemoryComparison comparison =
        new MemoryComparison(
            context, state.path(), state.source().memory(), state.target().memory());
    if (ours.opcode() != Opcode.RET && comparison.holds(any -> true, LocalSolver.Effort.WIDE)) {
      return true;
    }
    boolean leaves =
        ours.opcode() == Opcode.RET
            || (CallAccess.callsUnknown(ours)
                && !ours.call().has(FunctionAttribute.NOUNWIND)
                && !source
                    .side()
                    .function()
                    .declaration()
                    .attributes()
                    .has(FunctionAttribute.NOUNWIND));
    if (change instanceof Change.Call call) {
      Predicate<Term> shown =
          provenance ->
              (ours.opcode() != Opcode.RET && context.aliases.maySee(call, provenance))
                  || (leaves
                      && !context.provenance.isSurely(
                          provenance, root -> root.kind() == Provenance.Kind.ALLOCA));
      context.require(
          () -> Checks.at(theirs, "the target may show other memory"),
          effort -> comparison.holds(shown, effort));
    }
    return false;
  }

  /** A callee's result is never undef, but that of a modelled call may be made from memory. */
  private List<Scalar> reply(Instruction event, Object id, List<List<Scalar>> operands) {
    List<Scalar> reply =
        context.reply(
            event.type(),
            (part, width) -> context.symbols.variable(Context.partOf(id, part), width));
    MemoryCall kind = MemoryCall.of(event).orElse(null);
    boolean mayBeUndef =
        kind == MemoryCall.MASKED_LOAD
            || (!CallAccess.callsUnknown(event)
                && operands.stream().anyMatch(lanes -> !Scalar.undefsOf(lanes).isEmpty())
                && (kind == MemoryCall.IDENTITY || kind == null));
    return mayBeUndef
        ? reply.stream()
            .map(lane -> Undefs.ofLeaves(lane.bits(), lane.provenance(), lane.poison()))
            .toList()
        : reply;
  }

  private Cursor past(
      Evaluator side, Joint state, List<Scalar> reply, List<List<Scalar>> operands, Term memory) {
    Cursor cursor = state.cursor(side.side().isSource());
    Instruction event = side.side().instructionAt(cursor);
    OptionalInt returned =
        event.opcode() == Opcode.CALL ? event.call().returnedArgument() : OptionalInt.empty();
    if (returned.isPresent()
        && (!event.operand(returned.getAsInt()).type().equals(event.type())
            || Operations.hasValueFlags(event))) {
      throw new Unprovable(
          Checks.at(event, "a returned argument that changes is beyond a simulation"));
    }
    Map<Register, List<Scalar>> registers = new LinkedHashMap<>(cursor.registers());
    // A result that has no name must keep its attributes too.
    registers.put(
        event.result(),
        side.underAttributes(
            Checks.at(context, side.side(), state, true),
            event,
            returned.isPresent() ? operands.get(returned.getAsInt()) : reply));
    return new Cursor(
        cursor.label(),
        cursor.index() + 1,
        Cursor.Stand.WITHIN,
        cursor.path(),
        registers,
        memory,
        false);
  }
}
