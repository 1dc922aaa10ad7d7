package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An operation, and a set for each of its operands: what a transfer function is asked. */
record Question<D>(Domain<D> domain, ScalarOperation operation, List<D> operands) {
  int resultWidth() {
    return operation.described().type().width();
  }

  /** Returns how many members the operands have in all. */
  BigInteger size() {
    return operands.stream().map(domain::size).reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Returns the questions in which one operand is cut down to a part. */
  Stream<Question<D>> smaller() {
    List<Question<D>> smaller = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      for (D part : domain.parts(operands.get(i))) {
        List<D> others = new ArrayList<>(operands);
        others.set(i, part);
        smaller.add(new Question<>(domain, operation, others));
      }
    }
    return smaller.stream();
  }

  /** Returns the best answer, by running every choice of members. The operands must be small. */
  D bestAnswer() {
    return domain.hull(resultWidth(), results());
  }

  /** Returns every result, by running every choice of members. The operands must be small. */
  Set<BigInteger> results() {
    List<List<BigInteger>> choices = List.of(List.of());
    for (D operand : operands) {
      List<BigInteger> members = members(operand).toList();
      choices =
          choices.stream()
              .flatMap(
                  chosen ->
                      members.stream()
                          .map(m -> Stream.concat(chosen.stream(), Stream.of(m)).toList()))
              .toList();
    }
    return choices.stream()
        .map(operation.interpreter())
        .flatMap(Optional::stream)
        .collect(Collectors.toSet());
  }

  private Stream<BigInteger> members(D set) {
    return domain.size(set).equals(BigInteger.ONE)
        ? Stream.of(domain.members(set).sample(0, 0))
        : domain.parts(set).stream().flatMap(this::members);
  }

  /** Returns the claim that {@code answer} holds every result. */
  ValueClaim claim(D answer) {
    List<Parameter> parameters = new ArrayList<>();
    List<Instruction> prologue = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      domain.define(ScalarOperation.name(i), operands.get(i), parameters, prologue);
    }
    return new ValueClaim(
        operation.function(parameters, prologue),
        domain.statement(operation.described().name(), answer));
  }

  /** Returns the question for which {@link #claim} made {@code function}, if it did. */
  static <D> Optional<Question<D>> in(IrFunction function, Domain<D> domain, Semantics semantics) {
    Optional<Instruction> found =
        function.instructions().stream()
            .filter(each -> each.name().equals("r") && ScalarOperation.covers(each.opcode()))
            .findFirst();
    if (found.isEmpty()) {
      return Optional.empty();
    }
    // A lowered shift or division reads another value than %b.
    List<Operand> operands = new ArrayList<>();
    for (Operand operand : found.get().operands()) {
      operands.add(new Register(ScalarOperation.name(operands.size()), operand.type()));
    }
    FunctionAnalysis analysis = FunctionAnalysis.of(function);
    return Optional.of(
        new Question<>(
            domain,
            new ScalarOperation(found.get().withOperands(operands), semantics),
            operands.stream().map(operand -> domain.recover(analysis, operand)).toList()));
  }

  /** Returns the question with an answer, in a line. */
  String answered(D answer) {
    return operation.instruction()
        + ", where "
        + IntStream.range(0, operands.size())
            .mapToObj(i -> "%" + ScalarOperation.name(i) + " " + domain.describe(operands.get(i)))
            .collect(Collectors.joining(" and "))
        + ", gives "
        + answer;
  }

  @Override
  public String toString() {
    return operation.instruction() + " on " + operands;
  }
}
