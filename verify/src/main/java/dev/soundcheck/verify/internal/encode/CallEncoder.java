package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Encodes how a function meets its callees and its caller: calls, traps and returns. */
final class CallEncoder {
  private final Terms terms;
  private final Declaration declaration;
  private final Environment environment;
  private final FunctionSummary summary;
  private final InstructionEncoder block;
  private boolean twice;

  CallEncoder(
      Terms terms,
      Declaration declaration,
      Environment environment,
      FunctionSummary summary,
      InstructionEncoder block) {
    this.terms = terms;
    this.declaration = declaration;
    this.environment = environment;
    this.summary = summary;
    this.block = block;
  }

  void observeTwice(boolean value) {
    twice = value;
  }

  /** Returns the result of a call to a declared function. */
  SymbolicValue call(Instruction instruction, List<SymbolicValue> operands) {
    Detail.Call site = instruction.call();
    if (site.isIndirect()) {
      Term callee =
          block.reader().readDefined(operands.get(0), block.guard(), block::undefinedIf).bits();
      block.undefinedIf(terms.is(block.pointers().parts(callee).address(), 0));
    }
    List<ObservedTerms> arguments = new ArrayList<>();
    for (SymbolicValue operand : operands) {
      arguments.add(observe(operand, Choice.Purpose.ARGUMENT, arguments.size()));
    }
    CallView view = view(instruction, arguments);
    CallTerms call =
        new CallTerms(
            instruction,
            block.guard(),
            CallAccess.followsEvents(site) ? block.epoch() : Epoch.of(terms, 0),
            arguments,
            declaration.attributes(),
            view);
    summary.called(call);
    if (!call.isPure()) {
      block.nextEpoch();
    }
    ReplyTerms reply = environment.reply(summary, call);
    Term stops = site.has(FunctionAttribute.SPECULATABLE) ? terms.bool(false) : reply.stops();
    if (view != null) {
      Memory.Havoc havoc = new Memory.Havoc(view, reply.identity(), terms.not(reply.stops()));
      Term guard = block.guard();
      view.frame().log().called(guard, havoc);
      view.frame()
          .mayFree(
              freed ->
                  terms.and(
                      guard,
                      view.frees(
                          havoc.identity(),
                          new PointerTerms(terms.constant(Pointers.TAG_BITS, 0), freed, freed))));
      block.setMemory(view.after(havoc.identity(), havoc.returns()));
      view.frame().log().reached(guard, block.memory().contents());
    }
    Term forbidden = forbids(site::has, reply.unwinds());
    block.undefinedIf(terms.and(stops, forbidden));
    stop(instruction, terms.and(stops, terms.not(forbidden)), reply.unwinds());
    block.undefinedIf(terms.bool(site.has(FunctionAttribute.NORETURN)));
    OptionalInt returned = site.returnedArgument();
    SymbolicValue value =
        returned.isPresent()
            ? block
                .reader()
                .convert(operands.get(returned.getAsInt()), instruction.type(), List.of())
            : view == null ? reply.value() : admit(terms, instruction, view, reply.value());
    if (view != null
        && Allocators.isOpaque(instruction)
        && instruction.type().equals(Type.POINTER)) {
      // Only a witness in which it fails counts.
      Term isNull =
          terms.and(terms.is(reply.value().bits(), 0), terms.not(reply.value().hasPoison(terms)));
      view.frame().caller().prefer(terms.and(terms.not(stops), isNull));
    }
    if (view != null && Locals.isFreshResult(instruction)) {
      AllocationEncoder allocations = Objects.requireNonNull(block.memoryEncoder()).allocations();
      value =
          ((ValueTerms) value)
              .mapPointers(
                  lane ->
                      allocations
                          .fresh(instruction, view, block.pointers().parts(lane))
                          .pack(terms));
    }
    return block.underFlags(instruction, value, operands);
  }

  /** Limits the pointers in a callee's result to what the callee can reach. */
  static ValueTerms admit(Terms terms, Instruction instruction, CallView call, ValueTerms result) {
    CallerMemory caller = call.frame().caller();
    return result.mapPointers(
        lane -> {
          PointerTerms pointer =
              call.frame()
                  .admit(
                      PointerTerms.of(terms, lane, caller.layout()),
                      Locals.isFreshResult(instruction)
                          ? subject -> terms.bool(false)
                          : call::canReturn);
          caller.supplied(terms.bool(true), pointer);
          return pointer.pack(terms);
        });
  }

