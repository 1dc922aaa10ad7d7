package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Loop;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.claim.value.statement.Expression;
import dev.soundcheck.verify.internal.claim.value.statement.Premise;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import dev.soundcheck.verify.internal.claim.value.statement.Wrap;
import dev.soundcheck.verify.internal.encode.LaneEncoder;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.StateKey;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The ghost variables that some statements need. All but {@link Ghost.Previous} behave as phis of a
 * loop's header, and each is either poison in every iteration or in none.
 */
final class Ghosts {
  private final Terms terms;
  private final ClaimEncoder encoder;
  private final Map<String, Set<StateKey>> byHeader = new HashMap<>();
  private final Map<String, Integer> counterWidths = new HashMap<>();
  private final Map<String, Set<BigInteger>> landmarks = new HashMap<>();
  private final Map<Ghost.Previous, Loop> remembered = new LinkedHashMap<>();

  Ghosts(Terms terms, ClaimEncoder encoder, Scope scope, List<Statement> statements) {
    this.terms = terms;
    this.encoder = encoder;
    for (Loop loop : scope.forest().loops()) {
      add(loop.header(), new Ghost.Count(loop.header()), 2);
      add(loop.header(), new Ghost.Overflowed(loop.header()), 2);
      for (Instruction phi : scope.function().block(loop.header()).phis()) {
        if (Scope.isNumber(phi.type()) && isComputed(scope, phi, loop)) {
          widen(loop.header(), scope.width(phi.type()));
        }
      }
    }
    for (Statement statement : statements) {
      require(scope, statement);
    }
  }

  /** Returns the ghosts that a block has as the header of a natural loop. */
  Set<StateKey> of(String label) {
    return byHeader.getOrDefault(label, Set.of());
  }

  /** Returns the previous-value ghosts that are live into a block, with the loop of each. */
  Map<Ghost.Previous, Loop> carriedInto(String label) {
    Map<Ghost.Previous, Loop> carried = new LinkedHashMap<>(remembered);
    carried.values().removeIf(loop -> !loop.contains(label));
    return carried;
  }

  boolean remembers(String register) {
    return remembered.containsKey(new Ghost.Previous(register));
  }

  /** Returns a ghost's value when its loop is entered. */
  ValueTerms initial(StateKey ghost, Frame frame) {
    if (ghost instanceof Ghost.Chain chain) {
      return of(chain.recurrence(), encoder.value(chain.recurrence().start(), frame).bits(), frame);
    }
    if (ghost instanceof Ghost.Wrapped wrapped) {
      return of(wrapped.recurrence(), terms.bool(false), frame);
    }
    if (ghost instanceof Ghost.Distance distance) {
      return of(distance.recurrence(), terms.constant(distance.recurrence().width(), 0), frame);
    }
    int width =
        ghost instanceof Ghost.Count count ? counterWidths.getOrDefault(count.header(), 1) : 1;
    return ValueTerms.of(terms.constant(width, 0), terms.bool(false));
  }

  /** Returns a ghost's value after one more back edge. */
  ValueTerms next(StateKey ghost, Frame frame) {
    LaneTerms now = frame.lane(ghost);
    Term bits = now.bits();
    if (ghost instanceof Ghost.Chain chain) {
      bits = terms.add(bits, step(chain.recurrence(), frame));
    } else if (ghost instanceof Ghost.Distance distance) {
      bits = terms.add(bits, magnitude(step(distance.recurrence(), frame)));
    } else if (ghost instanceof Ghost.Wrapped wrapped) {
      bits = terms.or(bits, wrapsNext(wrapped.recurrence(), wrapped.wrap(), frame));
    } else if (ghost instanceof Ghost.Overflowed overflowed) {
      bits = terms.or(bits, terms.is(frame.get(new Ghost.Count(overflowed.header())).bits(), -1));
    } else {
      bits = terms.add(bits, terms.constant(bits.width(), 1));
    }
    return ValueTerms.of(bits, now.poison());
  }

