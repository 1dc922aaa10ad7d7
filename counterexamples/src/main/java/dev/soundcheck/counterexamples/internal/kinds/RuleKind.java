package dev.soundcheck.counterexamples.internal.kinds;

import dev.soundcheck.counterexamples.internal.format.Document;
import dev.soundcheck.counterexamples.internal.format.Graph;
import dev.soundcheck.counterexamples.internal.format.Header;
import dev.soundcheck.counterexamples.internal.format.Kind;
import dev.soundcheck.counterexamples.internal.format.WitnessText;
import dev.soundcheck.counterexamples.internal.shrink.RuleShrinker;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.RuleSemantics;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.softfloat.internal.FloatLiterals;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.claim.rule.RuleWitnessChecker;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A rule that fails. The body is the rule, and the header gives the typing and the witness:
 *
 * <pre>
 * ; typing: %x = i2
 * ; predicate: %c = ult
 * ; witness: %x = undef(0|1)
 * ; witness: C1 = -2
 * ; analysis: isPowerOf2(%y) = 1
 * ; choice: 1
 * </pre>
 *
 * <p>For a rule with memory, the {@code witness} fields are the {@link WitnessText} of its pointers
 * and blocks, and the other inputs and the constants are {@code value} fields.
 */
final class RuleKind implements Kind<RuleRefutation> {
  private static final String EQUALS = " = ";
  private static final int WIDEST = 1 << 16;
  private static final int MOST_STEPS = 100_000;

  @Override
  public String name() {
    return "rule";
  }

  @Override
  public Class<RuleRefutation> type() {
    return RuleRefutation.class;
  }

  @Override
  public String extension() {
    return ".opt";
  }

  @Override
  public String write(RuleRefutation refutation, Header header) {
    RuleWitness witness = refutation.witness();
    header.add("claim", claim(refutation.claim().rule().semantics()));
    witness.typing().free().forEach((name, type) -> header.add("typing", name + EQUALS + type));
    witness
        .typing()
        .predicates()
        .forEach((name, choice) -> header.add("predicate", name + EQUALS + choice));
    Rule rule = refutation.claim().rule();
    witness
        .values()
        .forEach(
            (name, value) -> {
              if (!value.type().mayHoldPointer()) {
                header.add(valueKey(rule), name + EQUALS + value);
              }
            });
    if (rule.hasMemory()) {
      List<Parameter> pointers = pointers(rule, witness.typing());
      List<Constant> arguments =
          pointers.stream()
              .map(p -> Objects.requireNonNull(witness.values().get("%" + p.name())))
              .toList();
      WitnessText.write(pointers, Inputs.of(arguments).withMemory(witness.memory()), header);
      header.requireMemory();
    } else if (witness.values().isEmpty()) {
      header.add("witness", WitnessText.NONE);
    }
    witness
        .answers()
        .forEach((question, answer) -> header.add("analysis", question + EQUALS + answer));
    witness.choices().forEach(choice -> header.add("choice", choice.toString()));
    return rule.toString();
  }

  private static String valueKey(Rule rule) {
    return rule.hasMemory() ? "value" : "witness";
  }

  private static List<Parameter> pointers(Rule rule, Typing typing) {
    return new Instance(rule, typing)
        .inputs().stream().filter(input -> input.type().mayHoldPointer()).toList();
  }

  @Override
  public RuleRefutation read(Document entry) {
    Rule rule = underStatedSemantics(RuleReader.ruleWithMemory(entry.body()), entry);
    Map<String, Type> types = assignments(entry, "typing", (name, text) -> type(text));
    Map<String, String> predicates =
        assignments(entry, "predicate", (name, text) -> predicate(rule, name, text));
    Typing typing =
        rule.types()
            .solveTypes(types, predicates)
            .orElseThrow(() -> entry.error("the rule has no such typing as the header gives"));
    List<String> names = new ArrayList<>();
    rule.inputs().forEach(input -> names.add("%" + input));
    names.addAll(rule.symbols());
    Map<String, Constant> given =
        names.isEmpty()
            ? new HashMap<>()
            : assignments(entry, valueKey(rule), (name, text) -> value(name, text, names, typing));
    List<MemoryBlock> memory = List.of();
    if (rule.hasMemory()) {
      List<Parameter> pointers = pointers(rule, typing);
      Inputs inputs = WitnessText.read(pointers, entry);
      for (int i = 0; i < pointers.size(); i++) {
        given.put("%" + pointers.get(i).name(), inputs.arguments().get(i));
      }
      memory = inputs.memory();
    }
    Map<String, Constant> values = new LinkedHashMap<>();
    for (String name : names) {
      Constant value = given.get(name);
      if (value == null) {
        throw entry.error("the witness has no value for " + name);
      }
      values.put(name, value);
    }
    Map<String, BigInteger> answers = assignments(entry, "analysis", (name, text) -> natural(text));
    List<BigInteger> choices =
        entry.fields("choice").stream().map(field -> field.parse(RuleKind::natural)).toList();
    return new RuleRefutation(
        new RuleClaim(rule), new RuleWitness(typing, values, answers, choices, memory));
  }

