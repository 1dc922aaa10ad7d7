package dev.soundcheck.verify.internal.claim.rule.everywidth;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Writes random rules, many of which are right, or wrong for only a few inputs. */
final class RandomRules {
  private static final List<String> BINARY =
      List.of(
          ("add,add nsw,add nuw,sub,sub nsw,sub nuw,and,or,or disjoint,xor,mul,mul nsw,mul nuw,shl,shl nsw,shl nuw,"
                  + "lshr,lshr exact,ashr,ashr exact,udiv,sdiv exact,urem,srem,smin,smax,umin,umax,"
                  + "uadd_sat,sadd_sat,usub_sat,ssub_sat,ushl_sat,sshl_sat")
              .split(","));
  private static final List<String> PREDICATES =
      List.of("eq ne ult ule ugt uge slt sle sgt sge".split(" "));
  private static final List<String> OPERATORS = List.of("+ - * & | ^ << >> u>> /u %".split(" "));
  private static final List<String> COMPARISONS =
      List.of("== != < <= > >= u< u<= u> u>=".split(" "));

  /** Laws, of which some fail at i1 or on undef, over the operands A and B. */
  private static final List<String> LAWS =
      List.of(
          "%p = and A, B; %q = or A, B; %r = add nsw %p, %q => %r = add nsw A, B",
          "%p = xor A, -1; %r = sub B, %p => %q = add A, B; %r = add %q, 1",
          "%r = add nuw A, A => %r = shl nuw A, 1",
          "%r = mul A, 3 => %f = freeze A; %p = add %f, %f; %r = add %p, %f",
          "%r = mul A, 3 => %p = shl A, 1; %r = add %p, A",
          "%p = sub 0, A; %r = mul %p, B => %q = mul A, B; %r = sub 0, %q",
          "%p = add A, C1; %r = shl %p, B => %q = shl A, B; %s = shl C1, B; %r = add %q, %s",
          "%c = icmp slt A, 0; %r = select %c, B, 0 => %p = ashr A, width(%r)-1; %r = and %p, B",
          "%c = icmp ult A, B; %r = select %c, A, B => %r = umin A, B",
          "%r = smax A, B => %c = icmp sgt A, B; %r = select %c, A, B",
          "%p = umax A, B; %r = sub %p, B => %r = usub_sat A, B",
          "%p = add nsw A, B; %r = icmp slt %p, A => %r = icmp slt B, 0",
          "%p = shl nuw A, 2; %r = lshr %p, 2 => %r = A",
          "%p = ashr exact A, 1; %r = shl %p, 1 => %r = A",
          "%p = zext A; %q = zext B; %s = add %p, %q; %r = trunc %s => %r = add A, B",
          "%p = sext Ty A; %q = sext Ty B; %r = icmp slt %p, %q => %r = icmp slt A, B",
          "%p = trunc nsw A; %r = sext %p => %r = A",
          "%p = trunc nuw A; %r = zext nneg %p => %r = A",
          "%p = usub_overflow A, B; %r = extractvalue %p, 1 => %r = icmp ult A, B",
          "%p = sadd_overflow A, B; %r = extractvalue %p, 0 => %r = add A, B",
          "%r = icmp samesign ult A, B => %r = icmp slt A, B",
          "%p = scmp A, B; %r = icmp slt %p, 0 => %r = icmp slt A, B",
          "%p = abs A, true; %r = icmp slt %p, 0 => %r = false",
          "%p = udiv A, B; %r = xor %p, %p => %r = 0",
          "%p = xor A, C1; %r = lshr %p, B => %q = lshr A, B; %s = lshr C1, B; %r = xor %q, %s",
          "%p = xor A, -1; %r = ashr %p, B => %q = ashr A, B; %r = xor %q, -1",
          "%p = lshr A, width(%r)-1; %r = sub 0, %p => %r = ashr A, width(%r)-1",
          "%r = add A, undef => %r = undef",
          "Pre: isPowerOf2(C1); %r = icmp ult A, C1 => %p = and A, -C1; %r = icmp eq %p, 0",
          "Pre: MaskedValueIsZero(A, C1); %r = add A, C1 => %r = or disjoint A, C1",
          "Pre: WillNotOverflowSignedSub(A, B); %r = sub A, B => %r = sub nsw A, B",
          "Pre: (computeKnownOneBits(A) & C1) == C1; %r = or A, C1 => %r = A",
          "Pre: C1 u< width(C1); %p = shl A, C1; %r = and %p, -1 << C1 => %r = %p",
          "Pre: width(%r) > 1; %r = add A, A => %r = shl A, 1");

  private static final List<List<String>> CONFUSABLE =
      Stream.of(
              "add sub xor or and mul",
              "nsw nuw",
              "shl lshr ashr",
              "zext sext",
              "umin umax smin smax",
              "eq ne ult ule ugt slt sle sgt",
              "0 1 -1 2 3",
              "A B C1",
              "true false",
              "udiv urem sdiv",
              "usub_sat ssub_sat uadd_sat",
              "usub_overflow ssub_overflow uadd_overflow sadd_overflow",
              "scmp ucmp",
              "isPowerOf2 isPowerOf2OrZero isSignBit isShiftedMask",
              "computeKnownOneBits computeKnownZeroBits")
          .map(words -> List.of(words.split(" ")))
          .toList();

  private final Random random;
  private final List<String> lines = new ArrayList<>();

  RandomRules(long seed) {
    random = new Random(seed);
  }

