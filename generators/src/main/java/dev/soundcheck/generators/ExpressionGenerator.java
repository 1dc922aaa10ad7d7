package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Generates expressions top-down, from the result to the leaves. A value is created only for a
 * user, so none is dead.
 */
final class ExpressionGenerator {
  final Dice dice;
  final Profile profile;
  final ValuePool pool;
  final FunctionBuilder builder = new FunctionBuilder();
  final OperandTyping operandTyping;
  private final Optional<MemoryGenerator> memory;
  private final List<Opcode> weightedOpcodes = new ArrayList<>();
  private Function<Type, Optional<Operand>> merges = type -> Optional.empty();
  private BiFunction<Type, Integer, Optional<Operand>> idioms = (type, budget) -> Optional.empty();

  ExpressionGenerator(Random random, Profile profile) {
    this.dice = new Dice(random);
    this.profile = profile;
    this.pool = new ValuePool(dice, profile);
    this.operandTyping = new OperandTyping(dice, profile, pool);
    this.memory =
        profile.dataLayouts().isEmpty() ? Optional.empty() : Optional.of(new MemoryGenerator(this));
    for (Opcode opcode : profile.opcodes()) {
      weightedOpcodes.addAll(Collections.nCopies(weight(opcode), opcode));
    }
  }

  private int weight(Opcode opcode) {
    if (opcode.shape().isFloatingPoint()) {
      return profile.hasFloats() ? floatWeight(opcode) : 0;
    }
    return switch (opcode.shape()) {
      case COMPARE -> 40;
      case SELECT -> profile.hasFloats() ? 30 : 12;
      case EXTEND, TRUNCATE, FREEZE, EXTRACT_VALUE, WITH_OVERFLOW -> 5;
      case SHUFFLE, INSERT_ELEMENT, EXTRACT_ELEMENT -> pool.favoursVectors() ? 8 : 1;
      case BINARY -> opcode.isIntrinsic() ? 2 : opcode.isDivision() ? 3 : 7;
      case UNARY, TERNARY, THREE_WAY, BITCAST, CALL, INSERT_VALUE -> 2;
      case REDUCE -> 1;
      default -> 0;
    };
  }

  private static int floatWeight(Opcode opcode) {
    return switch (opcode) {
      case FCMP -> 100;
      case FNEG, FABS, FADD, FSUB, FMUL, IS_FPCLASS -> 16;
      case FDIV, COPYSIGN, FPEXT, FPTRUNC, FPTOSI, FPTOUI -> 10;
      case SITOFP, UITOFP, FPTOSI_SAT, FPTOUI_SAT -> 6;
      default -> 2;
    };
  }

  /** Lets {@code source} offer a whole idiom wherever an operation is wanted. */
  void composeWith(BiFunction<Type, Integer, Optional<Operand>> source) {
    idioms = source;
  }

  /** Lets leaves be phis, which {@code source} may offer. */
  void mergeWith(Function<Type, Optional<Operand>> source) {
    merges = source;
  }

  int size() {
    return dice.between(profile.minSize(), profile.maxSize());
  }

  /** Returns the type of some operation in the profile, so that each can be a function's last. */
  Type resultType() {
    if (memory.isPresent() && dice.percent(70)) {
      return memory.get().accessType();
    }
    for (int attempt = 0; attempt < 40 && !weightedOpcodes.isEmpty(); attempt++) {
      Opcode opcode = dice.pick(weightedOpcodes);
      Type type = operandTyping.resultType(opcode);
      if (operandTyping.plan(opcode, type).isPresent()) {
        return type;
      }
    }
    return pool.type();
  }

  /** Returns a value of {@code type} that takes about {@code budget} new operations. */
  Operand value(Type type, int budget) {
    if (memory.isPresent() && (type.equals(Type.POINTER) || dice.percent(budget > 1 ? 40 : 0))) {
      return variable(type);
    }
    Optional<Operand> idiom = budget > 0 ? idioms.apply(type, budget) : Optional.empty();
    if (idiom.isPresent()) {
      return idiom.get();
    }
    for (int attempt = 0; budget > 0 && attempt < 60 && !weightedOpcodes.isEmpty(); attempt++) {
      Optional<OperandTyping.Template> template =
          operandTyping.plan(dice.pick(weightedOpcodes), type);
      if (template.isPresent()) {
        return build(template.get(), budget - 1);
      }
    }
    return variable(type);
  }

