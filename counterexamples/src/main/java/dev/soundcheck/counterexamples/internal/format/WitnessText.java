package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Parameter;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

  private WitnessText(List<Parameter> parameters) {
    this.parameters = parameters;
    parameters.forEach(parameter -> byName.put(Names.local(parameter.name()), parameter));
  }

  /** Adds the fields for {@code inputs}, whose arguments are those of {@code parameters}. */
  public static void write(List<Parameter> parameters, Inputs inputs, Header header) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).type().isModelled()) {
        lines.add(Names.local(parameters.get(i).name()) + " = " + inputs.arguments().get(i));
      }
    }
    runs(inputs.replies(), reply -> "call " + text(reply), lines);
    inputs.pureReplies().forEach(entry -> lines.add(text(entry)));
    runs(inputs.loads(), value -> "load " + typed(value), lines);
    runs(inputs.choices(), choice -> "choice " + choice, lines);
    header.add(KEY, lines.isEmpty() ? NONE : String.join("\n", lines));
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
    WitnessText witness = new WitnessText(parameters);
    for (Document.Field field : entry.fields(KEY)) {
      field.parse(witness::add);
    }
    return witness.finish(optional, entry);
  }

  private static <T> void runs(List<T> items, Function<T, String> text, List<String> lines) {
    int start = 0;
    for (int end = 1; end <= items.size(); end++) {
      if (end == items.size() || !items.get(end).equals(items.get(start))) {
        int times = end - start;
        lines.add(text.apply(items.get(start)) + (times > 1 ? " (" + times + " times)" : ""));
        start = end;
      }
    }
  }

  private static String text(Inputs.PureReply entry) {
    String values =
        entry.arguments().stream().map(WitnessText::typed).collect(Collectors.joining("; "));
    String call = "pure call " + entry.epoch() + " of " + Names.global(entry.callee());
    return call + (values.isEmpty() ? "" : " with " + values) + " " + text(entry.reply());
  }

  private static String text(Reply reply) {
    return switch (reply.ending()) {
      case RETURNS ->
          reply.value().equals(Constant.VOID) ? "returns" : "returns " + typed(reply.value());
      case UNWINDS -> "unwinds";
      case DIVERGES -> "diverges";
    };
  }

  private static String typed(Constant value) {
    return value.equals(Constant.VOID) ? "void" : value.type() + " " + value;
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
    } else if (fact.startsWith("load ")) {
      loads.addAll(Collections.nCopies(times, value(fact.substring("load ".length()))));
    } else if (fact.matches("choice -?\\d{1,20000}")) {
      choices.addAll(
          Collections.nCopies(times, new BigInteger(fact.substring("choice ".length()))));
    } else if (pure.matches()) {
      String callee = IrReader.function("define void @" + pure.group(2) + "() { ret void }").name();
      List<Constant> values =
          pure.group(3) == null
              ? List.of()
              : Arrays.stream(pure.group(3).split(";", -1)).map(WitnessText::value).toList();
      pureReplies.add(
          new Inputs.PureReply(
              callee, Integer.parseInt(pure.group(1)), values, reply(pure.group(4))));
    } else if (!line.equals(NONE)) {
      throw new IllegalArgumentException(
          "expected '%name = value', call, pure call, load or choice");
    }
    return this;
  }

  private void argument(String line) {
    int equals = line.lastIndexOf('=');
    String name = line.substring(0, equals).strip();
    Parameter parameter = byName.get(name);
    if (parameter == null) {
      throw new IllegalArgumentException("the function has no parameter " + name);
    }
    Constant value = IrReader.constant(line.substring(equals + 1), parameter.type());
    if (arguments.put(parameter.name(), value) != null) {
      throw new IllegalArgumentException("the witness gives " + name + " twice");
    }
  }

  private static Reply reply(String text) {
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

  private static Constant value(String text) {
    return text.strip().equals("void") ? Constant.VOID : IrReader.constant(text);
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
    return new Inputs(values, replies, pureReplies, loads, choices);
  }
}
