package dev.soundcheck.jqwik;

import dev.soundcheck.analysis.Fact;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.suites.internal.ClaimLedger;
import dev.soundcheck.suites.internal.PassOutput;
import dev.soundcheck.suites.internal.SameCode;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.claim.Claims;
import java.util.Optional;

/**
 * Assertions that prove a claim for all inputs. A failure is an {@link AssertionError} with the
 * whole explanation.
 *
 * <p>In a jqwik property, on the thread of its try, a claim that gets no verdict is counted, and
 * the property fails in the end if there are too many: see {@link Verification}. Anywhere else such
 * a claim fails at once.
 */
public final class IrAssertions {
  private IrAssertions() {}

  /**
   * Asserts that {@code target} is valid and may replace {@code source}. A property that is given
   * 30 pairs or more fails if no target differs from its source, as it then shows nothing.
   *
   * @throws IllegalArgumentException if the source is not valid
   */
  public static void assertRefines(IrFunction source, IrFunction target) {
    assertRefines(source, target, Semantics.LLVM);
  }

  /**
   * As {@link #assertRefines(IrFunction, IrFunction)}, with the meaning that {@code semantics}
   * gives both functions. A failure shows them lowered.
   *
   * @throws IllegalArgumentException if the source is not valid, or has no such meaning
   */
  public static void assertRefines(IrFunction source, IrFunction target, Semantics semantics) {
    Validator.requireValid(source);
    IrFunction lowered = semantics.lower(source);
    Optional<String> fault = PassOutput.fault(source, target, semantics);
    if (fault.isPresent()) {
      throw new AssertionError(fault.get());
    }
    if (SameCode.in(source, target)) {
      ClaimLedger.noteUnchanged();
    } else {
      assertHolds(new Refinement(lowered, semantics.lower(target)));
    }
  }

  /** Asserts a claim, such as one that {@link Claims} makes of a rule or of an analysis's fact. */
  public static void assertHolds(Claim claim) {
    ClaimLedger.assertHolds(claim, "");
  }

  /**
   * Asserts what an analysis says of a function. A failure names the rule that gave the fact.
   *
   * @throws IllegalArgumentException if the function is not valid, or the fact makes no sense in it
   */
  public static void assertHolds(IrFunction function, Fact fact) {
    ClaimLedger.assertHolds(Claims.about(function, fact), "the rule " + fact.rule().keyword());
  }
}
