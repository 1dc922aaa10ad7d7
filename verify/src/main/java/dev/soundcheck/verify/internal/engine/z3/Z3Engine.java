package dev.soundcheck.verify.internal.engine.z3;

import dev.soundcheck.verify.internal.engine.bdd.BddEngine;
import dev.soundcheck.verify.internal.engine.preprocess.NonlinearAbstraction;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.SmtLib;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ways of asking Z3. */
public final class Z3Engine {
  public static final Answer.Unknown OUT_OF_TIME = new Answer.Unknown("time ran out");

  private static final Answer.Unknown SPURIOUS =
      new Answer.Unknown("the weaker condition can hold");

  private final Z3 z3;

  public Z3Engine(Z3 z3) {
    this.z3 = z3;
  }

  /** Tries integers first where they may help, and then bits. */
  public Answer solve(Terms terms, Term condition, Deadline deadline) {
    if (!NonlinearAbstraction.isWorthwhile(condition)) {
      return byBits(condition, List.of(), deadline);
    }
    Answer answer = byBits(condition, List.of(), deadline.share(0.1));
    if (answer instanceof Answer.Unknown) {
      answer = byIntegers(terms, condition, deadline.share(0.25));
    }
    return answer instanceof Answer.Unknown ? byBits(condition, List.of(), deadline) : answer;
  }

  /** Bit-blasts the condition, which must hold for all values of {@code bound}. */
  public Answer byBits(Term condition, List<Term> bound, Deadline deadline) {
    return ask(
        SmtLib.logic(condition, bound),
        SmtLib.assertion(condition, bound),
        condition,
        "z3",
        deadline);
  }

  public Answer byIntegers(Terms terms, Term condition, Deadline deadline) {
    String text = IntBlaster.assertion(terms, condition, IntBlaster.prefersSigned(condition));
    return checked(ask("", text, condition, "z3-integers", deadline), condition);
  }

  public Answer byAbstraction(Terms terms, Term condition, Deadline deadline) {
    Term weaker = NonlinearAbstraction.of(terms, condition);
    Answer answer = BddEngine.solve(terms, weaker, List.of(), 100_000);
    return checked(
        answer instanceof Answer.Unknown ? byBits(weaker, List.of(), deadline) : answer, condition);
  }

  private static Answer checked(Answer answer, Term condition) {
    return answer instanceof Answer.Sat sat && !sat.model().holds(condition) ? SPURIOUS : answer;
  }

  private Answer ask(String logic, String text, Term condition, String engine, Deadline deadline) {
    if (deadline.hasPassed()) {
      return OUT_OF_TIME;
    }
    Z3.Response response = z3.check(logic, text, deadline.millisLeft(), this);
    if (response.status() == Z3.Status.UNKNOWN) {
      boolean late =
          deadline.millisLeft() < 10
              || response.reason().contains("timeout")
              || response.reason().contains("cancel");
      return late
          ? OUT_OF_TIME
          : new Answer.Unknown(
              response.reason().contains("memory") ? "Z3 ran out of memory" : "Z3 gave up");
    }
    if (response.status() == Z3.Status.UNSAT) {
      return new Answer.Unsat(engine);
    }
    Map<Term, BigInteger> values = new HashMap<>();
    for (Term variable : Dag.variables(condition)) {
      values.put(
          variable,
          Bits.wrap(
              response.values().getOrDefault(SmtLib.name(variable), BigInteger.ZERO),
              variable.width()));
    }
    return new Answer.Sat(new Model(values), engine);
  }
}
