package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Precondition;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The tests that LLVM's InstCombine contributor guide asks a new fold to come with. */
final class LitTests {
  /** Ends the name of the test that a witness makes. */
  static final String AGAINST = "_counterexample";

  private static final int MOST_TYPINGS = 128;

  /** Each test repeats the source, so a test for every instruction would be quadratic in size. */
  private static final int MOST_VARIED = 32;

  private final RuleProver prover;
  private final Rule rule;
  private final String id;
  private final LitExpectations expectations;
  private final IdentityHashMap<List<RuleWitness>, IrFunction> unedited = new IdentityHashMap<>();
  private final StringBuilder text = new StringBuilder();

  private LitTests(RuleProver prover, Rule rule, String id, LitExpectations expectations) {
    this.expectations = expectations;
    this.prover = prover;
    this.rule = rule;
    this.id = id;
  }

  /** Returns the tests of a rule, at {@code typing} where they can be. */
  static String of(
      RuleProver prover, Rule rule, Typing typing, String id, LitExpectations expectations) {
    LitTests tests = new LitTests(prover, rule, id, expectations);
    RuleWitness basic =
        tests
            .find(typing, TestConstants::applying)
            .orElseThrow(
                () ->
                    new NotExported(
                        "no constants were found at which the rule applies, so there is nothing to test"));
    tests.positive(basic);
    List<Precondition> clauses = rule.precondition().clauses();
    for (int i = 0; i < clauses.size(); i++) {
      Precondition clause = clauses.get(i);
      Optional<RuleWitness> broken = tests.find(basic.typing(), sample -> sample.breaking(clause));
      if (broken.isPresent()) {
        expectations.negative(id + "_negative_" + (i + 1));
        tests.add(
            "negative_" + (i + 1),
            "Negative test, where this is false: " + clause,
            List.of(broken.get()),
            instruction -> instruction);
      } else {
        tests
            .text
            .append("; No negative test, as nothing was found to make this false: ")
            .append(clause)
            .append("\n\n");
      }
    }
    return tests.text.toString();
  }

  /** Returns the negative test that a witness against the rule makes. */
  static String against(Rule rule, RuleWitness witness, String id) {
    IrFunction source = RulePairs.particular(rule, witness).source();
    if (new RuleWitnessChecker(rule, witness).targetFault().isPresent()) {
      source =
          new LitFunction(rule, List.of(witness)).build(id, Set.of(), instruction -> instruction);
    }
    return test(
        id + AGAINST, "Negative test. The rule is wrong here, so it must not be applied.", source);
  }

  /**
   * Returns a function under {@code name}, with a comment and the line that FileCheck starts from.
   */
  static String test(String name, String comment, IrFunction function) {
    String label = "; CHECK-LABEL: @" + name + "(\n";
    String printed = Linker.of(function, name).text();
    int start = ("\n" + printed).indexOf("\ndefine ");
    int open = printed.indexOf("{\n", start) + 2;
    return printed.substring(0, start)
        + "; "
        + comment
        + "\n"
        + printed.substring(start, open)
        + label
        + printed.substring(open)
        + "\n";
  }

  private Optional<RuleWitness> find(
      Typing first, Function<TestConstants, Optional<RuleWitness>> search) {
    return Stream.concat(Stream.of(first), prover.typings(rule).limit(MOST_TYPINGS))
        .map(
            typing -> {
              Optional<RuleWitness> found = search.apply(new TestConstants(prover, rule, typing));
              if (found.isEmpty()) {
                NotExported.unlessInTime(prover.solver().deadline());
              }
              return found;
            })
        .filter(Optional::isPresent)
        .findFirst()
        .flatMap(found -> found);
  }

  private void positive(RuleWitness basic) {
    List<RuleWitness> scalar = List.of(basic);
    add("basic", "The fold.", scalar, instruction -> instruction);
    expect(scalar, "basic", "flags");
    for (int i = firstVaried(rule.source()); i < rule.source().size(); i++) {
      RuleStatement statement = rule.source().get(i);
      expect(scalar, "commuted_" + (i + 1));
      vary(
          "commuted_" + (i + 1),
          "The operands of %" + statement.name() + " commuted.",
          scalar,
          instruction ->
              instruction.name().equals(statement.name()) ? commuted(instruction) : instruction);
    }
    List<String> inner =
        rule.source().stream()
            .map(RuleStatement::name)
            .filter(name -> !name.equals(rule.root()))
            .toList();
    List<String> shared = inner.isEmpty() ? rule.inputs() : inner;
    for (int i = firstVaried(shared); i < shared.size(); i++) {
      String register = shared.get(i);
      String name = id + "_extra_use_" + (i + 1);
      IrFunction function =
          new LitFunction(rule, scalar).build(name, Set.of(register), instruction -> instruction);
      text.append(
          test(
              name,
              "An extra use of %" + register + ". The fold should not add instructions.",
              function));
    }
    List<RuleWitness> splat = List.of(basic, basic);
    expect(splat, "splat", "splat_poison");
    add("splat", "Vectors, with splat constants.", splat, instruction -> instruction);
    vary("splat_poison", "Splat constants with a poison lane.", splat, LitTests::withPoisonLane);
    Optional<RuleWitness> other = new TestConstants(prover, rule, basic.typing()).beside(basic);
    if (other.isPresent()) {
      expect(List.of(basic, other.get()), "non_splat");
      add(
          "non_splat",
          "Vectors, with constants that differ by lane.",
          List.of(basic, other.get()),
          instruction -> instruction);
    } else {
      vary(
          "non_splat",
          "Vectors, with another constant in one lane, which need not fold.",
          splat,
          LitTests::withOtherLane);
    }
    vary(
        "flags",
        "Every flag on the source. The result may keep only those that are proved.",
        scalar,
        instruction -> instruction.withFlags(everyFlag(instruction)));
    vary(
        "no_flags",
        "Without the flags that the source asks for.",
        scalar,
        instruction -> instruction.withFlags(Set.of()));
  }

