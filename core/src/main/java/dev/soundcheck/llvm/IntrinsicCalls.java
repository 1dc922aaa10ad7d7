package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives a call of an intrinsic its opcode and operands. */
final class IntrinsicCalls {
  /** These give their first operand. An annotation's others only say where it was written. */
  private static final Pattern IDENTITY =
      Pattern.compile("llvm\\.(annotation|threadlocal\\.address)(\\.[pi]\\d.*)?");

  private static final String IS_CONSTANT = "llvm.is.constant.";
  private static final String EXPECT_WITH_PROBABILITY = "llvm.expect.with.probability";
  private static final MemoryEffects TRAP_EFFECTS =
      MemoryEffects.NONE.with(Location.INACCESSIBLEMEM, Access.WRITE);

  private final FunctionParser function;
  private final ModuleParser module;
  private final VerbatimParser verbatim;

  IntrinsicCalls(FunctionParser function, VerbatimParser verbatim) {
    this.function = function;
    this.module = function.module;
    this.verbatim = verbatim;
  }

  /** Returns the opcode for an intrinsic's name, old or new, with or without its type suffixes. */
  Opcode opcodeOf(String name) {
    if (IDENTITY.matcher(name).matches()) {
      return Opcode.BITCAST;
    }
    if (name.startsWith(IS_CONSTANT)) {
      return Opcode.FREEZE;
    }
    String stem = IntrinsicNames.stem(name);
    if (stem.equals("llvm.vector.reverse")) {
      return Opcode.SHUFFLE;
    }
    Opcode opcode = stem.equals(EXPECT_WITH_PROBABILITY) ? Opcode.EXPECT : module.opcodes.get(stem);
    // These are not overloaded, so with a suffix LLVM takes them for unknown functions.
    if ((opcode == Opcode.TRAP || opcode == Opcode.ASSUME) && !stem.equals(name)) {
      return Opcode.OPAQUE;
    }
    return opcode != null
        ? opcode
        : module.opcodes.getOrDefault(IntrinsicNames.upgraded(stem), Opcode.OPAQUE);
  }

  Instruction onMemory(MemoryIntrinsic intrinsic, Instruction written, int start) {
    Detail.Call call = written.call();
    List<Operand> operands = new ArrayList<>(written.operands());
    List<ValueAttributes> arguments = new ArrayList<>(call.arguments());
    MemoryUpgrades.upgrade(intrinsic, operands, arguments, function);
    Declaration callee = intrinsic.declaration(written.type(), operands).orElse(null);
    if (callee == null) {
      return verbatim.reread(start, intrinsic.stem() + " with these operands");
    }
    if (call.has(FunctionAttribute.NORETURN) || call.returnedArgument().isPresent()) {
      function.notModelled("noreturn or returned on " + intrinsic.stem());
    }
    if (!call.attributes().memory().contains(callee.attributes().memory())) {
      function.notModelled(call.attributes().memory() + " on " + intrinsic.stem());
    }

    return written
        .withOperands(operands)
        .withDetail(new Detail.Call(callee, call.result(), arguments, call.attributes()));
  }

