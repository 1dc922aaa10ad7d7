package dev.soundcheck.verify.internal.engine;

import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.SmtLib;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.z3.Z3;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** Asks Z3. */
final class Z3Engine {
  private final Z3 z3;

  Z3Engine(Z3 z3) {
    this.z3 = z3;
  }

  Answer solve(Terms terms, Term condition, Deadline deadline) {
    if (deadline.hasPassed()) {
      return new Answer.Unknown("time ran out");
    }
    Z3.Response response =
        z3.check("QF_BV", SmtLib.assertion(condition), deadline.millisLeft(), false);
    Map<Term, BigInteger> values = new HashMap<>();
    for (Term variable : Dag.variables(condition)) {
      values.put(variable, response.values().getOrDefault(SmtLib.name(variable), BigInteger.ZERO));
    }
    return switch (response.status()) {
      case SAT -> new Answer.Sat(new Model(values), "z3");
      case UNSAT -> new Answer.Unsat("z3");
      case UNKNOWN -> new Answer.Unknown("time ran out");
    };
  }
}