  @Override
  public RuleRefutation shrinkWitness(RuleRefutation refutation) {
    return RuleShrinker.values(refutation);
  }

  @Override
  public RuleRefutation shrink(RuleRefutation refutation, Verifier verifier) {
    return RuleShrinker.values(RuleShrinker.widths(refutation, verifier));
  }

  /** One rule under two names is one failure. */
  @Override
  public String identity(RuleRefutation refutation) {
    Rule rule = refutation.claim().rule();
    String meaning = rule.semantics() == Semantics.LLVM ? "" : rule.semantics() + "\n";
    return meaning + rule.precondition() + "\n" + rule.source() + "\n" + rule.target();
  }

  @Override
  public List<Graph> graphs(RuleRefutation refutation) {
    RuleWitnessChecker replay =
        new RuleWitnessChecker(refutation.claim().rule(), refutation.witness());
    return List.of(
        Graph.of(
            "source",
            replay.instance().source(),
            replay.inputs().withChoices(List.of()),
            MOST_STEPS),
        Graph.of("target", replay.instance().target(), replay.inputs(), MOST_STEPS));
  }

  private static String claim(Semantics semantics) {
    return "the rule is right"
        + (semantics == Semantics.LLVM ? "" : " in the " + semantics + " semantics");
  }

  private static Rule underStatedSemantics(Rule rule, Document entry) {
    List<String> claims = entry.fields("claim").stream().map(Document.Field::value).toList();
    Rule meant =
        Arrays.stream(Semantics.values())
            .filter(semantics -> claims.contains(claim(semantics)))
            .map(rule::under)
            .findFirst()
            .orElse(rule);
    Optional<String> obstacle = RuleSemantics.obstacle(meant);
    if (obstacle.isPresent()) {
      throw entry.error(obstacle.get());
    }
    return meant;
  }

  private static <T> Map<String, T> assignments(
      Document entry, String key, BiFunction<String, String, T> parser) {
    Map<String, T> values = new LinkedHashMap<>();
    for (Document.Field field : entry.fields(key)) {
      int split = field.value().lastIndexOf('=');
      if (split < 0) {
        throw field.error("expected a name, = and a value");
      }
      String name = field.value().substring(0, split).strip();
      if (values.put(
              name, field.parse(text -> parser.apply(name, text.substring(split + 1).strip())))
          != null) {
        throw field.error("the header gives " + name + " twice");
      }
    }
    return values;
  }

  private static Type type(String text) {
    for (Type format : Type.Floating.ALL) {
      if (format.toString().equals(text)) {
        return format;
      }
    }
    if (!text.matches("i[1-9][0-9]{0,4}") || Integer.parseInt(text.substring(1)) > WIDEST) {
      throw new IllegalArgumentException(
          "expected a type from i1 to i" + WIDEST + ", or a float type");
    }
    return new Type.Int(Integer.parseInt(text.substring(1)));
  }

  private static String predicate(Rule rule, String name, String text) {
    List<String> options = rule.types().predicates().getOrDefault(name, List.of(text));
    if (!options.contains(text)) {
      throw new IllegalArgumentException(
          options.contains("ult") ? "expected a predicate such as ult" : "expected true or false");
    }
    return text;
  }

  private static BigInteger natural(String text) {
    if (!text.matches("[0-9]{1,20000}")) {
      throw new IllegalArgumentException("expected a number without a sign");
    }
    return new BigInteger(text);
  }

  private static Constant value(String name, String text, List<String> names, Typing typing) {
    if (!names.contains(name)) {
      throw new IllegalArgumentException("the rule has no input or constant " + name);
    }
    Type type = typing.type(name);
    if (type.mayHoldPointer()) {
      throw new IllegalArgumentException("a pointer is given on a witness line");
    }
    boolean isInput = name.startsWith("%");
    if (isInput && text.matches("poison|undef")) {
      return text.equals("poison") ? Constant.poison(type) : Constant.undef(type);
    }
    if (isInput && text.startsWith("undef(") && text.endsWith(")")) {
      String members = text.substring("undef(".length(), text.length() - 1);
      List<Lane.Bits> among =
          Arrays.stream(members.split("\\|", -1))
              .map(member -> bits(member.strip(), type))
              .toList();
      return new Constant(type, List.of(new Lane.Undef(among)));
    }
    return new Constant(type, List.of(bits(text, type)));
  }

  private static Lane.Bits bits(String text, Type type) {
    if (type instanceof Type.Floating format) {
      return new Lane.Bits(FloatLiterals.readLoosely(text, Floats.encoding(format)).bits());
    }
    BigInteger value =
        text.equals("true")
            ? BigInteger.ONE
            : text.equals("false") ? BigInteger.ZERO : new BigInteger(text);
    if (new Expr.Literal(value).bits() > type.width()) {
      throw new IllegalArgumentException(text + " does not fit " + type);
    }
    return Lane.of(type.width(), value);
  }
}
