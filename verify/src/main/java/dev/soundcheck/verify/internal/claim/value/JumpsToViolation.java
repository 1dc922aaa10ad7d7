package dev.soundcheck.verify.internal.claim.value;

import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.verify.internal.claim.acceleration.AcceleratedLoop;
import dev.soundcheck.verify.internal.claim.acceleration.Accelerator;
import dev.soundcheck.verify.internal.claim.acceleration.ClosedForm;
import dev.soundcheck.verify.internal.claim.acceleration.JumpProver;
import dev.soundcheck.verify.internal.claim.acceleration.JumpSchedule;
import dev.soundcheck.verify.internal.claim.acceleration.Leap;
import dev.soundcheck.verify.internal.claim.value.induction.ClaimEncoder;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the jumps of a run that looks for a late violation. A skipped iteration is not monitored,
 * so a jump stops where the statement may first be false. A bad choice only loses a witness.
 */
final class JumpsToViolation implements Accelerator {
  /** How many jumps also stop at a wrap. After those, the run should get to its end. */
  private static final int CAREFUL_JUMPS = 4;

  private final Map<String, AcceleratedLoop> loops;
  private final Statement statement;
  private final Solver solver;
  private final JumpSchedule schedule = new JumpSchedule();
  private int wholePeriods;

  JumpsToViolation(Map<String, AcceleratedLoop> loops, Statement statement, Solver solver) {
    this.loops = loops;
    this.statement = statement;
    this.solver = solver;
  }

  @Override
  public Optional<Leap> at(Interpreter interpreter, long steps) {
    AcceleratedLoop loop = loops.get(interpreter.block().label());
    if (loop == null || wholePeriods > 1 || !schedule.isDue(loop.header())) {
      return Optional.empty();
    }
    Optional<Leap> leap =
        JumpProver.from(List.of(new JumpProver.Start(loop, interpreter))).flatMap(this::longest);
    schedule.tried(loop.header(), leap.isPresent());
    return leap;
  }

  /** The last iteration of a period is left to the monitor, which then sees the state repeat. */
  private Optional<Leap> longest(JumpProver prover) {
    BigInteger most = prover.period().subtract(BigInteger.ONE);
    Terms terms = prover.terms();
    Optional<Leap> leap = Optional.empty();
    if (schedule.jumps() < CAREFUL_JUMPS) {
      leap = prover.longest(most, stops(prover), solver).map(leaps -> leaps.get(0));
    }
    leap = leap.or(() -> prover.longest(most, terms.bool(false), solver).map(all -> all.get(0)));
    wholePeriods += leap.filter(found -> found.iterations().equals(most)).isPresent() ? 1 : 0;
    return leap;
  }

  private Term stops(JumpProver prover) {
    ClosedForm form = prover.forms().get(0);
    Terms terms = prover.terms();
    List<Term> stops = new ArrayList<>(List.of(form.someWrap()));
    for (LaneTerms lane :
        form.value(statement.subject()).map(ValueTerms::lanes).orElse(List.of())) {
      if (statement instanceof Statement.NoWrap) {
        stops.add(form.wrapsNext(lane.bits()));
      } else if (statement instanceof Statement.InRange claimed
          && claimed.range().width() == lane.bits().width()) {
        stops.add(ClaimEncoder.outside(terms, lane.bits(), claimed.range()));
      } else if (statement instanceof Statement.HasBits claimed
          && claimed.bits().width() == lane.bits().width()) {
        stops.add(ClaimEncoder.lacks(terms, lane.bits(), claimed.bits()));
      }
    }
    stops.removeIf(stop -> prover.holdsAt(stop, BigInteger.ZERO));
    return terms.any(stops);
  }
}
