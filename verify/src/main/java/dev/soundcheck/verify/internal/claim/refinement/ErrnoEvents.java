package dev.soundcheck.verify.internal.claim.refinement;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.MathCalls;
import dev.soundcheck.softfloat.internal.FloatClass;
import dev.soundcheck.softfloat.internal.MathFunction;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.TimeLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Makes the errors of math calls observable. Each call that may set {@code errno} is followed on an
 * error by a call of an unknown function with the error's code. Refinement then asks for the same
 * errors in the same order, and lets every other callee see them.
 */
public final class ErrnoEvents {
  /** LLVM allows no null character in a name. */
  private static final String FRESH = "errno\0";

  private static final Set<Flag> FAST = Set.of(Flag.NNAN, Flag.NINF, Flag.AFN);

  private static final Type CODE = new Type.Int(2);
  private static final Constant NO_ERROR = Constant.of(CODE, 0);
  private static final Constant EDOM = Constant.of(CODE, 1);
  private static final Constant ERANGE = Constant.of(CODE, 2);

  private static final int NAN = FloatClass.SNAN.mask() | FloatClass.QNAN.mask();
  private static final int INFINITE = FloatClass.NINF.mask() | FloatClass.PINF.mask();
  private static final int ZERO = FloatClass.NZERO.mask() | FloatClass.PZERO.mask();
  private static final int SUBNORMAL = FloatClass.NSUB.mask() | FloatClass.PSUB.mask();

  private static final Declaration SET_ERRNO =
      Declaration.of(FRESH, Type.VOID, List.of(Parameter.of("", CODE)))
          .withAttributes(
              FunctionAttributes.of(FunctionAttribute.NOUNWIND, FunctionAttribute.WILLRETURN)
                  .withMemory(
                      MemoryEffects.NONE.with(
                          MemoryEffects.Location.INACCESSIBLEMEM, MemoryEffects.Access.READWRITE)));

  private final List<Block> blocks = new ArrayList<>();
  private final List<Instruction> pending = new ArrayList<>();
  private String label = "";
  private int names;

  private ErrnoEvents() {}

  /**
   * Returns why a pair whose values are proved to agree may yet differ in {@code errno}, or nothing
   * if it does not.
   */
  public static Optional<String> difference(
      IrFunction source, IrFunction target, boolean poison, boolean undef, Solver solver) {
    if (!occurIn(source) && !occurIn(target)) {
      return Optional.empty();
    }
    // A call under -ffast-math reports no error. In the source it may, which refines to the same.
    boolean fastMath =
        source.instructions().stream()
            .anyMatch(call -> MathCalls.maySetErrno(call) && call.flags().containsAll(FAST));
    IrFunction ours = new ErrnoEvents().rewrite(withoutResult(source), call -> true);
    IrFunction theirs =
        new ErrnoEvents()
            .rewrite(withoutResult(target), call -> !fastMath || !call.flags().containsAll(FAST));
    PairSearch.End end = new PairSearch(ours, theirs, poison, undef, solver).run();
    if (end instanceof PairSearch.Proved) {
      return Optional.empty();
    }
    return Optional.of(
        end instanceof PairSearch.Undecided undecided
                && undecided.reason().startsWith(TimeLimit.RAN_OUT)
            ? undecided.reason()
            : "the values agree, but the target may set errno differently");
  }

  /** The results are proved already, perhaps by a rewrite flag that this proof knows nothing of. */
  private static IrFunction withoutResult(IrFunction function) {
    Declaration old = function.declaration();
    if (old.parameters().stream().anyMatch(parameter -> parameter.attributes().returned())) {
      return function;
    }
    Instruction leave = Instruction.of(Opcode.RET, "", Type.VOID);
    return replaced(function, function.blocks(), i -> i.opcode() == Opcode.RET ? leave : i)
        .withDeclaration(
            Declaration.of(old.name(), Type.VOID, old.parameters())
                .withAttributes(old.attributes()));
  }

  private static IrFunction replaced(
      IrFunction function, List<Block> blocks, UnaryOperator<Instruction> change) {
    return function.withBlocks(
        blocks.stream()
            .map(
                block ->
                    new Block(block.label(), block.instructions().stream().map(change).toList()))
            .toList());
  }

  private static boolean occurIn(IrFunction function) {
    return function.instructions().stream().anyMatch(MathCalls::maySetErrno);
  }

