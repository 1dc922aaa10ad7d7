package dev.soundcheck.llvm;

import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.Lexer.Kind;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The names of one function's values and blocks.
 *
 * <p>To LLVM, {@code %"3"} is a name and {@code %3} a number. Both are read as {@code 3}, unless a
 * function has both: then it is read again, and the quoted one is kept apart.
 */
final class LocalNames {
  private final Lexer lexer;
  private final boolean apart;
  private final Set<String> quotedNumbers = new HashSet<>();
  private final Map<String, Register> registers = new HashMap<>();
  private final Set<String> numbers = new HashSet<>();
  private long next;

  LocalNames(Lexer lexer, boolean apart) {
    this.lexer = lexer;
    this.apart = apart;
  }

  /** Returns whether a quoted number was taken for the unquoted one. */
  boolean clash() {
    return !Collections.disjoint(numbers, quotedNumbers);
  }

  /** Returns the name of the current local or label. */
  String current() {
    String name = lexer.name();
    if (name.isEmpty()) {
      throw lexer.error("a name cannot be empty");
    }
    if (!Lexer.isNumber(name)) {
      return name;
    }
    if (lexer.isQuoted()) {
      quotedNumbers.add(name);
      return of(lexer, apart);
    }
    if (name.length() > 9) {
      throw lexer.error("this number is too large for a value");
    }
    name = name.startsWith("0") ? String.valueOf(Integer.parseInt(name)) : name;
    numbers.add(name);
    return name;
  }

  /** Consumes the name that is being defined if it is {@code written}, or takes the next number. */
  String define(boolean written) {
    // To LLVM an empty name is no name.
    if (written && lexer.name().isEmpty()) {
      lexer.next();
      return define(false);
    }
    if (!written) {
      String name = String.valueOf(next++);
      numbers.add(name);
      return name;
    }
    String name = current();
    if (!lexer.isQuoted() && Lexer.isNumber(name)) {
      if (Long.parseLong(name) < next) {
        throw lexer.error(
            "numbers must rise, so this must be %" + next + " or more, or have a name");
      }
      next = Long.parseLong(name) + 1;
    }
    lexer.next();
    return name;
  }

  /** Consumes a reference to a block. */
  String label() {
    if (!lexer.is(Kind.LOCAL)) {
      throw lexer.expected("a block, such as %exit");
    }
    String name = current();
    lexer.next();
    return name;
  }

  /** Returns the register, as one object for all its uses. */
  Register register(String name, Type type) {
    Register register = registers.get(name);
    if (register == null || !register.type().equals(type)) {
      register = new Register(name, type);
      registers.put(name, register);
    }
    return register;
  }

  /**
   * Returns the name of the local at {@code lexer}, with a quoted number kept {@code apart} or not.
   */
  static String of(Lexer lexer, boolean apart) {
    String name = lexer.name();
    return apart && lexer.isQuoted() && Lexer.isNumber(name) ? "\"" + name + "\"" : name;
  }
}
