package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;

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
  SymbolicValue call(Instruction instruction) {
    Detail.Call site = instruction.call();
    List<SymbolicValue> operands = block.operands(instruction);
    List<ObservedTerms> arguments = new ArrayList<>();
    for (SymbolicValue operand : operands) {
      arguments.add(observe(operand, Choice.Purpose.ARGUMENT, arguments.size()));
    }
    CallTerms call =
        new CallTerms(
            instruction,
            block.guard(),
            site.has(FunctionAttribute.READNONE) ? Epoch.of(terms, 0) : block.epoch(),
            arguments,
            declaration.attributes());
    summary.called(call);
    if (!site.isPure()) {
      block.nextEpoch();
    }
    ReplyTerms reply = environment.reply(summary, call);
    Term stops = site.has(FunctionAttribute.SPECULATABLE) ? terms.bool(false) : reply.stops();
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
            : reply.value();
    return block.constrain(
        block.underFlags(instruction, value, operands),
        instruction.type(),
        instruction.resultAttributes());
  }

  /** Ends the execution in {@code instruction} wherever {@code condition} holds. */
  void stop(Instruction instruction, Term condition, Term unwinds) {
    block.undefinedIf(terms.and(condition, forbids(declaration.attributes()::has, unwinds)));
    summary.stopped(terms.and(block.guard(), condition), instruction);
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
    value = block.constrain(value, declaration.returnType(), List.of(declaration.result()));
    summary.returned(block.guard(), observe(value, Choice.Purpose.RESULT, 0));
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