  private IrFunction rewrite(IrFunction function, Predicate<Instruction> reports) {
    Map<String, String> lastPart = new HashMap<>();
    for (Block block : function.blocks()) {
      label = block.label();
      for (Instruction instruction : block.instructions()) {
        if (MathCalls.maySetErrno(instruction) && reports.test(instruction)) {
          report(instruction.hasResult() ? instruction : instruction.withName(fresh()));
        } else {
          pending.add(instruction);
        }
      }
      lastPart.put(block.label(), label);
      startBlock("");
    }
    UnaryOperator<String> from = old -> lastPart.getOrDefault(old, old);
    return replaced(
        function,
        blocks,
        i ->
            i.opcode() == Opcode.PHI
                ? i.withDetail(new Detail.Labels(i.labels().stream().map(from).toList()))
                : i);
  }

  private void report(Instruction instruction) {
    pending.add(instruction);
    // A call that gives poison may report any error, or none.
    Operand code = emit(Opcode.FREEZE, CODE, Detail.NONE, code(instruction));
    Operand fails = emit(Opcode.ICMP, Type.I1, Comparison.NE, code, NO_ERROR);
    String error = fresh();
    String rest = fresh();
    pending.add(
        Instruction.of(Opcode.BR, "", Type.VOID, fails)
            .withDetail(new Detail.Labels(List.of(error, rest))));
    startBlock(error);
    pending.add(
        Instruction.of(Opcode.CALL, "", Type.VOID, code).withDetail(Detail.Call.to(SET_ERRNO)));
    pending.add(
        Instruction.of(Opcode.BR, "", Type.VOID).withDetail(new Detail.Labels(List.of(rest))));
    startBlock(rest);
  }

  /** Returns the error as C's 7.12.1 defines it, by the classes of the arguments and the result. */
  private Operand code(Instruction call) {
    Operand x = call.operand(0);
    if (call.type() instanceof Type.Int integer) {
      Operand size = emit(Opcode.FABS, x.type(), Detail.NONE, x);
      Operand limit = Floats.constant(x.type(), Math.scalb(1.0, integer.width() - 1) - 0.5);
      return select(
          MathCalls.function(call).isPresent()
              ? isClass(x, NAN | INFINITE | ZERO)
              : emit(Opcode.FCMP, Type.I1, FloatComparison.UGE, size, limit),
          EDOM,
          NO_ERROR);
    }
    Operand result = call.result();
    Operand underflow = call.flags().containsAll(FAST) ? Constant.poison(CODE) : ERANGE;
    Operand code = select(isClass(result, underflows(call)), underflow, NO_ERROR);
    code = unlessArgument(call, ZERO, code);
    code = unlessArgument(call, INFINITE, select(isClass(result, INFINITE), ERANGE, code));
    return unlessArgument(call, NAN, select(isClass(result, NAN), EDOM, code));
  }

  /** Returns the classes of result by which a function of nonzero arguments reports underflow. */
  private static int underflows(Instruction call) {
    MathFunction function = MathCalls.function(call).orElse(null);
    if (function == null) {
      Opcode opcode = MathCalls.lowered(call).opcode();
      return opcode == Opcode.LDEXP || opcode == Opcode.FMA ? ZERO : 0;
    }
    return switch (function) {
      case EXP, EXP2, EXP10, POW, ATAN2 -> ZERO;
      case NEXTAFTER -> ZERO | SUBNORMAL;
      default -> 0;
    };
  }

  private Operand unlessArgument(Instruction call, int classes, Operand otherwise) {
    // The direction of nextafter excuses no error, unless it is NaN.
    boolean firstOnly =
        classes != NAN && MathCalls.function(call).orElse(null) == MathFunction.NEXTAFTER;
    Operand code = otherwise;
    for (Operand argument : firstOnly ? call.operands().subList(0, 1) : call.operands()) {
      if (Floats.occurIn(argument.type())) {
        code = select(isClass(argument, classes), NO_ERROR, code);
      }
    }
    return code;
  }

  private Operand isClass(Operand x, int mask) {
    return emit(Opcode.IS_FPCLASS, Type.I1, Detail.NONE, x, Constant.of(new Type.Int(32), mask));
  }

  private Operand select(Operand condition, Operand then, Operand otherwise) {
    return emit(Opcode.SELECT, CODE, Detail.NONE, condition, then, otherwise);
  }

  private Operand emit(Opcode opcode, Type type, Detail detail, Operand... operands) {
    Instruction instruction = Instruction.of(opcode, fresh(), type, operands).withDetail(detail);
    pending.add(instruction);
    return instruction.result();
  }

  private void startBlock(String next) {
    blocks.add(new Block(label, pending));
    pending.clear();
    label = next;
  }

  private String fresh() {
    return FRESH + names++;
  }
}
