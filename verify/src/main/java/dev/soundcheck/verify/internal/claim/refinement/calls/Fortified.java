package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Splits a function of {@code _FORTIFY_SOURCE} into its check and the plain function. */
final class Fortified {
  private static final Pattern NAME = Pattern.compile("__(\\w+)_chk");

  /** These fail if their length, which comes last, exceeds the object's size. */
  private static final Set<String> BY_LENGTH =
      Set.of(
          "memcpy", "mempcpy", "memccpy", "memmove", "memset", "strncpy", "stpncpy", "strlcpy",
          "strlcat");

  private final Instruction call;
  private final CLibrary library;
  private final Declaration plain;
  private final Replacement body;

  private Fortified(Instruction call, CLibrary library, Declaration plain) {
    this.call = call;
    this.library = library;
    this.plain = plain;
    this.body = new Replacement(call, library);
  }

  static Optional<IrFunction> replacement(Instruction call, CLibrary library) {
    Matcher name = NAME.matcher(CLibrary.name(call));
    return name.matches()
        ? library
            .header(name.group(1))
            .flatMap(plain -> new Fortified(call, library, plain).replacement())
        : Optional.empty();
  }

  /** A flag and the size come before a format. Otherwise the size comes last. */
  private Optional<IrFunction> replacement() {
    String name = plain.name();
    boolean formats = name.matches("v?sn?printf");
    int at = !formats ? plain.parameters().size() : name.endsWith("snprintf") ? 2 : 1;
    List<Type> added = formats ? List.of(CLibrary.INT, library.size()) : List.of(library.size());
    if (!CLibrary.fits(call, header(at, added))) {
      return Optional.empty();
    }
    int roomAt = at + added.size() - 1;
    Operand room = body.argument(roomAt);
    if (formats && !KnownValues.isZero(call.operand(at))) {
      return Optional.empty();
    } else if (BY_LENGTH.contains(name)) {
      body.call("libc.fortify", body.argument(at - 1), room);
    } else if (name.endsWith("snprintf")) {
      body.call("libc.fortify", body.argument(1), room);
    } else if (name.matches("st[rp]cpy")) {
      body.call("libc.fortify_string", body.argument(0), body.argument(1), room);
    } else if (name.equals("strlen")) {
      body.call("libc.fortify_string", Constant.of(Type.POINTER, 0), body.argument(0), room);
    } else if (!name.matches("strn?cat|v?sprintf")
        || !call.operand(roomAt).equals(Constant.of(library.size(), -1))) {
      return Optional.empty();
    }
    List<Operand> passed =
        IntStream.range(0, call.operands().size())
            .filter(i -> i < at || i > roomAt)
            .mapToObj(body::argument)
            .toList();
    return body.returning(body.call(plain, passed));
  }

  /** The check may end the program, so little of what the plain function promises still holds. */
  private Declaration header(int at, List<Type> added) {
    List<Parameter> parameters = new ArrayList<>(plain.parameters());
    parameters.addAll(at, added.stream().map(type -> Parameter.of("", type)).toList());
    return plain
        .withParameters(parameters)
        .withAttributes(
            new FunctionAttributes(Set.of(FunctionAttribute.NOUNWIND), List.of("nofree")));
  }
}
