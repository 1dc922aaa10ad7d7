package dev.soundcheck.generators;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A pattern of operations, written as {@code (select (slt X 0) (sub 0 X) X)}. A pattern that is
 * written twice is one value.
 *
 * <ul>
 *   <li>{@code X}, {@code Y} and {@code Z} are any values, and {@code B} is any condition.
 *   <li>{@code C}, {@code D} and {@code E} are any constants, {@code S} and {@code T} are shift
 *       amounts, {@code P} is a power of two and {@code M} one less.
 *   <li>{@code W} is the width, {@code TOP} one less, and {@code MIN} and {@code MAX} are the
 *       signed limits.
 *   <li>A head is an opcode, a predicate, a class of them from {@link #CLASSES}, or several of
 *       those joined by {@code |}. Equal heads stand for one choice, unless one ends in {@code '}.
 * </ul>
 */
record Idiom(String head, List<Idiom> operands) {
  private static final String SHIFTS = "shl|lshr|ashr";
  private static final String DIVISIONS = "udiv|sdiv|urem|srem";
  private static final String LIMITS = "smin|smax|umin|umax";
  private static final String SATURATING = "uadd_sat|sadd_sat|usub_sat|ssub_sat";

  static final Map<String, String> CLASSES =
      Map.of(
          "op",
          String.join(
              "|",
              "add|sub|add|sub|mul|mul|and|or|xor|and|or|xor",
              SHIFTS,
              SHIFTS,
              DIVISIONS,
              LIMITS,
              "usub_sat"),
          "shift",
          SHIFTS,
          "div",
          DIVISIONS,
          "limit",
          LIMITS,
          "sat",
          SATURATING,
          "logic",
          "and|or|xor",
          "unary",
          "abs|ctpop|ctlz|cttz|bitreverse|bswap",
          "ext",
          "zext|sext",
          "cmp",
          "eq|ne|eq|ne|ult|ugt|ule|uge|slt|sgt|sle|sge",
          "checked",
          "uadd_overflow|sadd_overflow|usub_overflow|ssub_overflow|umul_overflow|smul_overflow");

  /** Idioms of any integer or vector type. */
  static final List<Idiom> VALUES =
      table(
          """
          (xor X -1)
          (sub 0 X)
          (op X (xor Y -1))
          (op (xor X -1) (xor Y -1))
          (op (sub 0 X) Y|C)
          (xor (op X Y|C) -1)
          (sub 0 (op X Y|C))
          (op (op' X C) D)
          (op C (op' X D))
          (op (op' X Y) X|Y)
          (op (op' X Y) (op' X Z))
          (op (op' X Y) (op'' X Y))
          (op (op' X C) (op'' X D))
          (logic (logic' X Y) (logic'' (xor X -1) Y|Z))
          (shift (shift' X S) S|T)
          (shift (shift' X Y) Y)
          (shift (op X|C Y|D) S)
          (op (shift X S) C)
          (op (shift X Z|S) (shift Y|X Z|T))
          (div (mul|shl X C|S) D|P)
          (div (mul|shl X Y) (mul|shl' X Z))
          (div X (shl 1|P Y))
          (sub X (mul (div X Y|C) Y|C))
          (op X (ashr|lshr Y|X TOP))
          (and X (add (shl 1 Y) -1))
          (and X (lshr|shl -1 Y))
          (and|or|xor X (add X -1))
          (and|or X (sub 0 X))
          (or (shl X Y) (lshr X|Z (sub W Y)))
          (or (shl X (and Y TOP)) (lshr X (and (sub 0 Y) TOP)))
          (fshl|fshr X|0 X|Y|0 S|Z)
          (shl 1 (sub W|TOP (unary X)))
          (unary (op X Y|C))
          (op (unary X) C|S)
          (limit (limit' X C) D)
          (limit (op X C) D|Y)
          (sat (sat|add X C) D|Y)
          (op (ext X) (ext Y))
          (op (ext X) C|S)
          (op X|C (ext (bit B)))
          (ext (op (trunc X) C|S|Y))
          (trunc (op (ext X) (ext' Y)))
          (trunc (op (ext X) C|S))
          (trunc (op X C|S|Y))
          (select B C|0|1|-1 D|0|1|-1)
          (select B (sub 0 X) X)
          (select B (xor X -1) X|C)
          (select B (op X Y|C) X)
          (select B X (op X Y|C))
          (select B (op X Y) (op X|Z Z|Y))
          (select B (select B X Y) Z)
          (select B (unary X) (unary Y))
          (op X|C (select B Y|D E))
          (op (select B C D) X|E)
          (op (select B X Y) (select B Z|C Y|D))
          (op Y|0 (select B (sub 0 X) X))
          (op Y|C (select B X (op' X Z|D)))
          (div X|C (select B Y|P 0|1|-1|P))
          (select (cmp X Y) X Y)
          (select (cmp X C) X C|D)
          (select (cmp X C) (op X C|D) E|X)
          (select (cmp X Y) (op X Y) 0|-1|X)
          (select (cmp X Y) (sub X Y) (sub Y X))
          (select (slt|sgt X 0|-1) (sub 0 X) X)
          (select (slt|sgt X 0|-1) (op X|Y C) (op' X|Y C|D))
          (select (eq|ne X 0|C) Y|D|0 (op X|Y Y|X))
          (select (eq|ne X 0|C) (op X|Y Y|X) Y|D|0)
          (select (eq|ne X Y) (op X Z) (op' Y Z))
          (select (eq|ne X 0) W|C (unary X))
          (select (eq|ne Y 0) X|C (div X Y))
          (select (eq|ne (and X P) 0) Y (op Y P|C))
          (select (eq|ne (and X P|M) 0) C|X D)
          (select (cmp X C) (select (cmp' X D) Y|E Z|C) X)
          (select (cmp X C) X (select (cmp' X 0|D) Y|E Z|C))
          (select (cmp (add X C) D) X (select (cmp' X 0|E) Y|MIN Z|MAX))
          (select (ult|ugt (add X Y) X) -1 (add X Y))
          (select (cmp X|Y Y|X) -1|0 (add|sub Y (xor X -1)))
          (select (overflows (checked X Y|C)) -1|0|MIN|MAX (wrapped (checked X Y|C)))
          (select (overflows (checked X Y)) (select (slt|sgt X|Y 0|-1) MIN|MAX MAX|MIN) (wrapped (checked X Y)))
          (wrapped (checked X|C Y|D|-1|2))
          (shuffle (op X C) X|Y)
          (shuffle (op X C) (op|op' X|Y D))
          (shuffle (shuffle X Y|C) X|Z|D)
          (shuffle (select B X Y) X|C)
          (op (shuffle X Y|C) D)
          (op (shuffle X C) (shuffle Y C))
          (select B (shuffle X Y|C) X|Y)
          (select (eq|ne X C) (shuffle X Y|C) Z|D)
          """);

  /** Idioms whose result is a condition. */
  static final List<Idiom> CONDITIONS =
      table(
          """
          (cmp (op X C|S) D|0)
          (cmp (op C X) D|0)
          (cmp (op X Y) X|Y|0|C)
          (cmp (op X Z|C) (op Y Z|D))
          (cmp (op X C) (op' X|Y D))
          (cmp (op (op' X C|S) D|S) E|0)
          (cmp (xor X -1) Y|C)
          (cmp (unary X) C|S|1|2)
          (cmp (sat X Y|C) D|X)
          (cmp (ext X) C)
          (cmp (ext X) (ext' Y))
          (cmp (op (ext X) (ext Y|X)) C|M|P)
          (cmp (trunc (op X C|S)) D|0)
          (cmp (select B X|C D) E|X)
          (cmp (op X (ext (bit B))) C|X)
          (eq|ne (and X C|P|M) D|0|X)
          (eq|ne (and (shift X|C Y|S) Z|D) 0)
          (eq|ne (udiv|sdiv (mul X Y) X) Y)
          (overflows (checked X|C Y|D|-1|2))
          (overflows (checked (op X C) D))
          (both (overflows (checked X Y|C)) (cmp (wrapped (checked X Y|C)) 0|D))
          (both (eq|ne X 0) (overflows (checked X Y)))
          (both (cmp X C) (cmp' X D))
          (both (cmp X Y) (cmp' X|Y Y|Z|C|0))
          (both (cmp X 0|-1) (cmp Y 0|-1))
          (both (cmp X C|0) (cmp' (op X Y|D) E|0|Y))
          (both (eq|ne X 0) (cmp (unary X) 1|2|C))
          (both (eq|ne (and X Y|C) 0|C) (eq|ne (and X Z|D) 0|D))
          (both B (both' (cmp X C) (cmp' X|Y D)))
          (both (both' B (cmp X Y)) (not B))
          (both (not B) (not (cmp X Y|C)))
          """);

  static List<Idiom> table(String lines) {
    return lines
        .lines()
        .map(line -> List.of(line.replace("(", "( ").replace(")", " )").split(" ", -1)))
        .map(tokens -> parse(new ArrayDeque<>(tokens)))
        .toList();
  }

  private static Idiom parse(Deque<String> tokens) {
    String first = tokens.remove();
    if (!first.equals("(")) {
      return new Idiom(first, List.of());
    }
    String head = tokens.remove();
    List<Idiom> operands = new ArrayList<>();
    while (!tokens.element().equals(")")) {
      operands.add(parse(tokens));
    }
    tokens.remove();
    return new Idiom(head, List.copyOf(operands));
  }

  /** Returns the opcodes, predicates or leaves that the head may stand for. */
  List<String> alternatives() {
    return Stream.of(head.replace("'", "").split("\\|", -1))
        .flatMap(word -> Stream.of(members(word).split("\\|", -1)))
        .toList();
  }

  private static String members(String word) {
    return CLASSES.getOrDefault(word, FloatIdioms.CLASSES.getOrDefault(word, word));
  }
}
