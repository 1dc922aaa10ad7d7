package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads LLVM's textual IR, as LLVM 13 to 22 print it and as people write it.
 *
 * <p>Valid IR that is not modelled still reads, and {@link IrFunction#unmodelled()} names it. A
 * fault inside a definition is kept in the {@link IrModule}. Any other fault could change the
 * meaning of every function, and is thrown as an {@link InputException}.
 */
public final class IrReader {
  private static final String UNNAMED = "<text>";

  private IrReader() {}

  /** Reads a module, whose errors will name the file {@code <text>}. */
  public static IrModule read(String text) {
    return read(text, UNNAMED);
  }

  /** Reads a module, whose errors will name {@code fileName}. */
  public static IrModule read(String text, String fileName) {
    return read(SourceText.of(text, fileName));
  }

  /** Reads the module in a file. */
  public static IrModule read(Path file) throws IOException {
    return read(SourceText.read(file));
  }

  /** Reads a module from a text that is already decoded, such as standard input. */
  public static IrModule read(SourceText source) {
    return new IrModule(new ModuleParser(source, false));
  }

  /**
   * Reads a module that {@link IrPrinter} wrote, in this release or an earlier one, with the
   * meaning that it had then. Attributes, calling conventions and metadata that LLVM's verifier
   * rejects are accepted.
   */
  public static IrModule readPrinted(SourceText source) {
    return new IrModule(new ModuleParser(source, true));
  }

  /**
   * Reads a text that defines exactly one function, beside any declarations.
   *
   * @throws InputException if it does not, or the function is not valid
   */
  public static IrFunction function(String text) {
    List<IrModule.Definition> definitions = read(text).definitions();
    if (definitions.size() != 1) {
      throw new InputException(
          UNNAMED, "expected one function, but the text defines " + definitions.size());
    }
    return definitions.get(0).function();
  }

  /**
   * Reads a type and a value, such as {@code i8 -1} or {@code <2 x i8> <i8 1, i8 poison>}.
   *
   * @throws InputException if the text is anything else
   */
  public static Constant constant(String text) {
    return argument(text, null);
  }

  /**
   * Reads a value of {@code type}, with or without the type before it.
   *
   * <p>Beside LLVM's own forms there are {@code 0xff}, vectors without element types such as {@code
   * <1, 2>}, and {@code undef(1|2)} for a lane that may be either at each use. A number must fit
   * its width, as a signed or an unsigned number. A float may be any decimal number, which is
   * rounded, {@code inf}, {@code nan}, {@code 0x1.8p3}, or its bits in hexadecimal.
   *
   * @throws InputException if the text is anything else
   */
  public static Constant constant(String text, Type type) {
    return argument(text, type);
  }

  private static Constant argument(String text, @Nullable Type expected) {
    Lexer lexer = new Lexer(SourceText.of(text, "<value>"), 0);
    TypeParser types = new TypeParser(lexer, Map.of());
    int start = lexer.start();
    Type type =
        expected == null || lexer.visit(start, () -> isTyped(lexer, types))
            ? types.value()
            : expected;
    if (expected != null && !type.equals(expected)) {
      throw lexer.errorSince(start, "this is " + type + ", but " + expected + " is needed");
    }
    if (type.equals(Type.VOID)) {
      lexer.expect("void");
    }
    Operand value =
        type.equals(Type.VOID) ? Constant.VOID : new ConstantParser(lexer, types, null).read(type);
    if (!(value instanceof Constant constant)) {
      throw lexer.errorSince(start, "only numbers, null, undef and poison are modelled in a value");
    }
    if (!lexer.is(Lexer.Kind.END)) {
      throw lexer.expected("the end of the value");
    }
    return constant;
  }

  /** A type and an aggregate start alike, but only a type has something after it. */
  private static boolean isTyped(Lexer lexer, TypeParser types) {
    if (!types.atType() || ConstantParser.atPointerArgument(lexer)) {
      return false;
    }
    if (lexer.opens()) {
      try {
        lexer.skipGroup();
      } catch (InputException e) {
        // No type holds such text as -inf, which is no token of LLVM's.
        return false;
      }
    } else {
      lexer.next();
    }
    return !lexer.is(Lexer.Kind.END);
  }
}