  /** LLVM replaces the attributes of an intrinsic's declaration, so only the call's own count. */
  Instruction asIntrinsic(Instruction written, int start) {
    Opcode opcode = written.opcode();
    Detail.Call call = written.call();
    List<Operand> operands = new ArrayList<>(written.operands());
    Set<Flag> flags = new HashSet<>(written.flags());
    if (call.callee().name().startsWith(EXPECT_WITH_PROBABILITY) && operands.size() == 3) {
      operands.remove(2);
    } else if (!opcode.legalFlags().isEmpty()) {
      // Old LLVM had ctlz and cttz without the flag.
      Operand absent =
          operands.size() == 1 && opcode != Opcode.ABS ? Constant.of(Type.I1, 0) : Constant.VOID;
      Operand immediate = operands.size() == 2 ? operands.remove(1) : absent;
      if (immediate.equals(Constant.of(Type.I1, 1))) {
        flags.addAll(opcode.legalFlags());
      } else if (!immediate.equals(Constant.of(Type.I1, 0))) {
        throw function.lexer.errorSince(
            start, opcode.mnemonic() + " takes a value, and then i1 true or i1 false");
      }
    }
    for (Operand operand : operands) {
      if (!operand.type().isModelled()) {
        return verbatim.reread(start, opcode.mnemonic() + " with the type " + operand.type());
      }
    }
    if (!written.type().isModelled()) {
      return verbatim.reread(start, opcode.mnemonic() + " with the type " + written.type());
    }
    FunctionAttribute contrary =
        opcode == Opcode.TRAP ? FunctionAttribute.WILLRETURN : FunctionAttribute.NORETURN;
    if (call.attributes().has(contrary)) {
      function.notModelled(contrary.keyword() + " on " + opcode.mnemonic());
    }
    if (opcode == Opcode.TRAP && !call.attributes().memory().contains(TRAP_EFFECTS)) {
      function.notModelled(call.attributes().memory() + " on " + opcode.mnemonic());
    }
    if (call.returnedArgument().isPresent()) {
      function.notModelled("returned on " + opcode.mnemonic());
    }
    if (opcode == Opcode.SHUFFLE) {
      return reversal(written, start);
    }
    if (opcode == Opcode.BITCAST) {
      return identity(written, start);
    }
    if (opcode == Opcode.FREEZE) {
      return isConstant(written, start);
    }
    if (call.arguments().stream().skip(operands.size()).anyMatch(ValueAttributes::excludesValues)) {
      function.notModelled("range or nofpclass on an immediate of " + opcode.mnemonic());
    }
    List<ValueAttributes> arguments = call.arguments().subList(0, operands.size());
    Detail detail = Detail.NONE;
    if (!call.result().equals(ValueAttributes.NONE)
        || !arguments.stream().allMatch(ValueAttributes.NONE::equals)) {
      List<Parameter> parameters =
          DeclaredCalls.unnamed(operands.stream().map(Operand::type).toList());
      Declaration callee = Declaration.of(opcode.mnemonic(), written.type(), parameters);
      detail = new Detail.Call(callee, call.result(), arguments, FunctionAttributes.NONE);
    }
    return new Instruction(opcode, "", written.type(), operands, flags, detail, Metadata.NONE, 0);
  }

  /** Reads an intrinsic that gives its first operand as a bitcast, unless that loses a promise. */
  private Instruction identity(Instruction written, int start) {
    Detail.Call call = written.call();
    if (written.operands().isEmpty()
        || !isIdle(call.result(), written.operand(0))
        || !isIdle(call.arguments().get(0), written.operand(0))) {
      return verbatim.reread(start, "an attribute on " + Names.global(call.callee().name()));
    }
    return Instruction.of(Opcode.BITCAST, "", written.type(), written.operand(0));
  }

  /**
   * Reads {@code llvm.is.constant} as true of a literal, and else as a choice, since inlining can
   * make any value a constant.
   */
  private Instruction isConstant(Instruction written, int start) {
    Detail.Call call = written.call();
    if (!written.type().equals(Type.I1)
        || !call.result().equals(ValueAttributes.NONE)
        || !call.arguments().equals(List.of(ValueAttributes.NONE))) {
      return verbatim.reread(start, "llvm.is.constant with these operands or attributes");
    }
    return Instruction.of(
        Opcode.FREEZE,
        "",
        Type.I1,
        written.operand(0) instanceof Constant
            ? Constant.of(Type.I1, 1)
            : Constant.poison(Type.I1));
  }

  /** Returns whether attributes promise only what is known of a value anyway. */
  private boolean isIdle(ValueAttributes attributes, Operand value) {
    Global global =
        value instanceof Operand.Address address ? function.globals.get(address.global()) : null;
    if (global == null || global.mayBeNull()) {
      return attributes.equals(ValueAttributes.NONE);
    }
    return attributes.others().stream()
            .allMatch(word -> word.equals("nonnull") || word.startsWith("align "))
        && PointerAttributes.of(List.of(attributes)).alignment()
            <= module
                .outline
                .dataLayout()
                .map(layout -> layout.assumedAlignment(global))
                .orElse(1L);
  }

  /** Reads {@code llvm.vector.reverse} as the shuffle that it is on a fixed vector. */
  private Instruction reversal(Instruction written, int start) {
    Type type = written.type();
    Detail.Call call = written.call();
    if (!written.flags().isEmpty()
        || !call.result().equals(ValueAttributes.NONE)
        || !call.arguments().equals(List.of(ValueAttributes.NONE))) {
      return verbatim.reread(start, "llvm.vector.reverse with flags or attributes");
    }
    int lanes = type.laneWidths().size();
    return Instruction.of(Opcode.SHUFFLE, "", type, written.operand(0), Constant.poison(type))
        .withDetail(
            new Detail.Indices(IntStream.range(0, lanes).mapToObj(i -> lanes - 1 - i).toList()));
  }
}
