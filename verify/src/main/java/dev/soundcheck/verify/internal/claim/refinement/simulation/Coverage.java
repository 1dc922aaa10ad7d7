package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.term.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that the source also makes the target's pure calls, and its uses of addresses. */
final class Coverage {
  /** How much of a pointer an instruction shows. Each shows all that those before it do. */
  enum Capture {
    IS_NULL,
    ADDRESS,
    PROVENANCE
  }

  private record Made(Path path, Predicate<Instruction> covers) {}

  private final Context context;
  private final List<Parameter> parameters;
  private final List<Boolean> captured;
  private final boolean makesPointers;
  private final Map<Object, List<Made>> made = new HashMap<>();

  Coverage(Context context, Side side) {
    IrFunction target = side.function();
    this.context = context;
    this.parameters = target.parameters();
    this.captured =
        parameters.stream().map(parameter -> side.uses().isCaptured(parameter.register())).toList();
    this.makesPointers =
        target.instructions().stream().anyMatch(each -> each.opcode() == Opcode.INTTOPTR);
  }

  /** A pure callee may still be undefined for some arguments, so the target may not add a call. */
  void called(Checks checks, Instruction call, List<Scalar> arguments, Object key) {
    boolean showsStack =
        context.locals.showsStack(arguments.stream().map(Scalar::provenance).toList());
    if (checks.side().isSource()) {
      note(
          key,
          new Made(
              checks.path(),
              other ->
                  Events.mayStandFor(
                          other, call, checks.side().function().declaration().attributes())
                      && !(showsStack && Events.gainsTail(other, call))));
    } else {
      require(checks.path(), key, call, "the source does not make the call");
    }
  }

  /** The target may not capture a parameter against its promise, unless the source does. */
  void captured(Checks checks, Instruction user, Term provenance, Capture capture) {
    if (capture == Capture.PROVENANCE && makesPointers) {
      // The roles are reversed: a pointer that the target makes from an integer needs the block
      // exposed.
      if (checks.side().isSource()) {
        require(
            checks.path(),
            provenance,
            user,
            "the target may not expose a block that the source does");
      } else {
        note(provenance, new Made(checks.path(), any -> true));
      }
    }
    if (!isLimited(provenance, attributes -> !attributes.allowsAll(false))) {
      return;
    }
    if (checks.side().isSource()) {
      Arrays.stream(Capture.values())
          .filter(less -> less.compareTo(capture) <= 0)
          .forEach(less -> note(List.of(provenance, less), new Made(checks.path(), any -> true)));
    } else {
      require(
          checks.path(),
          List.of(provenance, capture),
          user,
          "only the target looks at a parameter's address");
    }
  }

  /** To store a pointer captures it, even where memory is refined or is overwritten later. */
  void stored(Checks checks, Instruction store, Place place, Term provenance) {
    if (!isLimited(provenance, PointerAttributes::limitsUse)) {
      return;
    }
    if (checks.side().isSource()) {
      note(List.of(provenance, place), new Made(checks.path(), any -> true));
    } else {
      require(
          checks.path(),
          List.of(provenance, place),
          store,
          "only the target stores a pointer that is based on a parameter");
    }
  }

  /**
   * Returns whether a pointer may be based on a parameter of whose attributes {@code test} holds.
   */
  boolean isLimited(Term provenance, Predicate<PointerAttributes> test) {
    for (Term arm : IteArms.of(provenance)) {
      Provenance.Root root = context.provenance.rootOf(arm);
      boolean isForeign = context.provenance.isForeign(arm);
      for (int i = 0; i < parameters.size(); i++) {
        if ((arm.isConstant()
                ? root != null && root.position() == i
                : !isForeign || captured.get(i))
            && test.test(PointerAttributes.of(parameters.get(i)))) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Returns whether a pointer that the target shows to others is based on no other parameter than
   * the source's. Refinement alone allows that where the source shows poison, undef or null.
   */
  boolean keepsBase(Path path, Scalar source, Scalar target, LocalSolver.Effort effort) {
    return !isLimited(target.provenance(), PointerAttributes::limitsUse)
        || context.facts.entails(
            path,
            context.terms.eq(source.provenance(), target.provenance()),
            target.undefs(),
            effort);
  }

  private void note(Object key, Made one) {
    made.computeIfAbsent(key, unused -> new ArrayList<>()).add(one);
  }

  private void require(Path path, Object key, Instruction instruction, String failure) {
    context.require(
        () -> Checks.at(instruction, failure),
        effort -> {
          List<Term> cases =
              made.getOrDefault(key, List.of()).stream()
                  .filter(one -> one.covers().test(instruction))
                  .map(one -> one.path().given(path))
                  .toList();
          return context.facts.entails(path, context.terms.any(cases), Set.of(), effort);
        });
  }
}
