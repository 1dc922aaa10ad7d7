package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.value.ValueClaim;
import dev.soundcheck.verify.internal.claim.value.statement.Statement;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Buckets failures by likely bug: by symptom, and by the opcodes left after shrinking. */
final class Causes {
  private static final Set<Opcode> EVERYWHERE = EnumSet.of(Opcode.RET, Opcode.BR, Opcode.PHI);

  private Causes() {}

  static String of(Refutation refutation, Verifier verifier) {
    if (refutation instanceof Mismatch mismatch) {
      Optional<String> habit = FloatHabits.behind(mismatch.claim(), verifier);
      if (habit.isPresent()) {
        return habit.get();
      }
      if (MemoryHabits.explain(mismatch, verifier)) {
        return MemoryHabits.POISON_BYTES;
      }
      IrFunction source = mismatch.claim().source();
      String holes =
          Feature.UNDEF.occursIn(source)
              ? " with undef"
              : Feature.POISON.occursIn(source) ? " with poison" : "";
      return symptom(refutation) + " from " + operations(source) + holes;
    }
    ValueClaim claim = (ValueClaim) refutation.claim();
    return "false " + symptom(refutation) + " from " + operations(claim.function());
  }

  /** Returns the kind of failure, which shrinking must keep so as not to slide to another bug. */
  static String symptom(Refutation refutation) {
    if (refutation instanceof Mismatch mismatch) {
      return mismatch.kind().map(Enum::name).orElse("").toLowerCase(Locale.ROOT).replace('_', '-');
    }
    Statement statement = ((ValueClaim) refutation.claim()).statement();
    if (statement instanceof Statement.InRange) {
      return "range";
    }
    if (statement instanceof Statement.Flagged || statement instanceof Statement.NoWrap) {
      return "no-wrap flag";
    }
    return statement instanceof Statement.Equal ? "expression" : "trip count";
  }

  private static String operations(IrFunction function) {
    String text =
        function.instructions().stream()
            .filter(instruction -> !EVERYWHERE.contains(instruction.opcode()))
            .map(
                i ->
                    MemoryCall.of(i)
                        .map(call -> call.name().toLowerCase(Locale.ROOT))
                        .orElse(family(i.opcode())))
            .sorted()
            .distinct()
            .collect(Collectors.joining(", "));
    return text.isEmpty() ? "control flow" : text;
  }

  /** One piece of an optimiser handles each of these families. */
  private static String family(Opcode opcode) {
    return switch (opcode) {
      case SMIN, SMAX, UMIN, UMAX -> "min/max";
      case FSHL, FSHR -> "funnel shift";
      case CTLZ, CTTZ -> "zero count";
      case ZEXT, SEXT -> "extension";
      case UDIV, SDIV, UREM, SREM -> "division";
      case SHL, LSHR, ASHR -> "shift";
      case AND, OR, XOR -> "logic";
      case MINNUM, MAXNUM, MINIMUM, MAXIMUM, MINIMUMNUM, MAXIMUMNUM -> "float min/max";
      case FLOOR, CEIL, FTRUNC, ROUND, ROUNDEVEN, RINT, NEARBYINT -> "rounding";
      case SITOFP, UITOFP -> "int to float";
      case FPTOSI, FPTOUI -> "float to int";
      case FMA, FMULADD -> "fma";
      default -> opcode.mnemonic().replace("llvm.", "");
    };
  }
}