  /**
   * Returns the values of a loop's non-affine recurrences at the iteration numbers that statements
   * mention. After k steps, the operand at position i has been added k-choose-i times.
   */
  Term atLandmarks(String header, Frame frame) {
    List<Term> facts = new ArrayList<>();
    Term count = frame.get(new Ghost.Count(header)).bits();
    for (BigInteger steps : landmarks.getOrDefault(header, Set.of())) {
      Term there =
          terms.and(
              terms.eq(count, terms.constant(count.width(), steps)),
              terms.not(frame.get(new Ghost.Overflowed(header)).bits()));
      for (StateKey ghost : of(header)) {
        if (ghost instanceof Ghost.Chain chain) {
          LaneTerms value = frame.lane(chain);
          Term sum = terms.constant(value.bits().width(), 0);
          BigInteger times = BigInteger.ONE;
          BigInteger i = BigInteger.ZERO;
          for (LaneTerms operand : encoder.values(chain.recurrence().operands(), frame)) {
            sum = terms.add(sum, terms.mul(terms.constant(sum.width(), times), operand.bits()));
            times = times.multiply(steps.subtract(i)).divide(i.add(BigInteger.ONE));
            i = i.add(BigInteger.ONE);
          }
          facts.add(terms.implies(encoder.unless(value, there), terms.eq(value.bits(), sum)));
        }
      }
    }
    return terms.all(facts);
  }

  private Term wrapsNext(Expression.Recurrence recurrence, Wrap wrap, Frame frame) {
    Term step = step(recurrence, frame);
    return wrap == Wrap.NW
        ? encoder.addWraps(frame.get(new Ghost.Distance(recurrence)).bits(), magnitude(step), wrap)
        : encoder.addWraps(encoder.value(recurrence, frame).bits(), step, wrap);
  }

  private Term step(Expression.Recurrence recurrence, Frame frame) {
    return encoder.value(recurrence.step(), frame).bits();
  }

  private Term magnitude(Term step) {
    return new LaneEncoder(terms).unary(Opcode.ABS, step).bits();
  }

  private ValueTerms of(Expression.Recurrence recurrence, Term bits, Frame frame) {
    return ValueTerms.of(bits, encoder.anyPoison(encoder.values(recurrence.operands(), frame)));
  }

  /** A phi that only passes values on has no closed form, and needs no wide counter. */
  private static boolean isComputed(Scope scope, Instruction phi, Loop loop) {
    return loop.latches().stream()
        .anyMatch(
            latch ->
                phi.incoming(latch) instanceof Register register
                    && !scope
                        .function()
                        .block(loop.header())
                        .phis()
                        .contains(scope.definition(register.name()).orElse(phi)));
  }

  private void require(Scope scope, Statement statement) {
    for (Expression expression : statement.expressions()) {
      for (Expression part : expression.parts()) {
        while (part instanceof Expression.Recurrence recurrence) {
          widen(recurrence.loop(), recurrence.width());
          if (recurrence.isAffine()) {
            break;
          }
          add(recurrence.loop(), new Ghost.Chain(recurrence), 1);
          part = recurrence.step();
        }
      }
    }
    if (statement instanceof Statement.NoWrap) {
      remembered.put(
          new Ghost.Previous(statement.subject()), scope.loopOf(statement.subject()).orElseThrow());
    } else if (statement instanceof Statement.TripMultiple multiple) {
      widen(statement.subject(), multiple.factor().bitLength());
    } else if (statement instanceof Statement.Flagged flagged
        && flagged.expression() instanceof Expression.Recurrence recurrence) {
      requireFlag(recurrence, flagged.wrap());
    } else if (statement instanceof Statement.Backedges backedges) {
      widen(statement.subject(), backedges.count().width());
      if (backedges.relation() == Statement.Relation.EXACTLY
          && backedges.count() instanceof Expression.Literal count) {
        landmarks
            .computeIfAbsent(statement.subject(), unused -> new TreeSet<>())
            .add(count.value());
      }
      for (Premise premise : backedges.premises()) {
        if (premise instanceof Premise.NoWrap noWrap) {
          requireFlag(noWrap.recurrence(), noWrap.wrap());
        }
      }
    }
  }

  private void requireFlag(Expression.Recurrence recurrence, Wrap wrap) {
    add(recurrence.loop(), new Ghost.Wrapped(recurrence, wrap), 1);
    if (wrap == Wrap.NW) {
      add(recurrence.loop(), new Ghost.Distance(recurrence), 1);
    }
  }

  private void add(String header, StateKey ghost, int counterWidth) {
    byHeader.computeIfAbsent(header, unused -> new LinkedHashSet<>()).add(ghost);
    widen(header, counterWidth);
  }

  private void widen(String header, int width) {
    counterWidths.merge(header, width, Math::max);
  }
}
