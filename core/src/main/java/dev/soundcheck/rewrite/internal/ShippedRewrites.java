package dev.soundcheck.rewrite.internal;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import java.util.List;
import java.util.stream.Stream;

/**
 * soundcheck's own rewrites. All but the lowering of multiplies are rules, so what {@code prove}
 * checks is what runs.
 */
public final class ShippedRewrites {
  /**
   * The folds of a min or max, whose two forms fill {@code <A of B, C>}. Each use of an undef input
   * may differ, so the compare-and-select form reads each input as often as its source does, and
   * keeps its predicate as strict: a tie must still pick the same arm.
   *
   * <p>The second fold makes an inner not, which the first could move out again for ever. Its guard
   * leaves it just the cases in which X is not free to invert, and the first needs it to be.
   */
  private static final String MIN_MAX =
      """
      Name: NAME-of-not
      Pre: hasOneUse(%n)OWNED && isFreeToInvert(%y) && !isFreeToInvert(%x)
      %n = xor %x, -1
      <%r of %n, %y>
      =>
      %ny = xor %y, -1
      <%m of %x, %ny>
      %r = xor %m, -1

      Name: not-of-NAME
      Pre: hasOneUse(%m)OWNED && !isFreeToInvert(%x)
      %n = xor %x, -1
      <%m of %n, %y>
      %r = xor %m, -1
      =>
      %ny = xor %y, -1
      <%r of %x, %ny>

      Name: neg-of-NAME
      Pre: hasOneUse(%m)
      %n = xor %x, -1
      <%m of %n, C>
      %r = sub 0, %m
      =>
      <%k of %x, ~C>
      %r = add %k, 1

      """;

  /** A min or max that compares before the not, and the folds that make inverting free. */
  private static final String OTHERS =
      """
      Name: select-of-not-compared-before
      Pre: C1 == ~C2 && hasOneUse(%n) && !isFreeToInvert(%x)
      %n = xor %x, -1
      %c = icmp %x, C1
      %r = select %c, %n, C2
      =>
      %m = select %c, %x, C1
      %r = xor %m, -1

      Name: not-of-not
      %n = xor %x, -1
      %r = xor %n, -1
      =>
      %r = %x

      Name: not-of-add
      Pre: hasOneUse(%a)
      %a = add %x, C
      %r = xor %a, -1
      =>
      %r = sub ~C, %x

      Name: not-of-sub
      Pre: hasOneUse(%a)
      %a = sub C, %x
      %r = xor %a, -1
      =>
      %r = add %x, ~C

      Name: neg-of-not
      %n = xor %x, -1
      %r = sub 0, %n
      =>
      %r = add %x, 1
      """;

  private static final List<Rule> RULES = read();

  private ShippedRewrites() {}

  /** Returns the rules, which hold at i1 to i64 for inputs that may be partly undef. */
  public static List<Rule> rules() {
    return RULES;
  }

  /**
   * Returns the rewrite that lowers multiplies by constants to shifts and adds, which the
   * multiplies of one value share across blocks.
   */
  public static Rewrite multiplyLowering() {
    return new MultiplyLowering();
  }

  /** Returns the rules, and then the lowering of multiplies. */
  public static List<Rewrite> all() {
    return Stream.concat(RULES.stream().map(Rewrite::of), Stream.of(multiplyLowering())).toList();
  }

  private static List<Rule> read() {
    StringBuilder text = new StringBuilder();
    for (String sign : List.of("s", "u")) {
      text.append(intrinsic(sign + "min", sign + "max"))
          .append(intrinsic(sign + "max", sign + "min"));
    }
    for (Comparison order : Comparison.values()) {
      if (order != order.swapped()) {
        text.append(select(order));
      }
    }
    return RuleReader.read("shipped", text + OTHERS).stream()
        .map(entry -> ((RuleEntry.Parsed) entry).rule())
        .toList();
  }

  private static String intrinsic(String name, String dual) {
    return fill(name, "", "$1 = " + name + " $2", "$1 = " + dual + " $2");
  }

  private static String select(Comparison order) {
    return fill(
        "select-" + order.keyword(),
        " && hasOneUse(%c)",
        "%c = icmp " + order.keyword() + " $2\n$1 = select %c, $2",
        "%d = icmp " + order.swapped().keyword() + " $2\n$1 = select %d, $2");
  }

  private static String fill(String name, String owned, String source, String target) {
    return MIN_MAX
        .replace("NAME", name)
        .replace("OWNED", owned)
        .replaceAll("<(\\S+) of (%n, \\S+)>", source)
        .replaceAll("<(\\S+) of (%x, \\S+)>", target);
  }
}
