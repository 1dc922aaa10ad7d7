package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.Lexer.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads an instruction that is not modelled. It finds where the instruction ends, which registers
 * and blocks it mentions, and the type of its result, and checks no more of its grammar.
 */
final class VerbatimParser {
  /** The type of a register that its instruction does not state plainly. */
  private static final Type UNSTATED = new Type.Opaque("an unmodelled type");

  private static final Set<String> FLOAT_BINARY = Keywords.words("fadd fsub fmul fdiv frem fcmp");
  private static final Set<String> NO_RESULT =
      Keywords.words("store fence resume indirectbr switch catchret cleanupret");
  private static final Set<String> TYPE_FIRST =
      Keywords.words(
          "call invoke callbr load landingpad insertvalue insertelement fneg fadd fsub fmul fdiv frem");

  private final FunctionParser function;
  private final Lexer lexer;
  private final TypeParser types;

  VerbatimParser(FunctionParser function) {
    this.function = function;
    this.lexer = function.lexer;
    this.types = function.module.types;
  }

  /** Goes back to the keyword of an instruction that was read in part, and reads it as text. */
  Instruction reread(int keyword, String construct) {
    function.restart(keyword);
    return read(construct);
  }

  /** Reads the instruction whose keyword is the current token. */
  Instruction read(String construct) {
    int start = lexer.start();
    int from = start;
    Set<Integer> holes = new HashSet<>();
    if (lexer.word().endsWith("tail")) {
      lexer.next();
    }
    String keyword = lexer.word();
    lexer.next();
    List<String> pieces = new ArrayList<>();
    List<Operand> operands = new ArrayList<>();
    List<String> successors = new ArrayList<>();
    List<Type> outerTypes = new ArrayList<>();
    Type stated = null;
    int depth = 0;
    while (depth > 0 || !atEnd()) {
      if (lexer.is(Kind.END) || lexer.is(Kind.BAD) || Outline.startsEntity(lexer)) {
        throw lexer.expected("the rest of this " + keyword);
      }
      if (lexer.accept("label")) {
        holes.add(lexer.start());
        successors.add(function.label());
      } else if (lexer.accept("metadata")) {
        skipArgument();
      } else if (lexer.is(Kind.LOCAL) && !atNamedType(stated, keyword, outerTypes)) {
        holes.add(lexer.start());
        pieces.add(lexer.source().text().substring(from, lexer.start()));
        // A callee follows the type of its result, and a pad or a second operand follows none.
        operands.add(function.operand(stated == null || lexer.peek() == '(' ? UNSTATED : stated));
        from = lexer.previousEnd();
        stated = null;
      } else if (atType(stated, keyword, outerTypes)) {
        stated = types.any();
        if (depth == 0) {
          outerTypes.add(stated);
        }
        if (lexer.is('(')) {
          lexer.skipGroup();
        }
      } else if (atWordWithGroup()) {
        // An attribute's argument or a constant expression, where no register can be.
        lexer.next();
        lexer.skipGroup();
      } else if (lexer.is('<') || lexer.is('{') || (lexer.is('[') && stated != null && depth > 0)) {
        lexer.skipGroup();
      } else {
        depth += lexer.opens() ? 1 : lexer.closes() ? -1 : 0;
        boolean attribute = lexer.is(Kind.WORD) || lexer.is(Kind.STRING) || lexer.is('=');
        stated = attribute || lexer.is(Kind.INTEGER) ? afterWord(stated) : null;
        lexer.next();
      }
    }
    pieces.add(lexer.since(from));
    VerbatimMeaning.carry(function, keyword, start, holes);
    Detail detail =
        new Detail.Verbatim(construct, pieces, Keywords.isTerminator(keyword), successors);
    return new Instruction(
        Opcode.OPAQUE,
        "",
        resultType(keyword, outerTypes),
        operands,
        Set.of(),
        detail,
        Metadata.NONE,
        0);
  }

  /** The bracket after a literal callee, as in {@code null(i8 %x)}, holds the call's arguments. */
  private boolean atWordWithGroup() {
    return lexer.is(Kind.WORD)
        && lexer.peek() == '('
        && !lexer.is("to")
        && !Keywords.isLiteral(lexer.word());
  }

