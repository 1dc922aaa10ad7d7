package dev.soundcheck.rule.internal;

import dev.soundcheck.ir.Type;
import org.jspecify.annotations.Nullable;

/** A type variable, as a node of a union-find forest. */
final class TypeNode {
  enum Sort {
    /** Nothing has decided yet. Such a type ends up an integer. */
    OPEN,
    INTEGER,
    FLOAT,
    POINTER
  }

  TypeNode parent = this;
  String label = "";
  Sort sort = Sort.OPEN;
  Type.@Nullable Floating format;

  /** What a pointer points to, once something has asked, as in the typed pointers of Alive. */
  @Nullable TypeNode pointee;

  int fixed;
  int least = 1;
  int step = 1;
  boolean inCode;
  int index = -1;

  TypeNode find() {
    TypeNode root = this;
    while (root.parent != root) {
      root.parent = root.parent.parent;
      root = root.parent;
    }
    return root;
  }

  static void require(Sort sort, TypeNode type, Object place) {
    TypeNode expected = new TypeNode();
    expected.sort = sort;
    TypeNode found = type.find();
    requireAgreement(expected, found, place);
    found.sort = sort == Sort.OPEN ? found.sort : sort;
  }

  private static void requireAgreement(TypeNode a, TypeNode b, Object place) {
    if ((a.sort != Sort.OPEN && b.sort != Sort.OPEN && a.sort != b.sort)
        || (a.fixed != 0 && b.fixed != 0 && a.fixed != b.fixed)
        || (a.format != null && b.format != null && !a.format.equals(b.format))) {
      String what = place instanceof RuleStatement statement ? "%" + statement.name() : "" + place;
      throw RuleError.at(
          place,
          what
              + " is "
              + describe(b)
              + ", but must be "
              + describe(a)
              + " here: the rule has no typing");
    }
  }

  static String describe(TypeNode type) {
    if (type.sort == Sort.POINTER) {
      return "a pointer";
    }
    if (type.sort == Sort.FLOAT) {
      return type.format == null ? "a float" : type.format.toString();
    }
    return type.fixed == 0 ? "an integer" : "i" + type.fixed;
  }

  static void unify(TypeNode expected, TypeNode found, Object place) {
    TypeNode a = expected.find();
    TypeNode b = found.find();
    if (a == b) {
      return;
    }
    requireAgreement(a, b, place);
    b.parent = a;
    a.sort = a.sort == Sort.OPEN ? b.sort : a.sort;
    a.format = a.format == null ? b.format : a.format;
    a.fixed = Math.max(a.fixed, b.fixed);
    a.least = Math.max(a.least, b.least);
    a.step = Math.max(a.step, b.step);
    a.inCode |= b.inCode;
    a.label =
        a.label.isEmpty() || (a.label.startsWith("*") && !b.label.isEmpty()) ? b.label : a.label;
    if (a.pointee == null) {
      a.pointee = b.pointee;
    } else if (b.pointee != null) {
      unify(a.pointee, b.pointee, place);
    }
  }
}