  /**
   * Returns what the callee can reach, unless there is no memory. In {@code arguments}, a pointer
   * that is the same on both sides takes the place of each that is passed {@code byval}.
   */
  private @Nullable CallView view(Instruction instruction, List<ObservedTerms> arguments) {
    MemoryEncoder memory = block.memoryEncoder();
    if (memory == null) {
      return null;
    }
    CallAccess access = new CallAccess(instruction);
    List<CallView.Passed> passed = new ArrayList<>();
    List<CallView.ByValue> copies = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Optional<Type> copied = access.argument(i).byval();
      for (LaneTerms lane :
          arguments.get(i).values().stream()
              .flatMap(value -> value.pointerLanes().stream())
              .distinct()
              .toList()) {
        PointerTerms pointer = block.pointers().parts(lane.bits());
        if (copied.isEmpty()) {
          passed.add(new CallView.Passed(i, pointer, terms.not(lane.poison())));
          continue;
        }
        long size = memory.frame().caller().layout().allocSize(copied.get());
        if (size > 0) {
          memory.accesses().check(instruction, pointer, memory.accesses().size(size), false);
        }
        copies.add(new CallView.ByValue(pointer, size));
        Lane copy = Pointers.of(0, Pointers.LOCAL | Pointers.LOCAL / 2 | i, 0);
        arguments.set(
            i,
            new ObservedTerms(
                List.of(ValueTerms.of(terms, new Constant(Type.POINTER, List.of(copy))))));
      }
    }
    return new CallView(memory.frame(), access, passed, copies, block.memory());
  }

  void noteStored(Memory.Store store, ObservedTerms value) {
    summary.stored(store, value);
  }

  /** Returns what others will see of a value that is stored. */
  ObservedTerms observeStored(SymbolicValue value) {
    ObservedTerms seen = observe(value, Choice.Purpose.ARGUMENT, -1);
    summary.stored(seen);
    return seen;
  }

  /** Ends the execution in {@code instruction} wherever {@code condition} holds. */
  void stop(Instruction instruction, Term condition, Term unwinds) {
    block.undefinedIf(terms.and(condition, forbids(declaration.attributes()::has, unwinds)));
    summary.stopped(terms.and(block.guard(), condition), instruction);
    summary.left(terms.all(List.of(block.guard(), condition, unwinds)), block.memory());
    block.continueIf(terms.not(condition));
  }

  /** Returns whether attributes rule out this way of not returning. */
  private Term forbids(Function<FunctionAttribute, Boolean> has, Term unwinds) {
    return terms.ite(
        unwinds,
        terms.bool(has.apply(FunctionAttribute.NOUNWIND)),
        terms.bool(has.apply(FunctionAttribute.WILLRETURN)));
  }

  /** Encodes a {@code ret}. */
  void leave(Instruction instruction) {
    block.undefinedIf(terms.bool(declaration.attributes().has(FunctionAttribute.NORETURN)));
    SymbolicValue value =
        block.valueOf(instruction.operands().isEmpty() ? Constant.VOID : instruction.operand(0));
    value =
        block
            .attributes()
            .constrain(value, declaration.returnType(), List.of(declaration.result()));
    ObservedTerms result = observe(value, Choice.Purpose.RESULT, 0);
    summary.returned(block.guard(), result);
    MemoryState memory = block.memory();
    for (MemoryFrame frame : summary.frame().stream().toList()) {
      for (LaneTerms lane :
          result.values().stream().flatMap(each -> each.pointerLanes().stream()).toList()) {
        PointerTerms pointer = block.pointers().parts(lane.bits());
        Term present = terms.not(lane.poison());
        frame
            .log()
            .captured(new AccessLog.Capture(terms.and(block.guard(), present), pointer, true));
        // The caller gets the block. What the pointer is based on is a matter of the capture above.
        memory =
            memory.with(
                frame.expose(
                    memory.escapes(),
                    present,
                    terms.constant(Pointers.TAG_BITS, 0),
                    pointer.block()));
      }
    }
    summary.left(block.guard(), memory);
  }

  private ObservedTerms observe(SymbolicValue value, Choice.Purpose purpose, int index) {
    UndefExpander reader = block.reader();
    ValueTerms first = reader.read(value, block.guard(), new Choice.Site(purpose, index, 0));
    return new ObservedTerms(
        twice && !(value instanceof ValueTerms)
            ? List.of(first, reader.read(value, block.guard(), new Choice.Site(purpose, index, 1)))
            : List.of(first));
  }
}
