package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.analysis.FunctionAnalysis;
import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Values;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Shrinking;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The properties that a transfer function's answer holds every result.
 *
 * @param <D> a set of integers
 */
public final class TransferProperties<D> {
  private static final int WIDEST_SWEPT = 4;

  /** Three operands of four bits would make fourteen million choices of ranges. */
  private static final int WIDEST_TERNARY = 3;

  private static final int MEMBERS_TRIED = 24;

  /** Hears how many answers for an opcode, at the widest width, were the best possible. */
  public interface Precision {
    /** May be called from several threads. */
    void measured(Opcode opcode, long best, long tried);
  }

  /** The subject threw, which fails the case and is no fault of the checker. */
  private static final class NoAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoAnswer(String message) {
      super(message);
    }
  }

  private record Family(Opcode opcode, int width) {}

  private record Question<D>(ScalarOperation operation, List<D> operands) {
    @Override
    public String toString() {
      return operation.instruction() + " on " + operands;
    }
  }

  private final Domain<D> domain;
  private final TransferFunction<D> subject;
  private final List<Opcode> opcodes;

  /** Prepares the properties of {@code subject} on some of {@link #opcodes()}. */
  public TransferProperties(Domain<D> domain, TransferFunction<D> subject, List<Opcode> opcodes) {
    requireCovered(opcodes);
    this.domain = domain;
    this.subject = guarded(subject);
    this.opcodes = List.copyOf(opcodes);
  }

  /** Returns the opcodes that compute a scalar integer from scalar integers alone. */
  public static List<Opcode> opcodes() {
    return Stream.of(Opcode.values()).filter(ScalarOperation::covers).toList();
  }

  /** Throws {@link IllegalArgumentException} unless these are some of {@link #opcodes()}. */
  public static void requireCovered(List<Opcode> opcodes) {
    if (opcodes.isEmpty() || !opcodes().containsAll(opcodes)) {
      throw new IllegalArgumentException(
          "expected one or more of " + opcodes() + ", not " + opcodes);
    }
  }

  /** Returns the property for all operands of up to four bits. A case is an opcode at a width. */
  public Property<?> narrow(Precision precision) {
    return Property.exhaustive(
            domain.name() + "-to-i4",
            () ->
                IntStream.rangeClosed(1, WIDEST_SWEPT)
                    .boxed()
                    .flatMap(width -> opcodes.stream().map(opcode -> new Family(opcode, width)))
                    .filter(family -> family.width() <= widest(family.opcode())))
        .cases(Long.MAX_VALUE, 2L * opcodes.size())
        .check((family, trial) -> attempt(() -> sweep(family, precision, trial), trial));
  }

  /** Returns the property for random operands of 8 to 128 bits. */
  public Property<?> wide() {
    return Property.sampled(domain.name() + "-to-i128", this::question)
        .cases(10_000, 2_000)
        .shrinking(Shrinking.bySteps(this::smaller))
        .recalling(this::recall)
        .check((question, trial) -> attempt(() -> sample(question, trial), trial));
  }

  private static <D> TransferFunction<D> guarded(TransferFunction<D> subject) {
    return (instruction, operands) -> {
      try {
        return Objects.requireNonNull(subject.apply(instruction, operands), "the answer is null");
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new NoAnswer(instruction + " on " + operands + " fails: " + e);
      }
    };
  }

  private static void attempt(Runnable check, Trial trial) {
    try {
      check.run();
    } catch (NoAnswer e) {
      trial.fail(String.valueOf(e.getMessage()));
    }
  }

  private static int widest(Opcode opcode) {
    return opcode.shape() == Shape.TERNARY ? WIDEST_TERNARY : WIDEST_SWEPT;
  }

  private void sweep(Family family, Precision precision, Trial trial) {
    Opcode opcode = family.opcode();
    List<Integer> narrower = IntStream.range(1, family.width()).boxed().toList();
    long tried = 0;
    long best = 0;
    for (ScalarOperation operation : ScalarOperation.variants(opcode, family.width(), narrower)) {
      ExhaustiveTransferCheck<D> sweep = new ExhaustiveTransferCheck<>(domain, subject, operation);
      Optional<List<D>> wrong = sweep.run();
      if (wrong.isPresent()) {
        refute(new Question<>(operation, wrong.get()), trial);
        return;
      }
      tried += sweep.tried();
      best += sweep.best();
    }
    if (tried > 0 && family.width() == widest(opcode)) {
      precision.measured(opcode, best, tried);
      trial.saw(
          opcode.mnemonic().replace("llvm.", "") + " " + 100 * best / tried + "% best of", tried);
    }
  }

  private Question<D> question(Random random) {
    Opcode opcode = opcodes.get(random.nextInt(opcodes.size()));
    int width = Values.widths().next(random);
    while (width < 8 || (opcode == Opcode.BSWAP && width % 16 != 0)) {
      width = Values.widths().next(random);
    }
    List<ScalarOperation> variants =
        ScalarOperation.variants(opcode, width, List.of(random.nextInt(1, width)));
    ScalarOperation operation = variants.get(random.nextInt(variants.size()));
    List<D> operands = new ArrayList<>();
    operation.operandWidths().forEach(each -> operands.add(domain.sets(each).next(random)));
    return new Question<>(operation, operands);
  }

  private void sample(Question<D> question, Trial trial) {
    ScalarOperation operation = question.operation();
    D answer = subject.apply(operation.instruction(), question.operands());
    boolean sound = domain.width(answer) == operation.described().type().width();
    Random random = new Random(question.operands().hashCode());
    Function<List<BigInteger>, Optional<BigInteger>> interpreter = operation.interpreter();
    List<Generator<BigInteger>> sets = question.operands().stream().map(domain::members).toList();
    for (int i = 0; i < MEMBERS_TRIED && sound; i++) {
      List<BigInteger> members = new ArrayList<>();
      sets.forEach(set -> members.add(set.next(random)));
      Optional<BigInteger> result = interpreter.apply(members);
      trial.saw(result.isPresent() ? "result" : "poison-or-undefined");
      sound = result.map(value -> domain.contains(answer, value)).orElse(true);
    }
    if (!sound) {
      refute(question, trial);
    } else if (trial.isRecheck()) {
      trial.check(claim(question, answer));
    }
  }

  /** Puts a wrong answer as a claim, so that it gets a witness that can be stored and replayed. */
  private void refute(Question<D> question, Trial trial) {
    ScalarOperation operation = question.operation();
    D answer = subject.apply(operation.instruction(), question.operands());
    Register described = operation.described();
    if (domain.width(answer) != described.type().width()) {
      trial.fail(
          question + " gives a set of i" + domain.width(answer) + ", not " + described.type());
      return;
    }
    trial.check(claim(question, answer));
    trial.fail(question + " gives " + answer + ", which leaves out a result");
  }

  private ValueClaim claim(Question<D> question, D answer) {
    List<Parameter> parameters = new ArrayList<>();
    List<Instruction> prologue = new ArrayList<>();
    for (int i = 0; i < question.operands().size(); i++) {
      domain.define(ScalarOperation.name(i), question.operands().get(i), parameters, prologue);
    }
    ScalarOperation operation = question.operation();
    return new ValueClaim(
        operation.function(parameters, prologue),
        domain.statement(operation.described().name(), answer));
  }

  private Stream<Question<D>> smaller(Question<D> question) {
    List<Question<D>> smaller = new ArrayList<>();
    for (int i = 0; i < question.operands().size(); i++) {
      for (D part : domain.parts(question.operands().get(i))) {
        List<D> operands = new ArrayList<>(question.operands());
        operands.set(i, part);
        smaller.add(new Question<>(question.operation(), operands));
      }
    }
    return smaller.stream();
  }

  private Optional<Question<D>> recall(Refutation stored) {
    if (!(stored.claim() instanceof ValueClaim claim)) {
      return Optional.empty();
    }
    FunctionAnalysis analysis = FunctionAnalysis.of(claim.function());
    return claim.function().instructions().stream()
        .filter(
            instruction -> instruction.name().equals("r") && opcodes.contains(instruction.opcode()))
        .findFirst()
        .map(
            instruction ->
                new Question<>(
                    new ScalarOperation(instruction),
                    instruction.operands().stream()
                        .map(o -> domain.recover(analysis, o))
                        .toList()));
  }
}
