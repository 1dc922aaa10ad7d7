package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.List;

/** The simplifier, on the terms that the encoder makes when nothing simplifies them. */
final class SimplifierSuite implements Suite {
  @Override
  public String name() {
    return "simplifier";
  }

  @Override
  public String description() {
    return "a simplified term has the value of the term as it was built";
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    Profile narrow = Profile.small().withUndef(false).withMaxParameters(2).withSize(2, 6);
    return List.of(
        Property.overFunctions("narrow-proved", Functions.acyclic(narrow))
            .cases(100, 25)
            .expecting("simplified", "both-engines")
            .check(SimplifierSuite::prove),
        Property.overFunctions("wide-sampled", Functions.acyclic(Profile.everything()))
            .cases(500, 100)
            .expecting("simplified", "wide", "vector")
            .check(SimplifierSuite::sample));
  }

  /** Returns a condition that holds where simplifying changed the value of some output. */
  private static Term differs(Terms terms, Encoding encoding, Trial trial) {
    Terms verbatim = terms.verbatim();
    List<Term> differences = new ArrayList<>();
    for (Term output : encoding.outputs()) {
      Term simple = terms.simplify(output);
      if (!simple.equals(output)) {
        trial.saw("simplified");
        differences.add(verbatim.ne(output, simple));
      }
    }
    return verbatim.any(differences);
  }

  private static void prove(IrFunction function, Trial trial) {
    Terms terms = new Terms();
    Encoding encoding = new Encoding(terms.verbatim(), function);
    Answer answer =
        Solver.of(trial.verifier()).solve(terms.verbatim(), differs(terms, encoding, trial));
    if (answer instanceof Answer.Sat sat) {
      fail(encoding, sat.model(), trial);
    } else if (answer instanceof Answer.Unknown unknown) {
      trial.undecided(unknown.reason());
    } else if (trial.verifier().options().engine() != Engine.BOTH
        || ((Answer.Unsat) answer).engine().equals("both")) {
      trial.saw("both-engines");
    }
  }

  private static void sample(IrFunction function, Trial trial) {
    try {
      Terms terms = new Terms();
      Encoding encoding = new Encoding(terms.verbatim(), function);
      Term differs = differs(terms, encoding, trial);
      encoding.models(12).stream()
          .filter(model -> model.holds(differs))
          .forEach(model -> fail(encoding, model, trial));
    } catch (TooLarge e) {
      trial.undecided("the function is too large to encode");
    }
  }

  private static void fail(Encoding encoding, Model model, Trial trial) {
    trial.fail(
        "simplifying changes a term's value on "
            + encoding.arguments.stream().map(argument -> argument.in(model)).toList());
  }
}
