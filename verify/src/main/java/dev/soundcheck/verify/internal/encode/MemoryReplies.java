package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.CallView;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryWitness;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads off a model what one side's callees do to memory, in the form that a {@link Reply} has. */
final class MemoryReplies {
  private final Terms terms;
  private final CallerMemory memory;
  private final Model model;

  MemoryReplies(Terms terms, CallerMemory memory, Model model) {
    this.terms = terms;
    this.memory = memory;
    this.model = model;
  }

  /** Returns a reply with its writes, and with the pointers that the call may return. */
  Reply of(FunctionSummary side, CallTerms call, ReplyTerms reply) {
    CallView view = Objects.requireNonNull(call.view());
    Constant value =
        Pointers.map(
            CallEncoder.admit(terms, call.instruction(), view, reply.value()).in(model),
            pointer -> name(side, call, pointer).orElse(Pointers.of(0, Pointers.NO_BLOCK, 0)));
    Memory.Havoc havoc = new Memory.Havoc(view, reply.identity(), terms.not(reply.stops()));
    return new Reply(
        reply.in(model).ending(),
        value,
        new MemoryWitness(memory).writes(model, havoc, pointer -> name(side, call, pointer)));
  }

  /** Returns the entries that make a side's allocations fail as they do in the model. */
  List<Inputs.PureReply> failedAllocations(FunctionSummary side) {
    return side.frame().stream()
        .flatMap(frame -> frame.log().failures().stream())
        .filter(failed -> model.holds(failed.guard()))
        .map(
            failed ->
                new Inputs.PureReply(
                    failed.call().call().callee().name(),
                    0,
                    failed.factors().stream()
                        .map(factor -> ValueTerms.of(factor, terms.bool(false)).in(model))
                        .toList(),
                    Reply.of(Constant.of(Type.POINTER, 0))))
        .toList();
  }

  /** Returns a pure call's arguments as {@link Inputs.PureReply} lists them. */
  List<Constant> arguments(CallTerms call) {
    List<Constant> values = new ArrayList<>();
    for (ObservedTerms argument : call.arguments()) {
      int index = values.size();
      values.add(
          Pointers.map(
              argument.first().in(model),
              pointer ->
                  isLocal(pointer)
                      ? Pointers.of(0, Pointers.LOCAL | index, 0)
                      : untagged(pointer)));
    }
    return values;
  }

  /** Returns the bytes by which a pure call is told from the others. */
  List<Reply.Write> given(FunctionSummary side, CallTerms call) {
    CallView view = Objects.requireNonNull(call.view());
    MemoryFrame frame = view.frame();
    Set<Reply.Write> given = new LinkedHashSet<>();
    for (Probe probe : memory.probesOf(view)) {
      for (PointerTerms place : probe.places(frame, frame)) {
        if (model.holds(view.reads(place))
            && model.holds(frame.isInBounds(place, terms.constant(memory.width(), 1)))) {
          ByteTerms held =
              frame.observed(frame.reader().read(view.memory(), place, 1, 1).get(0), 0);
          if (!model.holds(held.poison()) && model.value(held.undef()).signum() == 0) {
            name(side, call, new Lane.Bits(model.value(place.pack(terms))))
                .ifPresent(
                    pointer ->
                        given.add(
                            new Reply.Write(
                                pointer, MemoryByte.of(model.value(held.data()).intValue()))));
          }
        }
      }
    }
    return List.copyOf(given);
  }

  /**
   * A local block, or a pointer that is based on a parameter, is named by an argument that it is
   * near.
   */
  private Optional<Lane.Bits> name(FunctionSummary side, CallTerms call, Lane.Bits pointer) {
    if (!isLocal(pointer) && Pointers.tag(pointer) == 0) {
      return Optional.of(pointer);
    }
    List<CallTerms> passers = new ArrayList<>(List.of(call));
    side.calls().stream()
        .takeWhile(earlier -> !earlier.equals(call))
        .filter(earlier -> !earlier.isPure() && model.holds(earlier.guard()))
        .limit(1000)
        .forEach(passers::add);
    for (int number = 0; number < passers.size(); number++) {
      List<ObservedTerms> arguments = passers.get(number).arguments();
      for (int index = 0; index < Math.min(32, arguments.size()); index++) {
        List<Lane.Bits> passed = Pointers.in(arguments.get(index).first().in(model));
        if (!passed.isEmpty()
            && Pointers.block(passed.get(0)) == Pointers.block(pointer)
            && (number == 0 || new CallAccess(passers.get(number).instruction()).keeps(index))) {
          return Optional.of(
              Reply.argument(
                  number, index, Pointers.address(pointer) - Pointers.address(passed.get(0))));
        }
      }
    }
    return isLocal(pointer) ? Optional.empty() : Optional.of(untagged(pointer));
  }

  private static boolean isLocal(Lane.Bits pointer) {
    return Pointers.isLocal(Pointers.block(pointer));
  }

  private static Lane.Bits untagged(Lane.Bits pointer) {
    return Pointers.of(0, Pointers.block(pointer), Pointers.address(pointer));
  }
}
