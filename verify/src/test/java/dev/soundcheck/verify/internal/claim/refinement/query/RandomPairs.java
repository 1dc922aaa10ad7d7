package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.internal.claim.refinement.query.CalleeEnumerator.Callee;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Pairs at i2, with calls or a loop. One side is the other after edits like those of a pass: code
 * motion, CSE, dead code and loop deletion, a changed flag or predicate. No edit checks that it is
 * legal, so some pairs are right and some wrong.
 */
final class RandomPairs {
  private static final List<String> OPERATORS =
      List.of("add", "add nsw", "add nuw", "sub", "xor", "and", "or", "mul", "lshr", "udiv");
  private static final List<String> PREDICATES = List.of("eq", "ne", "ult", "ule", "slt", "sgt");
  private static final List<String> PROMISES =
      List.of("", "", "", "mustprogress", "willreturn", "nounwind");

  record Pair(IrFunction source, IrFunction target) {
    @Override
    public String toString() {
      return "\n" + IrPrinter.print(source) + IrPrinter.print(target);
    }
  }

  private final Random random;
  private final String parameters;
  private final List<Callee> callees;
  private final List<String> lines = new ArrayList<>();
  private final List<String> values = new ArrayList<>(List.of("%x", "%y"));
  private int names;

  /** Few callees, so that the same one is often called twice. */
  private RandomPairs(Random random, int callees, String parameters) {
    this.parameters = parameters;
    this.random = random;
    this.callees =
        IntStream.range(0, callees).mapToObj(i -> any(List.of(Callee.values()))).toList();
  }

  static Pair withCalls(Random random) {
    RandomPairs pairs = new RandomPairs(random, 2, "i2 %x, i2 %y");
    pairs.triangle();
    return pairs.edited();
  }

  static Pair withLoop(Random random) {
    RandomPairs pairs = new RandomPairs(random, random.nextInt(2), "i2 %x, i2 %y");
    pairs.loop();
    return pairs.edited();
  }

  /** Only the second parameter may be undef: with both, induction proves few pairs. */
  static Pair withLoopForUndef(Random random) {
    RandomPairs pairs = new RandomPairs(random, 0, "i2 noundef %x, i2 %y");
    pairs.loop();
    return pairs.edited();
  }

  private void triangle() {
    begin();
    lines.add(call(fresh()));
    statements(1);
    List<String> dominating = List.copyOf(values);
    branch(operand(), "then", "join");
    lines.add("then:");
    statements(2);
    String inner = operand();
    Collections.addAll(lines, "br label %join", "join:");
    values.retainAll(dominating);
    lines.add("%merged = phi i2 [ " + operand() + ", %entry ], [ " + inner + ", %then ]");
    values.add("%merged");
    end();
  }

  private void loop() {
    begin();
    statements(1);
    Collections.addAll(lines, "br label %loop", "loop:");
    lines.add("%i = phi i2 [ " + operand() + ", %entry ], [ %next, %latch ]");
    lines.add("%sum = phi i2 [ " + operand() + ", %entry ], [ %more, %latch ]");
    Collections.addAll(values, "%i", "%sum");
    statements(1);
    List<String> dominating = List.copyOf(values);
    if (random.nextInt(4) == 0) {
      branch("%sum", "exit", "latch");
    } else {
      lines.add("br label %latch");
    }
    lines.add("latch:");
    statements(1);
    lines.add("%more = " + any(OPERATORS) + " i2 %sum, " + operand());
    lines.add("%next = " + any(OPERATORS.subList(0, 4)) + " i2 %i, " + any(List.of(1, 1, 2, "%y")));
    branch(any(List.of("%next", "%i")), "loop", "exit");
    lines.add("exit:");
    values.retainAll(dominating);
    end();
  }

  private void begin() {
    Collections.addAll(lines, signature(), "entry:");
  }

  private String signature() {
    return "define i2 @f(" + parameters + ") " + any(PROMISES) + " {";
  }

  private void end() {
    statements(1);
    Collections.addAll(lines, "ret i2 " + operand(), "}");
  }

  private void branch(String tested, String yes, String no) {
    String name = fresh();
    lines.add(name + " = icmp " + any(PREDICATES) + " i2 " + tested + ", " + operand());
    lines.add("br i1 " + name + ", label %" + yes + ", label %" + no);
  }

