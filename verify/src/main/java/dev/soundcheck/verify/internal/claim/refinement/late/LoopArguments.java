package dev.soundcheck.verify.internal.claim.refinement.late;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.EdgeValues;
import dev.soundcheck.verify.internal.claim.refinement.query.EncodedFunction;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.query.Answer;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Draws arguments on which a function's loops may run until a counter wraps. */
final class LoopArguments {
  private static final int ITERATIONS = 3;
  private static final long MILLIS_PER_REPAIR = 100;

  private final IrFunction function;
  private final EdgeValues edges;
  private final Random random;
  private final Terms terms = new Terms();
  private final List<ValueTerms> variables = new ArrayList<>();
  private @Nullable Term loops;

  LoopArguments(IrFunction function, EdgeValues edges, Random random) {
    this.function = function;
    this.edges = edges;
    this.random = random;
  }

  /**
   * Draws edge values. If a guard then keeps the function from its loops, a solver changes their
   * low bits, so that {@code INT_MAX} may become the greatest multiple of 24.
   */
  List<Constant> next(Solver solver) {
    List<BigInteger> earlier = new ArrayList<>();
    List<Constant> drawn =
        function.parameters().stream().map(each -> pick(each.type(), earlier)).toList();
    if (random.nextBoolean()) {
      return drawn;
    }
    Term goesOn = loops();
    Map<Term, BigInteger> values = new HashMap<>();
    List<Term> near = new ArrayList<>(List.of(goesOn));
    for (int i = 0; i < drawn.size(); i++) {
      List<LaneTerms> lanes = ValueTerms.of(terms, drawn.get(i)).lanes();
      for (int lane = 0; lane < lanes.size(); lane++) {
        Term variable = variables.get(i).lanes().get(lane).bits();
        Term value = lanes.get(lane).bits();
        int low = variable.width() / 2;
        int high = variable.width() - low;
        values.put(variable, value.value());
        near.add(terms.eq(terms.extract(variable, low, high), terms.extract(value, low, high)));
      }
    }
    if (new Model(values).holds(goesOn)) {
      return drawn;
    }
    return solver.until(solver.deadline().atMost(MILLIS_PER_REPAIR)).solve(terms, terms.all(near))
            instanceof Answer.Sat sat
        ? variables.stream().map(variable -> variable.in(sat.model())).toList()
        : drawn;
  }

  /** Draws a value. Half of the lanes lie near an end of the signed or the unsigned range. */
  Constant pick(Type type, List<BigInteger> earlier) {
    List<Lane> lanes = new ArrayList<>();
    for (Type scalar : Type.laneTypes(type)) {
      int width = scalar.width();
      BigInteger end = BigInteger.valueOf(random.nextInt(2)).shiftLeft(width - 1);
      int radius = 1 << random.nextInt(5);
      Lane.Bits lane =
          random.nextBoolean()
              ? Lane.of(width, end.add(BigInteger.valueOf(random.nextInt(-radius, radius))))
              : edges.next(random, scalar, earlier);
      earlier.add(lane.unsigned());
      lanes.add(lane);
    }
    return new Constant(type, lanes);
  }

  /** Returns when the function is still running, and is defined, after a few iterations. */
  private Term loops() {
    if (loops == null) {
      function
          .parameters()
          .forEach(each -> variables.add(ValueTerms.fresh(terms, each.name(), each.type(), false)));
      try {
        Encoder encoder = new Encoder(terms, new CutPoints(function), new Environment(terms));
        EncodedFunction encoded =
            EncodedFunction.encode(terms, encoder, List.copyOf(variables), ITERATIONS);
        loops = terms.and(encoded.unfinished(), terms.not(encoded.summary().isUndefined()));
      } catch (TooLarge e) {
        loops = terms.bool(true);
      }
    }
    return loops;
  }
}
