package dev.soundcheck.llvm;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.llvm.Lexer.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an instruction from its keyword up to its attachments. Types are checked afterwards, so the
 * result's type is a best guess where the operands are wrong.
 *
 * <p>Arithmetic, comparisons, casts and vector and struct operations have their own opcode only on
 * modelled types. On other types they are kept as text.
 */
final class InstructionParser {
  private final FunctionParser function;
  private final Lexer lexer;
  private final CallParser calls;
  private final VerbatimParser verbatim;

  InstructionParser(FunctionParser function) {
    this.function = function;
    this.lexer = function.lexer;
    this.verbatim = new VerbatimParser(function);
    this.calls = new CallParser(function, verbatim);
  }

  /** Returns the instruction without its name, or null if it has no effect and is dropped. */
  @Nullable Instruction read() {
    int start = lexer.start();
    String word = lexer.word();
    if (!Keywords.isInstruction(word)) {
      throw lexer.expected("an instruction");
    }
    if (word.equals("call") || word.endsWith("tail")) {
      return calls.read();
    }
    Opcode opcode = function.module.opcodes.get(word);
    if (opcode == null) {
      return verbatim.read(word);
    }
    lexer.next();
    if (lexer.is("atomic")) {
      function.restart(start);
      return verbatim.read("an atomic " + word);
    }
    if (opcode == Opcode.ALLOCA) {
      return alloca(start);
    }
    Set<Flag> flags = flags(lexer, opcode);
    List<Operand> operands = new ArrayList<>();
    Instruction instruction = body(opcode, operands);
    Type unmodelled = unmodelledType(instruction);
    if (unmodelled != null) {
      function.restart(start);
      return verbatim.read(word + " with the type " + unmodelled);
    }
    return flags.isEmpty() ? instruction : instruction.withFlags(flags);
  }

  private Instruction alloca(int start) {
    String obstacle =
        lexer.is("inalloca") || lexer.is("swifterror") ? "an alloca that is " + lexer.word() : null;
    if (obstacle == null) {
      Type type = function.type();
      boolean counted =
          lexer.is(',') && lexer.ahead(function.module.types::atType) && lexer.accept(',');
      Operand count =
          counted
              ? function.operand(function.type())
              : function.implied(Constant.of(new Type.Int(32), 1));
      long alignment = atAddressSpace() ? 0 : alignment();
      if (atAddressSpace()
          && lexer.accept(',')
          && !function.module.types.pointerInSpace().equals(Type.POINTER)) {
        obstacle = "an alloca in another address space";
      } else if (!Aggregates.isSized(type)) {
        obstacle = "alloca with the type " + type;
      } else {
        return Instruction.of(Opcode.ALLOCA, "", Type.POINTER, count)
            .withDetail(new Detail.Allocation(type, alignment));
      }
    }
    function.restart(start);
    return verbatim.read(obstacle);
  }

  private boolean atAddressSpace() {
    return lexer.is(',') && lexer.ahead(() -> lexer.is("addrspace"));
  }

  private static @Nullable Type unmodelledType(Instruction instruction) {
    List<Operand> operands = instruction.operands();
    Type result = instruction.type();
    if (instruction.detail() instanceof Detail.Indexed indexed
        && !Aggregates.isSized(indexed.type())) {
      return indexed.type();
    }
    return switch (instruction.opcode().shape()) {
      case GEP ->
          operands.stream()
              .map(Operand::type)
              .filter(type -> !type.isModelled())
              .findFirst()
              .orElse(null);
      case SELECT, FREEZE, PHI, LOAD, STORE, BRANCH, RETURN, UNREACHABLE -> null;
      case BITCAST ->
          Stream.of(operands.get(0).type(), result)
              .filter(
                  type -> !type.isModelled() || Type.scalarOf(type).equals(Type.Floating.X86_FP80))
              .findFirst()
              .orElse(null);
      default ->
          !operands.get(0).type().isModelled()
              ? operands.get(0).type()
              : result.isModelled() ? null : result;
    };
  }

