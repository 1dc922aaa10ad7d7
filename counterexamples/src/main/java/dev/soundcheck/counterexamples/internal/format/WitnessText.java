package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.internal.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes {@link Inputs} as the {@code witness} fields of a header, one fact a line, and reads them.
 *
 * <pre>
 * ; witness: %x = -128
 * ; witness: call returns i8 5 (1000 times)
 * ; witness: call diverges
 * ; witness: pure call 0 of &#64;f with i8 1; i8 2 returns i8 3
 * ; witness: load i8 3
 * ; witness: choice 1
 * </pre>
 *
 * <p>Format 2 adds the {@link MemoryLines}, and lines that say what the call above writes and
 * finds. It also adds the {@link JumpLines}, which are passed over here.
 */
public final class WitnessText {
  /** The witness that has nothing to give. */
  public static final String NONE = "no inputs";

  private static final String KEY = "witness";
  private static final int LONGEST = 1 << 24;
  private static final Pattern TIMES = Pattern.compile(" \\((\\d{1,9}) times\\)$");
  private static final Pattern PURE =
      Pattern.compile(
          "pure call (\\d{1,9}) of @(\"[^\"]*+\"|[^\\s\"]++)(?: with (.+?))?"
              + " (returns.*|unwinds|diverges)");

  private final List<Parameter> parameters;
  private final Map<String, Parameter> byName = new HashMap<>();
  private final Map<String, Constant> arguments = new HashMap<>();
  private final List<Reply> replies = new ArrayList<>();
  private final List<Inputs.PureReply> pureReplies = new ArrayList<>();
  private final List<Constant> loads = new ArrayList<>();
  private final List<BigInteger> choices = new ArrayList<>();

  private final MemoryLines memory;

  /** Whether the last call that was read is a pure one. */
  private boolean lastIsPure;

  private WitnessText(List<Parameter> parameters, List<MemoryBlock> blocks) {
    this.memory = new MemoryLines(blocks);
    this.parameters = parameters;
    parameters.forEach(parameter -> byName.put(Names.local(parameter.name()), parameter));
  }

  /** Adds the fields for {@code inputs}, whose arguments are those of {@code parameters}. */
  public static void write(List<Parameter> parameters, Inputs inputs, Header header) {
    List<String> lines = new WitnessText(parameters, inputs.memory()).lines(inputs);
    header.add(KEY, lines.isEmpty() ? NONE : String.join("\n", lines));
    if (hasMemory(inputs)) {
      header.requireMemory();
    }
  }

  private static boolean hasMemory(Inputs inputs) {
    List<Reply> replies = new ArrayList<>(inputs.replies());
    List<Constant> values = new ArrayList<>(inputs.arguments());
    for (Inputs.PureReply entry : inputs.pureReplies()) {
      replies.add(entry.reply());
      values.addAll(entry.arguments());
    }
    replies.forEach(reply -> values.add(reply.value()));
    return !inputs.memory().isEmpty()
        || replies.stream().anyMatch(reply -> !reply.writes().isEmpty())
        || values.stream().anyMatch(value -> needsFormatTwo(value.type()));
  }

  /** Returns whether format 1 has no line for an argument of {@code type}. */
  public static boolean needsFormatTwo(Type type) {
    return type.mayHoldPointer()
        || type instanceof Type.Array
        || (type instanceof Type.Struct struct
            && struct.fields().stream().anyMatch(WitnessText::needsFormatTwo));
  }

