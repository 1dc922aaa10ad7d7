package dev.soundcheck.verify.internal.claim.acceleration;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Register;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A guess at the phis of a loop after k more iterations, and the condition that an iteration
 * departs from it. Each lane stays poison or follows a {@link Progression}.
 *
 * <p>A lane that is quadratic, such as a sum of the counter, would make the condition nonlinear. It
 * is a variable instead, of which only bounds are known, and each iteration must add the right step
 * to it. One of the {@link InertPhis} that follows no progression is forgotten, that is, made
 * poison.
 */
public final class ClosedForm {
  /** How many states are computed for a guess. Three fix it, and the rest try it out. */
  private static final int STATES = 6;

  private final Terms terms;
  private final Term k;
  private final AcceleratedLoop loop;
  private final Interpreter interpreter;
  private final Map<Instruction, List<Optional<Progression>>> lanes;
  private final Map<Term, Progression> sums = new LinkedHashMap<>();
  private final List<Term> wraps = new ArrayList<>();
  private final SymbolicIteration iteration;
  private final Set<String> forgotten;
  private final Term departs;

  private ClosedForm(
      Terms terms,
      Term k,
      AcceleratedLoop loop,
      Interpreter interpreter,
      Map<String, ValueTerms> now,
      Map<Instruction, List<Optional<Progression>>> lanes,
      Set<String> forgotten) {
    this.forgotten = forgotten;
    this.terms = terms;
    this.k = k;
    this.loop = loop;
    this.interpreter = interpreter;
    this.lanes = lanes;
    Map<String, ValueTerms> live = new LinkedHashMap<>(now);
    Map<String, List<LaneTerms>> expected = new LinkedHashMap<>();
    lanes.forEach(
        (phi, forms) -> {
          List<LaneTerms> before = new ArrayList<>(lanesOf(now, phi));
          List<LaneTerms> after = new ArrayList<>(before);
          for (int i = 0; i < forms.size(); i++) {
            if (forms.get(i).isPresent()) {
              Progression form = forms.get(i).orElseThrow();
              Term value = value(form);
              Term next = terms.add(value, affine(form.width(), form.step(), form.growth()));
              before.set(i, new LaneTerms(value, terms.bool(false)));
              after.set(i, new LaneTerms(next, terms.bool(false)));
              wraps.add(form.isAffine() ? wraps(value, next) : terms.bool(false));
            }
          }
          live.put(phi.name(), new ValueTerms(phi.type(), before));
          expected.put(phi.name(), after);
        });
    Map<Term, BigInteger> first = new HashMap<>();
    assign(BigInteger.ZERO, first);
    iteration = new SymbolicIteration(terms, loop, interpreter, live, new Model(first));
    List<Term> follows = new ArrayList<>(List.of(iteration.goesOn()));
    expected.keySet().removeAll(forgotten);
    expected.forEach(
        (phi, after) ->
            follows.add(
                iteration
                    .next(phi)
                    .map(next -> same(next.lanes(), after))
                    .orElse(terms.bool(false))));
    departs = terms.not(terms.all(follows));
  }

  /**
   * Guesses from the next few iterations, unless they leave the loop or have to do with undef.
   *
   * @param k a variable wider than the loop's {@link AcceleratedLoop#periodBits}
   * @param interpreter one that has just entered the loop's header
   */
  static Optional<ClosedForm> guess(
      Terms terms, Term k, AcceleratedLoop loop, Interpreter interpreter) {
    Map<String, ValueTerms> now = new LinkedHashMap<>();
    for (Register register : loop.cuts().liveAt(loop.header())) {
      Constant value = interpreter.value(register.name()).orElse(null);
      if (value == null) {
        return Optional.empty();
      }
      now.put(register.name(), ValueTerms.of(terms, value));
    }
    Model any = new Model(Map.of());
    List<Map<String, ValueTerms>> states = new ArrayList<>(List.of(now));
    while (states.size() < STATES) {
      Map<String, ValueTerms> state = new LinkedHashMap<>(states.get(states.size() - 1));
      SymbolicIteration step = new SymbolicIteration(terms, loop, interpreter, state, any);
      if (!any.holds(step.goesOn())) {
        return Optional.empty();
      }
      for (Instruction phi : loop.phis()) {
        step.next(phi.name())
            .ifPresent(next -> state.put(phi.name(), ValueTerms.of(terms, next.in(any))));
      }
      states.add(state);
    }
    Map<Instruction, List<Optional<Progression>>> lanes = new LinkedHashMap<>();
    Set<String> forgotten = new HashSet<>();
    for (Instruction phi : loop.phis()) {
      List<Optional<Progression>> forms = new ArrayList<>();
      for (int i = 0; i < phi.type().laneWidths().size(); i++) {
        int lane = i;
        List<LaneTerms> values = states.stream().map(s -> lanesOf(s, phi).get(lane)).toList();
        Optional<Progression> form = through(values);
        forms.add(form);
        if (form.isPresent() && !fits(form.get(), values)) {
          forgotten.add(phi.name());
        }
      }
      if (forgotten.contains(phi.name())) {
        forms.replaceAll(form -> Optional.empty());
        now.put(phi.name(), ValueTerms.of(terms, Constant.poison(phi.type())));
      }
      lanes.put(phi, forms);
    }
    return loop.inert().containsAll(forgotten)
        ? Optional.of(new ClosedForm(terms, k, loop, interpreter, now, lanes, forgotten))
        : Optional.empty();
  }