  /** A type still waits for its value after an attribute, but not after a constant or a keyword. */
  private @Nullable Type afterWord(@Nullable Type stated) {
    String word = lexer.word();
    return word.equals("to") || word.equals("catch") || word.equals("filter") ? null : stated;
  }

  private boolean atEnd() {
    if (lexer.is(Kind.LOCAL)) {
      return lexer.peek() == '=';
    }
    String word = lexer.word();
    return lexer.closes()
        || lexer.is(Kind.LABEL)
        || lexer.is(Kind.RECORD)
        || function.module.metadata.atAttachment()
        || word.equals("uselistorder")
        || (Keywords.isInstruction(word) && (lexer.startsLine() || !Keywords.isOperator(word)));
  }

  /** A type and a register may have one name. A register follows a type, or is a second operand. */
  private boolean atNamedType(@Nullable Type stated, String keyword, List<Type> earlier) {
    boolean binary = FLOAT_BINARY.contains(keyword) || isBinary(keyword);
    return stated == null && !(binary && !earlier.isEmpty()) && types.atType();
  }

  private boolean isBinary(String keyword) {
    Shape shape = function.module.opcodes.getOrDefault(keyword, Opcode.OPAQUE).shape();
    return shape == Shape.BINARY || shape == Shape.COMPARE;
  }

  /** Tells a type from a constant, a list of labels or a bundle that has the same bracket. */
  private boolean atType(@Nullable Type stated, String keyword, List<Type> earlier) {
    if (lexer.is('[') || (lexer.is('<') && lexer.peek() != '{')) {
      return lexer.ahead(() -> lexer.is(Kind.INTEGER) || lexer.is("vscale"));
    }
    return lexer.is(Kind.WORD) ? types.atType() : atNamedType(stated, keyword, earlier);
  }

  /** A register inside metadata is no use: it need not even be defined by then. */
  private void skipArgument() {
    while (!lexer.is(',') && !lexer.closes() && !lexer.is(Kind.END) && !lexer.startsLine()) {
      if (lexer.opens()) {
        lexer.skipGroup();
      } else {
        lexer.next();
      }
    }
  }

  private Type resultType(String keyword, List<Type> outer) {
    boolean none = NO_RESULT.contains(keyword);
    if (none || outer.isEmpty()) {
      return none ? Type.VOID : UNSTATED;
    }
    Type first = outer.get(0);
    if (Keywords.isCast(keyword) || keyword.equals("va_arg")) {
      return outer.get(outer.size() - 1);
    }
    if (TYPE_FIRST.contains(keyword)) {
      return first;
    }
    return keyword.endsWith("cmp") && !first.toString().startsWith("<") ? Type.I1 : UNSTATED;
  }

  /**
   * Gives a result whose type is unstated the type of its uses, and such a use its definition's.
   */
  static List<Block> withInferredTypes(List<Block> blocks, Declaration declaration) {
    List<Instruction> all = blocks.stream().flatMap(b -> b.instructions().stream()).toList();
    if (all.stream().noneMatch(instruction -> instruction.opcode() == Opcode.OPAQUE)) {
      return blocks;
    }
    Map<String, Type> known = new HashMap<>();
    declaration.parameters().forEach(parameter -> known.put(parameter.name(), parameter.type()));
    for (Instruction instruction : all) {
      if (!instruction.type().equals(UNSTATED)) {
        known.put(instruction.name(), instruction.type());
      }
    }
    for (Instruction instruction : all) {
      for (Operand operand : instruction.operands()) {
        if (operand instanceof Register register && !register.type().equals(UNSTATED)) {
          known.putIfAbsent(register.name(), register.type());
        }
      }
    }
    return blocks.stream()
        .map(
            b -> new Block(b.label(), b.instructions().stream().map(i -> typed(i, known)).toList()))
        .toList();
  }

  private static Instruction typed(Instruction instruction, Map<String, Type> known) {
    if (instruction.opcode() != Opcode.OPAQUE) {
      return instruction;
    }
    List<Operand> operands = new ArrayList<>(instruction.operands());
    operands.replaceAll(
        operand ->
            operand instanceof Register register && register.type().equals(UNSTATED)
                ? new Register(register.name(), known.getOrDefault(register.name(), UNSTATED))
                : operand);
    Type type = instruction.type();
    return instruction
        .withOperands(operands)
        .withType(type.equals(UNSTATED) ? known.getOrDefault(instruction.name(), type) : type);
  }
}