  private List<String> lines(Inputs inputs) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Constant argument = inputs.arguments().get(i);
      if (parameters.get(i).type().isModelled() && !argument.equals(Constant.VOID)) {
        lines.add(Names.local(parameters.get(i).name()) + " = " + memory.text(argument));
      }
    }
    lines.addAll(memory.lines());
    runs(
        inputs.replies(),
        reply -> "call " + text(reply),
        reply -> memory.lines("writes", reply.writes()),
        lines);
    for (Inputs.PureReply entry : inputs.pureReplies()) {
      lines.add(text(entry));
      lines.addAll(memory.lines("finds", entry.given()));
      lines.addAll(memory.lines("writes", entry.reply().writes()));
    }
    runs(inputs.loads(), value -> "load " + typed(value), value -> List.of(), lines);
    runs(inputs.choices(), choice -> "choice " + choice, choice -> List.of(), lines);
    return lines;
  }

  /**
   * Reads the inputs for a function with {@code parameters}.
   *
   * @throws dev.soundcheck.text.InputException if a line is damaged, or an argument is missing
   */
  public static Inputs read(List<Parameter> parameters, Document entry) {
    return read(parameters, parameter -> false, entry);
  }

  /** As {@link #read(List, Document)}, but an {@code optional} argument that is missing is void. */
  public static Inputs read(
      List<Parameter> parameters, Predicate<Parameter> optional, Document entry) {
    if (entry.fields(KEY).isEmpty()) {
      throw entry.error("the header has no line '; witness: ...'");
    }
    WitnessText witness = new WitnessText(parameters, List.of());
    // Any line may name a block, so the blocks are read first.
    Predicate<Document.Field> isBlock = field -> field.value().startsWith("block");
    entry.fields(KEY).stream()
        .filter(isBlock)
        .forEach(field -> field.parse(witness.memory::declare));
    entry.fields(KEY).stream().filter(isBlock.negate()).forEach(field -> field.parse(witness::add));
    Inputs inputs = witness.finish(optional, entry);
    if (entry.version() < 2 && hasMemory(inputs)) {
      throw entry.error("a witness with memory needs format 2");
    }
    return inputs;
  }

  /** Returns the name that LLVM writes as {@code text} after {@code @}. */
  static String globalName(String text) {
    return IrReader.function("define void @" + text + "() { ret void }").name();
  }

  /** Equal items share a line, unless {@code more} gives lines to follow each. */
  private static <T> void runs(
      List<T> items, Function<T, String> text, Function<T, List<String>> more, List<String> lines) {
    int start = 0;
    for (int end = 1; end <= items.size(); end++) {
      List<String> following = more.apply(items.get(start));
      if (end == items.size() || !following.isEmpty() || !items.get(end).equals(items.get(start))) {
        int times = end - start;
        lines.add(text.apply(items.get(start)) + (times > 1 ? " (" + times + " times)" : ""));
        lines.addAll(following);
        start = end;
      }
    }
  }

  private String text(Inputs.PureReply entry) {
    String values = entry.arguments().stream().map(this::typed).collect(Collectors.joining("; "));
    String call = "pure call " + entry.epoch() + " of " + Names.global(entry.callee());
    return call + (values.isEmpty() ? "" : " with " + values) + " " + text(entry.reply());
  }

  private String text(Reply reply) {
    return switch (reply.ending()) {
      case RETURNS ->
          reply.value().equals(Constant.VOID) ? "returns" : "returns " + typed(reply.value());
      case UNWINDS -> "unwinds";
      case DIVERGES -> "diverges";
    };
  }

  private String typed(Constant value) {
    return value.equals(Constant.VOID) ? "void" : value.type() + " " + memory.text(value);
  }

  private WitnessText add(String line) {
    Matcher repeat = TIMES.matcher(line);
    boolean repeated = repeat.find();
    int times = repeated ? Integer.parseInt(repeat.group(1)) : 1;
    String fact = repeated ? line.substring(0, repeat.start()) : line;
    if (times > LONGEST - replies.size() - loads.size() - choices.size()) {
      throw new IllegalArgumentException("the witness is over the limit of " + LONGEST + " steps");
    }
    Matcher pure = PURE.matcher(line);
    if (line.startsWith("%") && line.contains("=")) {
      argument(line);
    } else if (fact.startsWith("call ")) {
      replies.addAll(Collections.nCopies(times, reply(fact.substring("call ".length()))));
      lastIsPure = false;
    } else if (line.startsWith("holds ")) {
      memory.hold(line.substring("holds ".length()));
    } else if (line.startsWith("writes ")) {
      amendCall(List.of(), memory.bytes(line.substring("writes ".length())));
    } else if (line.startsWith("finds ")) {
      amendCall(memory.bytes(line.substring("finds ".length())), List.of());
    } else if (fact.startsWith("load ")) {
      loads.addAll(Collections.nCopies(times, value(fact.substring("load ".length()))));
    } else if (fact.matches("choice -?\\d{1,20000}")) {
      choices.addAll(
          Collections.nCopies(times, new BigInteger(fact.substring("choice ".length()))));
    } else if (pure.matches()) {
      lastIsPure = true;
      String callee = globalName(pure.group(2));
      List<Constant> values =
          pure.group(3) == null
              ? List.of()
              : Arrays.stream(pure.group(3).split(";", -1)).map(this::value).toList();
      pureReplies.add(
          new Inputs.PureReply(
              callee, Integer.parseInt(pure.group(1)), values, reply(pure.group(4))));
    } else if (!line.equals(NONE) && !JumpLines.isJump(line)) {
      throw new IllegalArgumentException(
          "expected '%name = value', call, pure call, load, choice, or a line on memory");
    }
    return this;
  }

  /** Adds to the last call the bytes that it must find, and those that it writes. */
  private void amendCall(List<Reply.Write> found, List<Reply.Write> written) {
    BinaryOperator<List<Reply.Write>> both =
        (a, b) -> Stream.concat(a.stream(), b.stream()).toList();
    UnaryOperator<Reply> writing =
        old -> new Reply(old.ending(), old.value(), both.apply(old.writes(), written));
    if (lastIsPure) {
      Inputs.PureReply old = pureReplies.remove(pureReplies.size() - 1);
      pureReplies.add(
          new Inputs.PureReply(
              old.callee(),
              old.epoch(),
              old.arguments(),
              writing.apply(old.reply()),
              both.apply(old.given(), found)));
    } else if (found.isEmpty() && !replies.isEmpty()) {
      replies.add(writing.apply(replies.remove(replies.size() - 1)));
    } else {
      throw new IllegalArgumentException(
          "this line must follow that of a " + (found.isEmpty() ? "call" : "pure call"));
    }
  }

  private void argument(String line) {
    int equals = line.lastIndexOf('=');
    String name = line.substring(0, equals).strip();
    Parameter parameter = byName.get(name);
    if (parameter == null) {
      throw new IllegalArgumentException("the function has no parameter " + name);
    }
    Constant value = IrReader.constant(memory.raw(line.substring(equals + 1)), parameter.type());
    if (Pointers.in(value).stream()
        .anyMatch(pointer -> Pointers.isLocal(Pointers.block(pointer)))) {
      throw new IllegalArgumentException("an argument can point only into a block of the caller's");
    }
    if (arguments.put(parameter.name(), value) != null) {
      throw new IllegalArgumentException("the witness gives " + name + " twice");
    }
  }

  private Reply reply(String text) {
    if (text.equals("unwinds") || text.equals("diverges")) {
      return new Reply(Reply.Ending.valueOf(text.toUpperCase(Locale.ROOT)), Constant.VOID);
    }
    if (!text.startsWith("returns")) {
      throw new IllegalArgumentException("a call returns, unwinds or diverges");
    }
    Constant value =
        text.equals("returns") ? Constant.VOID : value(text.substring("returns".length()));
    if (value.hasUndef()) {
      throw new IllegalArgumentException("a call never returns undef");
    }
    return Reply.of(value);
  }

  private Constant value(String text) {
    return text.strip().equals("void") ? Constant.VOID : IrReader.constant(memory.raw(text));
  }

  private Inputs finish(Predicate<Parameter> optional, Document entry) {
    List<Constant> values = new ArrayList<>();
    for (Parameter parameter : parameters) {
      Constant value =
          parameter.type().isModelled() ? arguments.get(parameter.name()) : Constant.VOID;
      if (value == null && !optional.test(parameter)) {
        throw entry
            .fields(KEY)
            .get(0)
            .error("the witness gives no value for " + parameter.register());
      }
      values.add(value == null ? Constant.VOID : value);
    }
    return new Inputs(values, replies, pureReplies, loads, choices, memory.memory());
  }
}