  /** Marks tests as positive: they should become the rule's target, with these constants. */
  private void expect(List<RuleWitness> lanes, String... suffixes) {
    IrFunction folded = new LitFunction(rule, lanes).folded(id);
    for (String suffix : suffixes) {
      expectations.positive(id + "_" + suffix, folded);
    }
  }

  /** Returns the index of the first value that gets a test, and says so if any is left out. */
  private int firstVaried(List<?> values) {
    int first = Math.max(0, values.size() - MOST_VARIED);
    if (first > 0) {
      text.append(
          "; Only the last "
              + MOST_VARIED
              + " of "
              + values.size()
              + " values are varied next.\n\n");
    }
    return first;
  }

  private static Set<Flag> everyFlag(Instruction instruction) {
    return instruction.acceptsFastMath()
        ? EnumSet.range(Flag.REASSOC, Flag.AFN)
        : Set.copyOf(instruction.opcode().legalFlags());
  }

  private static Instruction commuted(Instruction instruction) {
    boolean compares = instruction.opcode() == Opcode.ICMP || instruction.opcode() == Opcode.FCMP;
    if (!compares && !instruction.opcode().isCommutative()) {
      return instruction;
    }
    Instruction swapped =
        instruction.withOperands(List.of(instruction.operand(1), instruction.operand(0)));
    if (instruction.detail() instanceof FloatComparison predicate) {
      return swapped.withDetail(swapped(predicate));
    }
    return compares ? swapped.withDetail(swapped.comparison().swapped()) : swapped;
  }

  static FloatComparison swapped(FloatComparison predicate) {
    return switch (predicate) {
      case OGT -> FloatComparison.OLT;
      case OGE -> FloatComparison.OLE;
      case OLT -> FloatComparison.OGT;
      case OLE -> FloatComparison.OGE;
      case UGT -> FloatComparison.ULT;
      case UGE -> FloatComparison.ULE;
      case ULT -> FloatComparison.UGT;
      case ULE -> FloatComparison.UGE;
      case FALSE, OEQ, ONE, ORD, UNO, UEQ, UNE, TRUE -> predicate;
    };
  }

  /** A poison divisor is undefined behaviour, which would leave nothing to test. */
  private static Instruction withPoisonLane(Instruction instruction) {
    return instruction.opcode().isDivision()
        ? instruction
        : withLastLane(instruction, (lane, type) -> Lane.POISON);
  }

  private static Instruction withOtherLane(Instruction instruction) {
    return withLastLane(
        instruction, (lane, type) -> lane instanceof Lane.Bits bits ? other(bits, type) : lane);
  }

  private static Lane other(Lane.Bits lane, Type type) {
    if (type instanceof Type.Floating format) {
      Lane two = Floats.constant(format, 2).lanes().get(0);
      return two.equals(lane) ? Floats.constant(format, 4).lanes().get(0) : two;
    }
    return Lane.of(
        type.width(), lane.unsigned().add(BigInteger.valueOf(Math.min(2, type.width()))));
  }

  private static Instruction withLastLane(
      Instruction instruction, BiFunction<Lane, Type, Lane> edit) {
    List<Operand> operands = new ArrayList<>(instruction.operands());
    operands.replaceAll(
        operand ->
            operand instanceof Constant c && Type.isVector(c.type())
                ? new Constant(
                    c.type(),
                    List.of(
                        c.lanes().get(0), edit.apply(c.lanes().get(1), Type.scalarOf(c.type()))))
                : operand);
    return instruction.withOperands(operands);
  }

  /** Adds a test, unless the edit changes nothing. */
  private void vary(
      String suffix, String comment, List<RuleWitness> lanes, UnaryOperator<Instruction> edit) {
    IrFunction edited = function(lanes, edit);
    IrFunction plain =
        unedited.computeIfAbsent(lanes, unused -> function(lanes, instruction -> instruction));
    if (!edited.blocks().equals(plain.blocks())) {
      text.append(test(id + "_" + suffix, comment, edited));
    }
  }

  private void add(
      String suffix, String comment, List<RuleWitness> lanes, UnaryOperator<Instruction> edit) {
    text.append(test(id + "_" + suffix, comment, function(lanes, edit)));
  }

  private IrFunction function(List<RuleWitness> lanes, UnaryOperator<Instruction> edit) {
    return new LitFunction(rule, lanes).build(id, Set.of(), edit);
  }
}
