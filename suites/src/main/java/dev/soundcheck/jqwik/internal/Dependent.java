package dev.soundcheck.jqwik.internal;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Values;
import dev.soundcheck.generators.internal.SetSteps;
import dev.soundcheck.generators.internal.Stepwise;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.jqwik.WithInputs;
import dev.soundcheck.jqwik.WithMember;
import dev.soundcheck.suites.internal.OwnSteps;
import dev.soundcheck.suites.internal.transfer.Domain;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;

/**
 * Arbitraries of two values, of which the second must fit the first. jqwik's {@code flatMap} would
 * draw the second anew whenever the first shrinks, and so lose most failures. These keep it.
 */
final class Dependent {
  private static final int MOST_STEPS = 200;
  private static final int WIDEST_LISTED = 5;

  private Dependent() {}

  /** A function as jqwik shrinks it, with its inputs. */
  private record Run(Shrinkable<IrFunction> function, Inputs inputs) {
    WithInputs value() {
      return new WithInputs(function.value(), inputs);
    }

    Stream<Run> smaller() {
      return Stream.concat(
          function
              .shrink()
              .flatMap(smaller -> carriedOver(smaller.value()).map(i -> new Run(smaller, i))),
          new OwnSteps().smaller(inputs).map(plainer -> new Run(function, plainer)));
    }

    /**
     * Returns inputs for a smaller function. An argument goes to the parameter of its name, or of
     * its position if all were renamed. A parameter that was an instruction gets the value
     * computed.
     */
    private Stream<Inputs> carriedOver(IrFunction smaller) {
      IrFunction old = function.value();
      Map<String, Constant> values = new HashMap<>();
      old.parameters().forEach(p -> values.put(p.name(), inputs.arguments().get(values.size())));
      new Interpreter(
              old,
              inputs.arguments(),
              inputs.oracle(),
              (instruction, value, note) -> {
                if (!value.hasPoison() && !value.hasUndef()) {
                  values.putIfAbsent(instruction.name(), value);
                }
              })
          .run(MOST_STEPS);
      Inputs byName =
          inputs.withArguments(
              smaller.parameters().stream()
                  .map(p -> converted(values.getOrDefault(p.name(), Constant.VOID), p.type()))
                  .toList());
      return types(old).equals(types(smaller))
          ? Stream.of(byName, inputs).distinct()
          : Stream.of(byName);
    }
  }

  static Arbitrary<WithInputs> withInputs(Arbitrary<IrFunction> functions) {
    RandomGenerator<IrFunction> generator = functions.generator(1000, true);
    return Stepwise.<Run>of(
            random -> {
              Shrinkable<IrFunction> function = generator.next(random);
              return new Run(function, Values.inputs(function.value()).next(random));
            },
            Run::smaller)
        .map(Run::value);
  }

  private static List<Type> types(IrFunction function) {
    return function.parameters().stream().map(Parameter::type).toList();
  }

  /** Wraps the first lane to another type, unless the value has that type. */
  private static Constant converted(Constant value, Type type) {
    if (value.type().equals(type) || !type.isModelled()) {
      return value;
    }
    return !value.lanes().isEmpty() && value.lanes().get(0) instanceof Lane.Bits bits
        ? Constant.of(type, bits.signed(value.type().laneWidths().get(0)))
        : Constant.of(type, 0);
  }

  static <D> Arbitrary<WithMember<D>> withMember(
      Domain<D> domain, int width, Function<D, Stream<D>> smallerSets) {
    Generator<WithMember<D>> pairs =
        domain
            .sets(width)
            .flatMap(set -> domain.members(set).map(member -> new WithMember<>(set, member)));

    return new Stepwise<>(
        pairs::next,
        pair -> smaller(pair, domain, smallerSets),
        () ->
            edges(domain.sets(width))
                .map(
                    set ->
                        new WithMember<>(set, edges(domain.members(set)).findFirst().orElseThrow()))
                .toList(),
        width <= WIDEST_LISTED ? pairs.arbitrary().exhaustive() : Optional.empty());
  }

  /**
   * Shrinks both to a plainer number alone, or else the set round its member, or the member in it.
   */
  private static <D> Stream<WithMember<D>> smaller(
      WithMember<D> pair, Domain<D> domain, Function<D, Stream<D>> smallerSets) {
    int width = domain.width(pair.set());
    List<BigInteger> plainer = SetSteps.smaller(width, pair.member()).toList();
    return Stream.of(
            plainer.stream()
                .map(member -> new WithMember<>(domain.hull(width, List.of(member)), member)),
            smallerSets.apply(pair.set()).map(set -> new WithMember<>(set, pair.member())),
            plainer.stream().map(member -> new WithMember<>(pair.set(), member)))
        .flatMap(steps -> steps)
        .filter(smaller -> domain.contains(smaller.set(), smaller.member()));
  }

  private static <T> Stream<T> edges(Generator<T> generator) {
    return generator.arbitrary().edgeCases().suppliers().stream().map(edge -> edge.get().value());
  }
}