  /** Returns when iteration k does not lead to the state that is guessed for k + 1. */
  Term departs() {
    return departs;
  }

  /** Returns what is known of the quadratic lanes during the first n iterations. */
  Term boundsWithin(BigInteger n) {
    List<Term> bounds = new ArrayList<>();
    sums.forEach((sum, form) -> bounds.add(form.bounds(terms, sum, n)));
    return terms.all(bounds);
  }

  /** Gives the variables their values in one iteration. */
  void assign(BigInteger number, Map<Term, BigInteger> values) {
    values.put(k, number);
    sums.forEach((sum, form) -> values.put(sum, Bits.wrap(form.at(number), form.width())));
  }

  /** Returns the state after n iterations, which is right only if none of them departs. */
  Leap after(BigInteger n) {
    Map<Instruction, Constant> phis = new LinkedHashMap<>();
    lanes.forEach(
        (phi, forms) ->
            phis.put(
                phi,
                new Constant(
                    phi.type(),
                    forms.stream()
                        .map(
                            lane ->
                                lane.<Lane>map(form -> Lane.of(form.width(), form.at(n)))
                                    .orElse(Lane.POISON))
                        .toList())));
    boolean same =
        phis.entrySet().stream()
            .allMatch(
                phi -> interpreter.value(phi.getKey().name()).equals(Optional.of(phi.getValue())));
    return new Leap(loop.header(), n, phis, same, forgotten);
  }

  /** Returns when an affine phi wraps, signed or unsigned, on the back edge of iteration k. */
  public Term someWrap() {
    return terms.any(wraps);
  }

  /** Returns a register's value in iteration k, unless it has none or may be undef. */
  public Optional<ValueTerms> value(String register) {
    return iteration.value(register);
  }

  /** Returns when a value of iteration k wraps on the way to that of the next iteration. */
  public Term wrapsNext(Term value) {
    return wraps(
        value, terms.substitute(value, Map.of(k, terms.add(k, terms.constant(k.width(), 1)))));
  }

  /** Returns the calls of iteration k, with epochs that count from its start. */
  public List<CallTerms> calls() {
    return iteration.calls();
  }

  /** Returns what one of those calls is taken to return. */
  public Constant reply(CallTerms call) {
    return iteration.reply(call.instruction());
  }

  private Term value(Progression form) {
    if (form.isAffine()) {
      return affine(form.width(), form.start(), form.step());
    }
    Term sum = terms.variable("sum", form.width());
    sums.put(sum, form);
    return sum;
  }

  private Term affine(int width, BigInteger start, BigInteger step) {
    return terms.add(
        terms.constant(width, start),
        terms.mul(terms.extract(k, 0, width), terms.constant(width, step)));
  }

  /** The step is read as signed, so a counter that goes down wraps only as it passes zero. */
  private Term wraps(Term value, Term next) {
    Term down = terms.isNegative(terms.sub(next, value));
    return terms.or(
        terms.xor(down, terms.slt(next, value)), terms.xor(down, terms.ult(next, value)));
  }

  private Term same(List<LaneTerms> found, List<LaneTerms> expected) {
    List<Term> same = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      LaneTerms lane = expected.get(i);
      same.add(terms.eq(found.get(i).poison(), lane.poison()));
      same.add(terms.or(lane.poison(), terms.eq(found.get(i).bits(), lane.bits())));
    }
    return terms.all(same);
  }

  private static Optional<Progression> through(List<LaneTerms> constants) {
    List<BigInteger> values = constants.stream().map(lane -> lane.bits().value()).toList();
    return constants.get(0).poison().isOnes()
        ? Optional.empty()
        : Optional.of(
            Progression.through(
                constants.get(0).bits().width(), values.get(0), values.get(1), values.get(2)));
  }

  private static boolean fits(Progression form, List<LaneTerms> constants) {
    return IntStream.range(0, constants.size())
        .allMatch(
            i ->
                Bits.wrap(form.at(BigInteger.valueOf(i)), form.width())
                    .equals(constants.get(i).bits().value()));
  }

  private static List<LaneTerms> lanesOf(Map<String, ValueTerms> state, Instruction phi) {
    return Objects.requireNonNull(state.get(phi.name())).lanes();
  }
}
