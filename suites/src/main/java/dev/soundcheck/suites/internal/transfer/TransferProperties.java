package dev.soundcheck.suites.internal.transfer;

import dev.soundcheck.analysis.TransferFunction;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Shrinking;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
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
  private static final int SMALL_QUESTIONS = 200;
  private static final BigInteger SMALL_SET = BigInteger.valueOf(6);
  private static final int ONE_PROVED_IN = 4;
  private static final Duration LONGEST_PROOF = Duration.ofMillis(50);

  /** Hears how precise the answers for an opcode were. It may be called from several threads. */
  public interface Precision {
    /**
     * Is told how many of the answers at the widest width were the best possible.
     *
     * @param tried 0 for a narrower width, which only offers a loss
     * @param loss the smallest case whose answer was not the best
     */
    void measured(Opcode opcode, long best, long tried, Optional<String> loss);
  }

  /** The subject threw, which fails the case and is no fault of the checker. */
  private static final class NoAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoAnswer(String message) {
      super(message);
    }
  }

  private record Family(Opcode opcode, int width) {}

  private final Domain<D> domain;
  private final TransferFunction<D> subject;
  private final Operations operations;

  /** Prepares the properties of {@code subject}, on operations that are all possible. */
  public TransferProperties(Domain<D> domain, TransferFunction<D> subject, Operations operations) {
    this.domain = domain;
    this.subject = guarded(subject);
    this.operations = operations;
  }

  /** Returns whether {@link #narrow} has a case. */
  public boolean hasNarrowWidth() {
    return families().findAny().isPresent();
  }

  /** Returns the property for all operands of up to four bits. A case is an opcode at a width. */
  public Property<?> narrow(Precision precision) {
    return Property.exhaustive(domain.name() + "-to-i4", this::families)
        .cases(Long.MAX_VALUE, 2L * operations.opcodes().size())
        .check((family, trial) -> attempt(() -> sweep(family, precision, trial), trial));
  }

  /** Returns the property for random operands: of the given widths, or else of 8 to 128 bits. */
  public Property<?> wide() {
    List<Opcode> opcodes = operations.opcodes();
    return Property.sampled(
            domain.name() + "-to-i128",
            random -> question(opcodes.get(random.nextInt(opcodes.size())), random))
        .cases(10_000, 2_000)
        .shrinking(Shrinking.bySteps(Question::smaller))
        .recalling(this::recall)
        .check((question, trial) -> attempt(() -> sample(question, trial), trial));
  }

  /**
   * Returns the property for random operands of a few members each. All their results can be
   * listed, which measures precision at a width that is too wide to sweep. A case is an opcode.
   */
  public Property<?> small(Precision precision) {
    return Property.exhaustive(domain.name() + "-of-small-sets", operations.opcodes()::stream)
        .check((opcode, trial) -> attempt(() -> measure(opcode, precision, trial), trial));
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

  private Stream<Family> families() {
    return IntStream.rangeClosed(1, WIDEST_SWEPT)
        .filter(operations::has)
        .boxed()
        .flatMap(width -> operations.opcodes().stream().map(opcode -> new Family(opcode, width)))
        .filter(family -> family.width() <= widest(family.opcode()));
  }

  /** Returns the widest width at which an opcode is swept, or 0. */
  private int widest(Opcode opcode) {
    int limit = opcode.shape() == Shape.TERNARY ? WIDEST_TERNARY : WIDEST_SWEPT;
    return IntStream.rangeClosed(1, limit).filter(operations::has).max().orElse(0);
  }

  private void sweep(Family family, Precision precision, Trial trial) {
    Opcode opcode = family.opcode();
    boolean last = family.width() == widest(opcode);
    long tried = 0;
    long best = 0;
    ExhaustiveTransferCheck.Loss<D> smallest = null;
    for (ScalarOperation operation : operations.at(opcode, family.width())) {
      ExhaustiveTransferCheck<D> sweep = new ExhaustiveTransferCheck<>(domain, subject, operation);
      Optional<List<D>> wrong = sweep.run();
      if (wrong.isPresent()) {
        refute(new Question<>(domain, operation, wrong.get()), trial);
        return;
      }
      tried += sweep.tried();
      best += sweep.best();
      ExhaustiveTransferCheck.Loss<D> loss = sweep.loss().orElse(null);
      if (loss != null && (last || !loss.vacuous()) && loss.isSmallerThan(smallest)) {
        smallest = loss;
      }
    }
    String name = opcode.mnemonic().replace("llvm.", "");
    Optional<String> loss = Optional.ofNullable(smallest).map(found -> loss(found.question()));
    loss.ifPresent(line -> trial.remark(name, "loses    " + line));
    precision.measured(opcode, last ? best : 0, last ? tried : 0, loss);
    if (tried > 0 && last) {
      trial.saw(name + " " + 100 * best / tried + "% best of", tried);
    }
  }

  private void measure(Opcode opcode, Precision precision, Trial trial) {
    Generator<Question<D>> questions = random -> cutDown(question(opcode, random), random);
    List<Question<D>> losses = new ArrayList<>();
    // A fixed seed keeps the figure the same from run to run.
    for (Question<D> question : questions.samples(0, SMALL_QUESTIONS)) {
      if (isUnsound(question)) {
        refute(smallest(question, this::isUnsound), trial);
        return;
      }
      if (isLoose(question)) {
        losses.add(question);
      }
    }
    Optional<Question<D>> least =
        losses.stream()
            .map(question -> smallest(question, this::isLoose))
            .min(
                Comparator.<Question<D>, Boolean>comparing(question -> question.results().isEmpty())
                    .thenComparing(Question::size)
                    .thenComparing(question -> question.toString().length()));
    precision.measured(
        opcode, (long) SMALL_QUESTIONS - losses.size(), SMALL_QUESTIONS, least.map(this::loss));
  }

  private Question<D> smallest(Question<D> question, Predicate<Question<D>> kept) {
    return Shrinking.<Question<D>>bySteps(Question::smaller).shrink(question, kept);
  }

  private boolean isUnsound(Question<D> small) {
    D answer = answer(small);
    return domain.width(answer) != small.resultWidth()
        || !small.results().stream().allMatch(result -> domain.contains(answer, result));
  }

  private boolean isLoose(Question<D> small) {
    return domain.size(answer(small)).compareTo(domain.size(small.bestAnswer())) > 0;
  }

  private String loss(Question<D> small) {
    return small.answered(answer(small)) + "; the best is " + small.bestAnswer();
  }

  private D answer(Question<D> question) {
    return subject.apply(question.operation().instruction(), question.operands());
  }

  private Question<D> question(Opcode opcode, Random random) {
    ScalarOperation operation = operations.draw(opcode, random);
    List<D> operands = new ArrayList<>();
    operation.operandWidths().forEach(each -> operands.add(domain.sets(each).next(random)));
    return new Question<>(domain, operation, operands);
  }

  /** Keeps a few members from one end of each operand, where the edge values are. */
  private Question<D> cutDown(Question<D> question, Random random) {
    List<D> operands = new ArrayList<>();
    for (D operand : question.operands()) {
      int end = random.nextInt(2);
      D set = operand;
      while (domain.size(set).compareTo(SMALL_SET) > 0) {
        set = domain.parts(set).get(end);
      }
      operands.add(set);
    }
    return new Question<>(domain, question.operation(), operands);
  }

  private void sample(Question<D> question, Trial trial) {
    D answer = answer(question);
    boolean sound = domain.width(answer) == question.resultWidth();
    int hash = question.operands().hashCode();
    Random random = new Random(hash);
    Function<List<BigInteger>, Optional<BigInteger>> interpreter =
        question.operation().interpreter();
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
      trial.check(question.claim(answer), question.answered(answer));
    } else if (!operations.widths().isEmpty() && random.nextInt(ONE_PROVED_IN) == 0) {
      tryToProve(question, answer, trial);
    }
  }

  /** With no sweep of narrow widths, only a solver finds a result that few operands give. */
  private void tryToProve(Question<D> question, D answer, Trial trial) {
    Verifier verifier = trial.verifier();
    Result result =
        verifier
            .withOptions(verifier.options().toBuilder().timeout(LONGEST_PROOF).build())
            .check(question.claim(answer));
    if (result.verdict() == Verdict.REFUTED) {
      trial.accept(result, question.answered(answer));
    }
  }

  /** Puts a wrong answer as a claim, so that it gets a witness that can be stored and replayed. */
  private void refute(Question<D> question, Trial trial) {
    D answer = answer(question);
    if (domain.width(answer) != question.resultWidth()) {
      trial.fail(
          question
              + " gives a set of i"
              + domain.width(answer)
              + ", not i"
              + question.resultWidth());
      return;
    }
    trial.check(question.claim(answer), question.answered(answer));
    trial.fail(question.answered(answer) + ", which leaves out a result");
  }

  private Optional<Question<D>> recall(Refutation stored) {
    return stored.claim() instanceof ValueClaim claim
        ? Question.in(claim.function(), domain, operations.semantics())
            .filter(question -> operations.contains(question.operation()))
        : Optional.empty();
  }
}
