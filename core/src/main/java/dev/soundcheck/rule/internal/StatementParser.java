package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Opcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads one line of a source or a target. */
final class StatementParser {

  /** Bounds the recursion over a pointer's type. */
  private static final int MOST_STARS = 8;

  private final RuleCursor cursor;
  private final Map<String, Opcode> opcodes;
  private final ExpressionParser expressions;
  private final List<Expr> operands = new ArrayList<>();
  private final List<String> types = new ArrayList<>();

  StatementParser(RuleCursor cursor, Map<String, Opcode> opcodes) {
    this.cursor = cursor;
    this.opcodes = opcodes;
    this.expressions = new ExpressionParser(cursor);
  }

  RuleStatement statement() {
    int start = cursor.here();
    rejectUnmodelled();
    if (cursor.acceptWord("store")) {
      RuleError.Span keyword = cursor.since(start);
      return finish(keyword, "", onMemory(Opcode.STORE), "");
    }
    String word = cursor.word();
    if (!word.isEmpty()) {
      String near = Spelling.suggestion(word + ":", List.of("Name:", "Pre:"));
      if (near.isEmpty() && cursor.peek(word.length()) == ':') {
        throw RuleError.unsupported(cursor.next(), "the label " + word);
      }
      if (ExpressionParser.isSymbol(word)) {
        throw RuleError.at(
            cursor.next(),
            "a statement cannot define a constant; tie "
                + word
                + " to its value in Pre:, by == or fpIdentical");
      }
      throw cursor.unexpected("Name:, Pre:, => or a statement such as %r = add %x, 1").and(near);
    }
    String name = cursor.register();
    RuleError.Span register = cursor.since(start);
    cursor.expect("=");
    Operation operation = operation(name);
    String resultType = "";
    if (cursor.acceptWord("to")) {
      rejectUnmodelledType();
      if (cursor.word().isEmpty()) {
        throw cursor.unexpected("a type");
      }
      resultType = takeType();
    }
    return finish(register, name, operation, resultType);
  }

  private RuleStatement finish(
      RuleError.Span head, String name, Operation operation, String resultType) {
    if (!cursor.atEnd()) {
      throw cursor.unexpected("the end of the line");
    }
    cursor.moveTo(head.end());
    return cursor.read(
        head.start(), new RuleStatement(name, operation, operands, types, resultType));
  }

  private Operation operation(String register) {
    String word = cursor.word();
    boolean isCall =
        cursor.peek(word.length()) == '(' && ExpressionParser.function(word).isPresent();
    rejectUnmodelled();
    if (cursor.acceptWord("ZExtOrTrunc")) {
      operands(1);
      return new Operation.ZExtOrTrunc();
    }
    if (word.equals("store")) {
      throw RuleError.at(cursor.next(), "a store has no result; start the line with store");
    }
    if (Mnemonics.onMemory(word).isPresent()) {
      return onMemory(Mnemonics.onMemory(cursor.takeWord()).orElseThrow());
    }
    Opcode opcode = isCall ? null : opcodes.get(word);
    if (opcode == null) {
      return copy(word);
    }
    cursor.takeWord();
    Set<Flag> flags = flags(opcode);
    boolean compares = opcode == Opcode.ICMP || opcode == Opcode.FCMP;
    String predicate = compares ? predicate(register, Operation.Compare.keywords(opcode)) : "";
    operands(Mnemonics.arity(opcode));
    if (opcode == Opcode.EXTRACT_VALUE) {
      cursor.expect(",");
      return new Operation.Extract(bit() ? 1 : 0);
    }
    for (Flag flag : opcode.legalFlags()) {
      if (Mnemonics.isArgument(flag) && cursor.accept(",")) {
        cursor.acceptWord("i1");
        if (bit()) {
          flags.add(flag);
        }
      }
    }
    return compares
        ? new Operation.Compare(opcode, predicate, flags)
        : new Operation.Apply(opcode, flags);
  }

  /** Reads what follows the mnemonic, as Alive spells it or as LLVM does today. */
  private Operation onMemory(Opcode opcode) {
    if (cursor.word().matches("volatile|atomic")) {
      throw RuleError.unsupported(cursor.next(), cursor.word() + " access in a rule");
    }
    Set<Flag> flags = flags(opcode);
    boolean hasElement = opcode == Opcode.ALLOCA || opcode == Opcode.LOAD || opcode == Opcode.GEP;
    String element = hasElement ? element() : "";
    if (opcode != Opcode.ALLOCA) {
      if (!element.isEmpty()) {
        cursor.expect(",");
      }
      operands(opcode == Opcode.STORE ? 2 : 1);
    }
    boolean takesNumber = opcode == Opcode.GEP || (opcode == Opcode.ALLOCA && !seesAlignment());
    if (takesNumber && cursor.accept(",")) {
      operands(1);
    }
    if (opcode == Opcode.GEP && cursor.sees(",")) {
      throw RuleError.unsupported(cursor.next(), "a second index in a rule");
    }
    boolean aligns = opcode == Opcode.ALLOCA || opcode == Opcode.LOAD || opcode == Opcode.STORE;
    return new Operation.Memory(
        opcode, flags, element, aligns && seesAlignment() ? alignment() : 0);
  }

  /** Reads a type that stands on its own, with no operand after it, if one comes next. */
  private String element() {
    rejectUnmodelledType();
    int start = cursor.here();
    String type = isTypeName(cursor.word()) ? takeType() : "";
    if (cursor.atEnd() || cursor.sees(",")) {
      return type;
    }
    cursor.moveTo(start);
    return "";
  }

  private boolean seesAlignment() {
    int start = cursor.here();
    boolean seen = cursor.accept(",") && cursor.acceptWord("align");
    cursor.moveTo(start);
    return seen;
  }

