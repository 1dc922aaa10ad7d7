package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives one form to the calls of {@code <stdio.h>} that LLVM turns into one another. Formatting
 * into memory becomes a copy. Output whose result is not used becomes events that show the text.
 */
final class FormattedOutput {
  /** The longest text that is written byte by byte. */
  private static final int MOST_EVENTS = 64;

  private final Instruction call;
  private final CLibrary library;
  private final KnownValues values;
  private final boolean exact;
  private final Replacement body;

  /**
   * Prepares to replace a call that {@link CLibrary#fits} the header of its name.
   *
   * @param exact whether the events must differ only if the output does. Otherwise a text is one
   *     event, which is cheaper.
   */
  FormattedOutput(Instruction call, CLibrary library, KnownValues values, boolean exact) {
    this.call = call;
    this.library = library;
    this.values = values;
    this.exact = exact;
    this.body = new Replacement(call, library);
  }

  Optional<IrFunction> replacement(boolean isUsed) {
    String name = CLibrary.name(call);
    if (name.equals("sprintf")) {
      return intoMemory(1, Optional.empty());
    } else if (name.equals("snprintf")) {
      // POSIX makes a size above INT_MAX an error.
      return KnownValues.unsigned(call.operand(1))
          .filter(size -> size.bitLength() < Integer.SIZE)
          .flatMap(size -> intoMemory(2, Optional.of(call.operand(1))));
    } else if (writesNothing(name)) {
      IntStream.range(0, call.call().callee().parameters().size()).forEach(body::requireDefined);
      return body.returning(Constant.of(call.type(), 0));
    } else if (isUsed) {
      return Optional.empty();
    }
    return switch (name) {
      case "putchar" -> character(body.argument(0), List.of());
      case "fputc", "putc" -> character(body.argument(0), List.of(body.argument(1)));
      case "puts" -> body.string(values, 0).flatMap(line -> text(line + "\n", List.of()));
      case "fputs" -> body.string(values, 0).flatMap(text -> text(text, List.of(body.argument(1))));
      case "fwrite" -> block(List.of(body.argument(3)));
      case "printf" -> formatted(0, List.of());
      case "fprintf" -> formatted(1, List.of(body.argument(0)));
      default -> Optional.empty();
    };
  }

  private boolean writesNothing(String name) {
    return name.equals("fwrite")
        ? KnownValues.isZero(call.operand(1)) || KnownValues.isZero(call.operand(2))
        : name.equals("printf") && body.string(values, 0).equals(Optional.of(""));
  }

  private Optional<IrFunction> intoMemory(int formatAt, Optional<Operand> size) {
    String format = body.string(values, formatAt).orElse("%");
    Operand to = body.argument(0);
    if (format.equals("%c") && isInteger(formatAt + 1)) {
      Operand room = size.orElse(Constant.of(library.size(), -1));
      Operand character = body.character(body.argument(formatAt + 1));
      return body.returning(body.call("libc.format_character", to, room, character));
    }
    boolean passesString = format.equals("%s") && isPointer(formatAt + 1);
    if (!passesString && format.contains("%")) {
      return Optional.empty();
    }
    Operand text = body.argument(passesString ? formatAt + 1 : formatAt);
    return body.returning(
        size.isPresent()
            ? body.call("libc.format_string", to, size.get(), text)
            : body.call("libc.format_whole_string", to, text));
  }

  private Optional<IrFunction> formatted(int formatAt, List<Operand> stream) {
    String format = body.string(values, formatAt).orElse("%");
    int next = formatAt + 1;
    if (!format.replace("%%", "").contains("%")) {
      return text(format.replace("%%", "%"), stream);
    } else if (format.equals("%c") && isInteger(next)) {
      return character(body.argument(next), stream);
    } else if (!List.of("%s", "%s\n").contains(format) || !isPointer(next)) {
      return Optional.empty();
    }
    String ending = format.substring(2);
    Optional<String> known = body.string(values, next);
    if (known.isPresent()) {
      return text(known.get() + ending, stream);
    } else if (stream.isEmpty() && !ending.isEmpty()) {
      body.call("puts", body.argument(next));
    } else if (!stream.isEmpty() && ending.isEmpty()) {
      body.call("fputs", body.argument(next), stream.get(0));
    } else {
      return Optional.empty();
    }
    return done();
  }

  private Optional<IrFunction> block(List<Operand> stream) {
    Optional<BigInteger> count =
        KnownValues.unsigned(call.operand(1))
            .flatMap(size -> KnownValues.unsigned(call.operand(2)).map(size::multiply));
    if (count.equals(Optional.of(BigInteger.ONE))) {
      Instruction load =
          Instruction.of(Opcode.LOAD, "", CLibrary.CHAR, body.argument(0))
              .withDetail(new Detail.Access(false, 1));
      return character(body.add(load), stream);
    }
    body.requireDefined(0);
    return count
        .flatMap(bytes -> values.bytes(call.operand(0), bytes))
        .flatMap(text -> text(text, stream));
  }

  private Optional<IrFunction> character(Operand integer, List<Operand> stream) {
    write(event(stream), body.character(integer), stream);
    return done();
  }

  private Optional<IrFunction> text(String text, List<Operand> stream) {
    Declaration event = event(stream);
    if (text.isEmpty()) {
      stream.forEach(file -> body.add(Inliner.noundef(file)));
    }
    if (!exact && text.length() > 1) {
      String digits = HexFormat.of().formatHex(text.getBytes(StandardCharsets.ISO_8859_1));
      write(event.withName(event.name() + "." + digits), Constant.of(CLibrary.CHAR, 0), stream);
    } else if (text.length() <= MOST_EVENTS) {
      text.chars().forEach(each -> write(event, Constant.of(CLibrary.CHAR, each), stream));
    } else {
      return Optional.empty();
    }
    return done();
  }

  private Declaration event(List<Operand> stream) {
    return library.header(stream.isEmpty() ? "libc.print" : "libc.write").orElseThrow();
  }

  private void write(Declaration event, Operand character, List<Operand> stream) {
    body.call(event, Stream.concat(Stream.of(character), stream.stream()).toList());
  }

  /** The result is not used, so any will do that breaks no promise of {@code noundef}. */
  private Optional<IrFunction> done() {
    return call.resultAttributes().stream().anyMatch(ValueAttributes::excludesValues)
        ? Optional.empty()
        : body.returning(Constant.of(call.type(), 0));
  }

  private boolean isInteger(int index) {
    return index < call.operands().size() && call.operand(index).type() instanceof Type.Int;
  }

  private boolean isPointer(int index) {
    return index < call.operands().size() && call.operand(index).type().equals(Type.POINTER);
  }
}