  private Operand build(OperandTyping.Template template, int budget) {
    Instruction instruction = template.instruction();
    List<Type> types = template.operands();
    int[] budgets = new int[types.size()];
    for (int i = 0; i < budget; i++) {
      budgets[dice.percent(35) ? 0 : dice.between(0, budgets.length - 1)]++;
    }
    List<Operand> operands = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      boolean mask = instruction.opcode() == Opcode.IS_FPCLASS && i == 1;
      operands.add(
          mask
              ? pool.classMask()
              : budgets[i] == 0 && dice.percent(constantChance(instruction.opcode(), i))
                  ? constant(instruction.opcode(), i, types)
                  : value(types.get(i), budgets[i]));
    }
    return builder.add(instruction.withOperands(operands).withFlags(flags(instruction)));
  }

  private static int constantChance(Opcode opcode, int position) {
    return switch (opcode.shape()) {
      case BINARY, COMPARE, THREE_WAY, WITH_OVERFLOW, FLOAT_BINARY, FLOAT_COMPARE, FLOAT_SCALE ->
          position == 0 ? 12 : 55;
      case SELECT -> position == 0 ? 2 : 35;
      case EXTRACT_ELEMENT -> position == 0 ? 5 : 75;
      case INSERT_ELEMENT, TERNARY -> position == 2 ? 70 : 25;
      case SHUFFLE, INSERT_VALUE, FLOAT_TERNARY -> 30;
      default -> 4;
    };
  }

  private Constant constant(Opcode opcode, int position, List<Type> types) {
    Type type = types.get(position);
    if (position == 0 || position < types.size() - 1) {
      return pool.constant(type);
    }
    int lanes = types.get(0).laneWidths().size();
    return switch (opcode) {
      case SHL, LSHR, ASHR, USHL_SAT, SSHL_SAT, FSHL, FSHR -> pool.amount(type);
      case UDIV, SDIV, UREM, SREM -> pool.divisor(type);
      case EXTRACT_ELEMENT, INSERT_ELEMENT ->
          Constant.of(type, dice.percent(5) ? lanes : dice.between(0, lanes - 1));
      default -> pool.constant(type);
    };
  }

  Set<Flag> flags(Instruction bare) {
    return bare.acceptsFastMath() ? pool.floats.flags() : flags(bare.opcode());
  }

  Set<Flag> flags(Opcode opcode) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (Flag flag : profile.flags(opcode)) {
      if (dice.percent(28)) {
        flags.add(flag);
      }
    }
    return flags;
  }

  /** Returns a register, old or new, or a constant if the parameters have run out. */
  Operand variable(Type type) {
    Optional<Operand> merged = merges.apply(type).or(() -> memory.flatMap(m -> m.leaf(type)));
    if (merged.isPresent()) {
      return merged.get();
    }
    List<Register> scope = builder.scope();
    List<Register> fitting = scope.stream().filter(r -> r.type().equals(type)).toList();
    boolean room = builder.parameterCount() < profile.maxParameters();
    if (!fitting.isEmpty() && (!room || dice.percent(60))) {
      return dice.pick(fitting);
    }
    if (room) {
      return builder.parameter(type, pool.parameterAttributes(type));
    }
    for (Register other : dice.shuffled(scope)) {
      if (Type.isIntOrIntVector(type)
          && Type.isIntOrIntVector(other.type())
          && Type.like(other.type(), type.width()).equals(type)) {
        Opcode widen = dice.percent(50) ? Opcode.ZEXT : Opcode.SEXT;
        Opcode cast = other.type().width() > type.width() ? Opcode.TRUNC : widen;
        if (profile.has(cast)) {
          return builder.add(cast, type, other);
        }
      }
    }
    return pool.constant(type);
  }

  /** Returns an i1, which is most often a comparison. */
  Operand condition(int budget) {
    if (profile.hasFloats() && dice.percent(70)) {
      return value(Type.I1, Math.max(1, budget));
    }
    if (profile.has(Opcode.ICMP) && dice.percent(75)) {
      Type type = pool.scalar();
      Operand left = value(type, budget - 1);
      Operand right =
          dice.percent(60) ? Constant.of(type, pool.number(type.width())) : variable(type);
      return builder.compare(dice.pick(List.of(Comparison.values())), left, right);
    }
    return value(Type.I1, budget);
  }

  /** Returns the function. With floats, a few have {@code nofpclass} or a denormal mode. */
  IrFunction finish(Type type) {
    IrFunction function = builder.finish(type);
    if (memory.isPresent()) {
      return memory.get().finish(function);
    }
    if (!profile.hasFloats() || !profile.attributes()) {
      return function;
    }
    boolean limited = Type.scalarOf(type) instanceof Type.Floating && dice.percent(12);
    return function.withDeclaration(
        new Declaration(
            function.name(),
            type,
            limited ? pool.floats.nofpclass() : ValueAttributes.NONE,
            function.parameters(),
            false,
            dice.percent(4) ? pool.floats.denormalMode() : FunctionAttributes.NONE));
  }

  /** Now and then adds an assumption or a call with side effects; with memory, statements too. */
  void maybeEffect(int chance) {
    memory.ifPresent(MemoryGenerator::statements);
    if (profile.has(Opcode.ASSUME) && dice.percent(chance)) {
      builder.add(Opcode.ASSUME, Type.VOID, condition(1));
    }
    if (profile.has(Opcode.CALL) && dice.percent(chance)) {
      call(variable(pool.type()));
    }
  }

  /** Passes {@code argument} to a function with side effects, which may be sure to return. */
  void call(Operand argument) {
    Callee callee = dice.percent(60) ? Callee.USE : Callee.NOTE;
    builder.add(callee.call(Type.VOID, argument.type()).withOperands(List.of(argument)));
  }
}