  static Set<Flag> flags(Lexer lexer, Opcode opcode) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    while (true) {
      String word = lexer.word();
      Flag flag = Keywords.flag(word);
      if (Keywords.isFastMath(word)) {
        flags.addAll(Keywords.fastMath(word));
      } else if (flag == null) {
        if (flags.contains(Flag.INBOUNDS)) {
          flags.remove(Flag.NUSW);
        }
        return flags;
      } else if (opcode.legalFlags().contains(flag)) {
        flags.add(flag);
      } else {
        throw lexer.error(opcode.mnemonic() + " cannot be " + word);
      }
      lexer.next();
    }
  }

  private Instruction body(Opcode opcode, List<Operand> operands) {
    Detail detail = Detail.NONE;
    Type type = Type.VOID;
    switch (opcode.shape()) {
      case FLOAT_UNARY -> type = typed(operands, 1).get(0).type();
      case FLOAT_COMPARE -> {
        detail = floatComparison();
        type = Type.like(pair(operands), 1);
      }
      case BINARY, FLOAT_BINARY -> type = pair(operands);
      case COMPARE -> {
        detail = comparison(lexer);
        type = Type.like(pair(operands), 1);
      }
      case EXTEND,
          TRUNCATE,
          BITCAST,
          FLOAT_CAST,
          FLOAT_TO_INT,
          INT_TO_FLOAT,
          PTR_TO_INT,
          INT_TO_PTR -> {
        typed(operands, 1);
        lexer.expect("to");
        type = function.type();
      }
      case SELECT -> type = typed(operands, 3).get(1).type();
      case FREEZE -> type = typed(operands, 1).get(0).type();
      case EXTRACT_ELEMENT -> {
        type = typed(operands, 2).get(0).type();
        type = Type.scalarOf(type);
      }
      case INSERT_ELEMENT -> type = typed(operands, 3).get(0).type();
      case SHUFFLE -> {
        type = typed(operands, 2).get(0).type();
        lexer.expect(',');
        Type maskType = function.type();
        if (Type.isVector(type) && type.isModelled() && maskType.isModelled()) {
          List<Integer> mask = mask(maskType);
          detail = new Detail.Indices(mask);
          type = Type.vector(mask.size(), Type.scalarOf(type));
        } else {
          detail = new Detail.Indices(List.of());
          type = maskType;
        }
      }
      case EXTRACT_VALUE, INSERT_VALUE -> {
        type = typed(operands, opcode == Opcode.INSERT_VALUE ? 2 : 1).get(0).type();
        List<Integer> path = path();
        detail = new Detail.Indices(path);
        type = opcode == Opcode.INSERT_VALUE ? type : field(type, path);
      }
      case PHI -> {
        type = function.type();
        detail = incoming(type, operands);
      }
      case LOAD, STORE -> {
        boolean isVolatile = lexer.accept("volatile");
        if (opcode == Opcode.LOAD) {
          type = function.type();
          lexer.expect(',');
        }
        typed(operands, opcode == Opcode.LOAD ? 1 : 2);
        detail = new Detail.Access(isVolatile, alignment());
      }
      case GEP -> {
        detail = new Detail.Indexed(function.type());
        type = Type.POINTER;
        do {
          lexer.expect(',');
          Type index = typed(operands, 1).get(operands.size() - 1).type();
          type = Type.isVector(index) ? Type.like(index, Type.POINTER) : type;
        } while (lexer.is(',') && !function.module.metadata.atAttachment());
      }
      case BRANCH -> detail = branch(operands);
      case SWITCH -> detail = cases(operands);
      case RETURN -> {
        Type returned = function.module.types.any();
        if (!returned.equals(Type.VOID)) {
          operands.add(function.operand(returned));
        }
      }
      default -> {}
    }
    return new Instruction(opcode, "", type, operands, Set.of(), detail, Metadata.NONE, 0);
  }

  private Type pair(List<Operand> operands) {
    Type type = typed(operands, 1).get(0).type();
    lexer.expect(',');
    operands.add(function.operand(type));
    return type;
  }

  private List<Operand> typed(List<Operand> operands, int count) {
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        lexer.expect(',');
      }
      operands.add(function.operand(function.type()));
    }
    return operands;
  }

  static Comparison comparison(Lexer lexer) {
    for (Comparison comparison : Comparison.values()) {
      if (lexer.accept(comparison.keyword())) {
        return comparison;
      }
    }
    throw lexer.expected("a predicate, such as eq, ult or slt");
  }

  private FloatComparison floatComparison() {
    for (FloatComparison comparison : FloatComparison.values()) {
      if (lexer.accept(comparison.keyword())) {
        return comparison;
      }
    }
    throw lexer.expected("a predicate, such as oeq, olt or uno");
  }

  /** Since LLVM 17, an undef element of a mask means poison. */
  private List<Integer> mask(Type type) {
    int start = lexer.start();
    if (lexer.is(Kind.LOCAL)
        || !(type instanceof Type.Vector)
        || type.width() != 32
        || !(function.module.constants.read(type) instanceof Constant mask)) {
      throw lexer.source().error(start, 1, "a shuffle's mask is a constant vector of i32");
    }
    BigInteger most = BigInteger.valueOf(Integer.MAX_VALUE);
    return mask.lanes().stream()
        .map(lane -> lane instanceof Lane.Bits bits ? bits.unsigned().min(most).intValue() : -1)
        .toList();
  }

  private List<Integer> path() {
    List<Integer> path = new ArrayList<>();
    do {
      lexer.expect(',');
      path.add((int) lexer.number("the index of a field", Integer.MAX_VALUE));
    } while (lexer.is(',') && !function.module.metadata.atAttachment());
    return path;
  }

  private static Type field(Type aggregate, List<Integer> path) {
    Type type = aggregate;
    for (int index : path) {
      if (index < Aggregates.members(type).size()) {
        type = Aggregates.members(type).get(index);
      }
    }
    return type;
  }

  private Detail incoming(Type type, List<Operand> operands) {
    List<String> labels = new ArrayList<>();
    boolean more = lexer.is('[');
    while (more) {
      lexer.expect('[');
      operands.add(function.operand(type));
      lexer.expect(',');
      labels.add(function.label());
      lexer.expect(']');
      more = !function.module.metadata.atAttachment() && lexer.accept(',');
    }
    return new Detail.Labels(labels);
  }

  private long alignment() {
    if (function.module.metadata.atAttachment() || !lexer.accept(',')) {
      return 0;
    }
    lexer.expect("align");
    return powerOfTwo(lexer);
  }

  /** Reads the number of an alignment. */
  static long powerOfTwo(Lexer lexer) {
    int start = lexer.start();
    long alignment = lexer.number("an alignment", 1L << 32);
    if (Long.bitCount(alignment) != 1) {
      throw lexer.errorSince(start, "an alignment is a power of two");
    }
    return alignment;
  }

  private Detail branch(List<Operand> operands) {
    if (lexer.accept("label")) {
      return new Detail.Labels(List.of(function.label()));
    }
    typed(operands, 1);
    return new Detail.Labels(List.of(nextLabel(), nextLabel()));
  }

  private Detail cases(List<Operand> operands) {
    typed(operands, 1);
    List<String> labels = new ArrayList<>(List.of(nextLabel()));
    lexer.expect('[');
    while (!lexer.accept(']')) {
      typed(operands, 1);
      labels.add(nextLabel());
    }
    return new Detail.Labels(labels);
  }

  private String nextLabel() {
    lexer.expect(',');
    lexer.expect("label");
    return function.label();
  }
}
