package dev.soundcheck.llvm;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.Lexer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the operand bundles of an {@code llvm.assume}. */
final class BundleParser {
  /**
   * The operands of each bundle that is modelled: p is a pointer, i an integer, x anything else.
   */
  private static final Map<String, String> OPERANDS =
      Map.of(
          "nonnull",
          "p",
          "align",
          "pii?",
          "dereferenceable",
          "pi",
          "dereferenceable_or_null",
          "pi",
          "noundef",
          ".",
          "separate_storage",
          "pp",
          "cold",
          "",
          "ignore",
          ".*");

  private BundleParser() {}

  /** Adds the bundles that start here to {@code assume}, unless one is not modelled. */
  static Optional<Instruction> read(FunctionParser function, Instruction assume) {
    Lexer lexer = function.lexer;
    List<Operand> operands = new ArrayList<>(assume.operands());
    List<String> tags = new ArrayList<>();
    List<Integer> sizes = new ArrayList<>();
    lexer.expect('[');
    do {
      String tag = lexer.name(Kind.STRING, "the tag of a bundle, such as \"nonnull\"");
      StringBuilder letters = new StringBuilder();
      lexer.expect('(');
      while (!lexer.accept(')')) {
        if (!letters.isEmpty()) {
          lexer.expect(',');
        }
        if (lexer.is("metadata") || lexer.is("label")) {
          return Optional.empty();
        }
        Type type = function.type();
        operands.add(function.operand(type));
        letters.append(type.equals(Type.POINTER) ? 'p' : type instanceof Type.Int ? 'i' : 'x');
      }
      String expected = OPERANDS.get(tag);
      if (expected == null || !letters.toString().matches(expected)) {
        return Optional.empty();
      }
      tags.add(tag);
      sizes.add(letters.length());
    } while (lexer.accept(','));
    lexer.expect(']');
    return Optional.of(assume.withOperands(operands).withDetail(new Detail.Bundles(tags, sizes)));
  }
}
