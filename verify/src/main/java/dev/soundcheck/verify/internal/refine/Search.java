package dev.soundcheck.verify.internal.refine;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Terms;

/**
 * The whole search for a verdict on a pair. Whatever it calls refuted, the interpreter has
 * confirmed.
 */
public final class Search {
  private final IrFunction source;
  private final IrFunction target;
  private final boolean poison;
  private final boolean undef;
  private final Solver solver;
  private final Judge judge;

  /** How a search ended. */
  public sealed interface End {}

  /** The target refines the source. */
  public record Proved(String engine, boolean vacuous) implements End {}

  /** It does not. */
  public record Refuted(String engine, Inputs inputs, Judge.Judgement judgement) implements End {}

  /** Neither is known. */
  public record Unknown(String reason) implements End {}

  /** The two functions must have no {@link Pairs#obstacle}. */
  public Search(
      IrFunction source, IrFunction target, boolean poison, boolean undef, Solver solver) {
    this.source = source;
    this.target = target;
    this.poison = poison;
    this.undef = undef;
    this.solver = solver;
    this.judge = new Judge(source, target);
  }

  public End run() {
    boolean loops = new ControlFlow(source).hasCycle() || new ControlFlow(target).hasCycle();
    RefinementQuery query = query().unrolling(loops ? 8 : 1);
    Finding finding = query.check(solver);
    if (finding instanceof Finding.Proved proved) {
      return new Proved(
          proved.engine(), query.isVacuous(solver.until(solver.deadline().atMost(50))));
    }
    return finding instanceof Finding.Broken broken
        ? confirm(broken.inputs(), broken.engine())
        : new Unknown(((Finding.Unknown) finding).reason());
  }

  private RefinementQuery query() {
    Terms terms = new Terms();
    return new RefinementQuery(
        terms,
        source,
        target,
        RefinementQuery.arguments(terms, source, poison, undef),
        terms.bool(true));
  }

  private End confirm(Inputs inputs, String engine) {
    return judge
        .judge(inputs, Judge.MOST_STEPS, () -> solver)
        .<End>map(judgement -> new Refuted(engine, inputs, judgement))
        .orElse(new Unknown("the interpreter could not confirm the witness that was found"));
  }
}