  private void statements(int most) {
    for (int left = random.nextInt(most + 1); left > 0; left--) {
      String name = fresh();
      if (!callees.isEmpty() && random.nextInt(4) > 0) {
        lines.add(call(name));
      } else {
        String operation =
            random.nextInt(5) == 0
                ? "freeze i2 " + operand()
                : any(OPERATORS) + " i2 " + operand() + ", " + operand();
        lines.add(name + " = " + operation);
        values.add(name);
      }
    }
  }

  private String call(String name) {
    Callee callee = any(callees);
    String call =
        "call " + callee.head() + "(i2 " + (random.nextBoolean() ? "%x" : operand()) + ")";
    if (callee.result.equals("void")) {
      return call;
    }
    values.add(name);
    return name + " = " + call;
  }

  private Pair edited() {
    IrFunction original = parse(lines);
    while (true) {
      List<String> copy = new ArrayList<>(lines);
      for (int edits = 1 + random.nextInt(4) / 3; edits > 0; edits--) {
        edit(copy);
      }
      try {
        IrFunction other = parse(copy);
        if (random.nextInt(4) == 0) {
          other = Disguises.of(other, random);
        }
        if (!copy.equals(lines)) {
          return random.nextBoolean() ? new Pair(original, other) : new Pair(other, original);
        }
      } catch (InputException invalid) {
        // The edit broke dominance or a block's shape, so another is drawn.
      }
    }
  }

  private void edit(List<String> code) {
    int at =
        anyLine(code, line -> line.matches("(%\\w+ = (?!phi)|call ).*") || random.nextInt(40) == 0);
    String line = code.get(at);
    int to = 2 + random.nextInt(code.size() - 3);
    switch (random.nextInt(callees.isEmpty() ? 10 : 11)) {
      case 0, 1 -> code.add(to, code.remove(at));
      case 2 -> {
        code.remove(at);
        code.replaceAll(user -> user.replaceAll("\\Q" + name(line) + "\\E\\b", any(values)));
      }
      case 3 -> {
        // The reverse of CSE: a copy, which takes over one use if there is any.
        String copy = fresh();
        int user = anyLine(code, other -> !other.equals(line) && other.contains(name(line)));
        code.set(user, code.get(user).replaceFirst("\\Q" + name(line) + "\\E\\b", copy));
        code.add(random.nextBoolean() ? at + 1 : to, line.replaceFirst("^%\\w+", copy));
      }
      case 4 ->
          replace(code, "(?<== )(" + String.join("|", OPERATORS) + ")(?= i2)", any(OPERATORS));
      case 5 -> replace(code, "(?<=icmp )\\w+", any(PREDICATES));
      case 6 -> replace(code, "(?<=i2 |, |\\[ )(%[xy]|\\d)\\b(?!.*\\{)", operand());
      case 7 -> code.set(0, signature());
      case 8 -> {
        if (random.nextBoolean()) {
          replace(code, "(?<=call .{1,40})\\)$", ") " + any(List.of("nounwind", "willreturn")));
        } else {
          replace(code, "(?<=call )i2|(?<=@\\w{2,20}\\()i2", "i2 noundef");
          code.replaceAll(text -> text.replace("call i2 noundef", "call noundef i2"));
        }
      }
      case 10 -> {
        // A call whose result is unused, as speculation adds and dead code elimination removes.
        String unused = fresh();
        code.add(to, call(unused));
        values.remove(unused);
      }
      default -> {
        // Loop deletion: the latch leaves after one iteration.
        replace(code, "br i1 %\\w+, label %loop, ", "br ");
        code.replaceAll(text -> text.replaceFirst(", \\[ %\\w+, %latch ]", ""));
      }
    }
  }

  private void replace(List<String> code, String pattern, String replacement) {
    int at = anyLine(code, line -> !line.replaceFirst(pattern, "").equals(line));
    code.set(at, code.get(at).replaceFirst(pattern, replacement));
  }

  /** Returns the position of a line that passes the test, or of the entry's label if none does. */
  private int anyLine(List<String> code, Predicate<String> test) {
    List<Integer> found =
        IntStream.range(1, code.size() - 1).filter(i -> test.test(code.get(i))).boxed().toList();
    return found.isEmpty() ? 1 : any(found);
  }

  private static String name(String line) {
    return line.startsWith("%") ? line.substring(0, line.indexOf(' ')) : "%none";
  }

  private IrFunction parse(List<String> code) {
    return IrReader.function(
        callees.stream().distinct().map(Callee::declaration).collect(Collectors.joining())
            + String.join("\n", code));
  }

  private String operand() {
    return random.nextInt(4) == 0 ? String.valueOf(random.nextInt(4)) : any(values);
  }

  private String fresh() {
    return "%v" + names++;
  }

  private <T> T any(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