  /** Returns a law whose operands may be computed, perhaps with one word changed. */
  String law(boolean mutated) {
    String law = pick(LAWS);
    law = mutated ? mutate(law) : law;
    String a = random.nextBoolean() ? "%x" : statement(List.of("%x", "%y", "C1"), 1);
    String b = random.nextBoolean() ? "%y" : operand(List.of("%x", "%y", "C2"), 1);
    law = law.replaceAll("\\bA\\b", a).replaceAll("\\bB\\b", b).replace(" => ", ";=>;");
    int start = law.startsWith("Pre") ? law.indexOf(';') + 1 : 0;
    String operands =
        law.contains(b) || !b.startsWith("%t") ? String.join(";", lines) : lines.get(0);
    return (law.substring(0, start) + operands + ";" + law.substring(start)).replace(';', '\n');
  }

  /** Returns a rule between two random expressions, under a random precondition. */
  String arbitrary() {
    String pre = random.nextBoolean() ? "" : "Pre: " + atom() + ";";
    List<String> leaves = List.of("%x", "%y", "C1", "C2");
    String ours = statement(leaves, 2);
    String source = String.join(";", lines) + ";%r = " + ours;
    lines.replaceAll(line -> line.replace("%t", "%u"));
    String target = mutate(String.join(";", lines) + ";%r = " + ours.replace("%t", "%u"));
    return (pre + source + ";=>;" + target).replace(';', '\n');
  }

  /**
   * Returns a rule about one width and one choice of constants. It is wrong there or nowhere, so
   * the automaton proves a wrong one as soon as it has a single value, or poison, amiss.
   */
  String pinned() {
    int width = 1 + random.nextInt(4);
    String pre =
        "Pre: width(C1) == " + width + " && C1 == " + number(width) + " && C2 == " + number(width);
    String start = ";%s = add C1, C2;";
    String text =
        switch (random.nextInt(4)) {
          case 0 -> pre + " && " + atom() + start + "%r = %s;=>;%r = poison";
          case 1 -> pre + " && !(" + atom() + ")" + start + "%r = %s;=>;%r = poison";
          case 2 -> {
            String value = statement(List.of("C1", "C2"), 1);
            yield pre
                + start
                + String.join(";", lines)
                + ";%r = icmp eq "
                + value
                + ", "
                + number(width)
                + ";=>;%r = false";
          }
          default -> {
            String value = statement(List.of("C1", "C2"), 1);
            yield pre
                + start
                + "%r = and %s, 0;=>;"
                + String.join(";", lines)
                + ";%r = and "
                + value
                + ", 0";
          }
        };
    return text.replace(';', '\n');
  }

  private String number(int width) {
    return String.valueOf(random.nextInt(1 << width) - (1 << (width - 1)));
  }

  private String atom() {
    return switch (random.nextInt(4)) {
      case 0 ->
          pick(List.of("isPowerOf2", "isPowerOf2OrZero", "isSignBit", "isShiftedMask"))
              + "(C1 ^ "
              + constant(1)
              + ")";
      case 1 ->
          "WillNotOverflow"
              + pick(List.of("Signed", "Unsigned"))
              + pick(List.of("Add", "Sub", "Mul", "Shl"))
              + "(C1, "
              + constant(1)
              + ")";
      default -> constant(2) + " " + pick(COMPARISONS) + " " + constant(1);
    };
  }

  private String constant(int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return pick(
          List.of("C1", "C2", "C1", "C2", "0", "1", "-1", "2", "width(C1)", "(width(C1)-1)"));
    }
    return random.nextInt(4) == 0
        ? pick(List.of("~", "-", "abs", "log2", "countTrailingZeros"))
            + "("
            + constant(depth - 1)
            + ")"
        : "(" + constant(depth - 1) + " " + pick(OPERATORS) + " " + constant(depth - 1) + ")";
  }

  private String operand(List<String> leaves, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return statement(leaves, depth);
    }
    return random.nextInt(4) == 0
        ? pick(List.of("0", "1", "-1", "2", "3", "width(C1)-1"))
        : pick(leaves);
  }

  private String statement(List<String> leaves, int depth) {
    String a = random.nextBoolean() ? pick(leaves) : operand(leaves, depth - 1);
    String b = operand(leaves, depth - 1);
    return switch (random.nextInt(12)) {
      case 0, 1 ->
          define(
              "select "
                  + define(
                      "icmp "
                          + pick(List.of("", "", "samesign "))
                          + pick(PREDICATES)
                          + " "
                          + a
                          + ", "
                          + b)
                  + ", "
                  + a
                  + ", "
                  + pick(leaves));
      case 2 ->
          define(
              "add "
                  + b
                  + ", "
                  + define(
                      "trunc "
                          + pick(List.of("", "nsw ", "nuw "))
                          + define(pick(List.of("zext ", "zext nneg ", "sext ")) + a)));
      case 3 -> define(pick(List.of("abs ", "ctlz ")) + a + pick(List.of("", ", true")));
      case 4 ->
          define(
              "select "
                  + define(
                      "extractvalue "
                          + define(
                              pick(List.of("uadd", "sadd", "usub", "ssub", "umul"))
                                  + "_overflow "
                                  + a
                                  + ", "
                                  + b)
                          + ", 1")
                  + ", "
                  + a
                  + ", "
                  + b);
      default -> define(pick(BINARY) + " " + a + ", " + b);
    };
  }

  private String define(String code) {
    lines.add("%t" + lines.size() + " = " + code);
    return "%t" + (lines.size() - 1);
  }

  private String mutate(String text) {
    List<String> words = Arrays.asList(text.split("(?<=[ ,;(])|(?=[ ,;()])"));
    for (int tries = 0; tries < 100; tries++) {
      int at = random.nextInt(words.size());
      for (List<String> kind : CONFUSABLE) {
        if (kind.contains(words.get(at))) {
          words.set(
              at,
              random.nextInt(6) == 0 && kind.contains("add") ? words.get(at) + " nsw" : pick(kind));
          return String.join("", words);
        }
      }
    }
    return text;
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }
}