  private long alignment() {
    cursor.expect(",");
    cursor.expect("align");
    String word = cursor.word();
    if (!word.matches("[0-9]{1,10}")
        || Long.bitCount(Long.parseLong(word)) > 1
        || Long.parseLong(word) > 1L << 32) {
      throw cursor.unexpected("an alignment that is a power of two, at most 2^32");
    }
    return Long.parseLong(cursor.takeWord());
  }

  private Operation copy(String word) {
    List<String> names = new ArrayList<>(opcodes.keySet());
    names.addAll(List.of("ZExtOrTrunc", "alloca", "load", "getelementptr"));
    RuleError.Span span = cursor.next();
    // A copy under a named type looks like an unknown instruction, which is far more likely.
    if (startsWithType() && !isWrittenType(word)) {
      rejectUnmodelledType();
      String near = Spelling.suggestion(word, names);
      if (!near.isEmpty() || Character.isLowerCase(word.charAt(0))) {
        throw RuleError.at(span, "unknown instruction " + word + near);
      }
    }
    operands(1);
    return new Operation.Copy();
  }

  private Set<Flag> flags(Opcode opcode) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    List<Flag> allowed = Mnemonics.legalFlags(opcode);
    for (List<Flag> named = flagsNamed(cursor.word());
        !named.isEmpty();
        named = flagsNamed(cursor.word())) {
      if (!allowed.containsAll(named)) {
        throw RuleError.at(cursor.next(), Mnemonics.of(opcode) + " cannot be " + cursor.word());
      }
      flags.addAll(named);
      cursor.takeWord();
    }
    // Taken for the name of a type, a misspelt flag would be dropped in silence.
    String word = cursor.word();
    List<String> legal = new ArrayList<>(allowed.stream().map(Flag::keyword).toList());
    if (allowed.contains(Flag.NSZ)) {
      legal.add(Mnemonics.FAST);
    }
    String near = Spelling.suggestion(word, legal);
    if (!near.isEmpty()
        && startsWithType()
        && !Operation.Compare.keywords(opcode == Opcode.FCMP ? opcode : Opcode.ICMP)
            .contains(word)) {
      throw RuleError.at(cursor.next(), "unknown flag " + word + near);
    }
    return flags;
  }

  private static List<Flag> flagsNamed(String word) {
    return Arrays.stream(Flag.values())
        .filter(
            flag ->
                word.equals(Mnemonics.FAST)
                    ? flag.isFastMath()
                    : !Mnemonics.isArgument(flag) && flag.keyword().equals(word))
        .toList();
  }

  private String predicate(String register, List<String> keywords) {
    String word = cursor.word();
    if (keywords.contains(word)) {
      return cursor.takeWord();
    }
    if (!startsWithType() || isWrittenType(word)) {
      return "%" + register;
    }
    rejectUnmodelledType();
    Optional<String> near = Spelling.nearest(word, keywords, 1);
    if (near.isPresent() && word.length() > 1) {
      throw RuleError.at(
          cursor.next(), "unknown predicate " + word + "; did you mean " + near.get() + "?");
    }
    return cursor.takeWord();
  }

  private void operands(int count) {
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        cursor.expect(",");
      }
      rejectUnmodelledType();
      types.add(startsWithType() ? takeType() : "");
      operands.add(expressions.operand());
    }
  }

  private boolean bit() {
    String word = cursor.word();
    if (!word.matches("0|1|true|false")) {
      throw cursor.unexpected("0 or 1");
    }
    return cursor.takeWord().matches("1|true");
  }

  /** Returns whether the next word is not itself the start of an operand, and one follows it. */
  private boolean startsWithType() {
    String word = cursor.word();
    if (isWrittenType(word)) {
      return true;
    }
    if (!isTypeName(word) || cursor.peek(word.length()) == '(') {
      return false;
    }
    int start = cursor.here();
    cursor.takeWord();
    boolean more = !cursor.atEnd() && !cursor.sees(",");
    cursor.moveTo(start);
    return more;
  }

  private static boolean isTypeName(String word) {
    return word.matches("[A-Za-z_]\\w*")
        && !word.matches("true|false|undef|poison|null|nan|inf")
        && !ExpressionParser.isSymbol(word)
        && ExpressionParser.function(word).isEmpty();
  }

  private String takeType() {
    RuleError.Span span = cursor.next();
    String type = cursor.takeWord();
    if (cursor.word().equals("addrspace")) {
      throw RuleError.unsupported(cursor.next(), "an address space");
    }
    if (isIntegerType(type)
        && (!type.matches("i[1-9][0-9]{0,5}")
            || Integer.parseInt(type.substring(1)) > RuleReader.WIDEST)) {
      throw RuleError.at(span, "a width must be from 1 to " + RuleReader.WIDEST);
    }
    int stars = 0;
    while (stars < MOST_STARS && cursor.accept("*")) {
      stars++;
    }
    return type + "*".repeat(stars);
  }

  private void rejectUnmodelled() {
    if (Mnemonics.isUnmodelled(cursor.word())) {
      throw RuleError.unsupported(cursor.next(), cursor.word());
    }
  }

  private void rejectUnmodelledType() {
    String word = cursor.word();
    if (word.equals("ppc_fp128")) {
      throw RuleError.unsupported(cursor.next(), "the type " + word);
    }
    if (cursor.sees("<") || cursor.sees("[") || cursor.sees("{")) {
      throw RuleError.unsupported(cursor.next(), "a vector or aggregate type");
    }
  }

  private static boolean isWrittenType(String word) {
    return isIntegerType(word) || word.equals("ptr") || Mnemonics.format(word).isPresent();
  }

  private static boolean isIntegerType(String word) {
    return word.matches("i[0-9]+");
  }
}
