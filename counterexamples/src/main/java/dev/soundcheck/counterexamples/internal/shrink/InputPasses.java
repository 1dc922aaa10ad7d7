package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Simplifies a witness: fewer oracle answers, values nearer zero, and poison and undef only where
 * needed.
 */
public final class InputPasses {
  /** How many entries of a long list are edited one at a time. */
  private static final int MOST_PLACES = 16;

  /**
   * How many times more candidates a witness with memory gets. Most are no smaller, and not run.
   */
  private static final int MEMORY_FACTOR = 4;

  private InputPasses() {}

  /**
   * Returns inputs, no more complex, that break the claim too, in about {@code steps}.
   *
   * @param functions those that run on the inputs' memory, if there is any
   */
  public static Inputs shrink(
      List<IrFunction> functions, Inputs inputs, Predicate<Inputs> breaks, int steps) {
    if (functions.stream().noneMatch(Pointers::occurIn)) {
      return new GreedyReducer<>(all(), Size::of, steps).run(inputs, breaks);
    }
    MemoryPasses memory = new MemoryPasses(functions);
    List<Pass<Inputs>> passes = new ArrayList<>(memory.all());
    passes.addAll(all());
    Inputs whole = memory.withEveryBlock(inputs);
    Inputs small =
        new GreedyReducer<>(
                passes, next -> memory.size(next).then(Size.of(next)), MEMORY_FACTOR * steps)
            .run(whole.equals(inputs) || breaks.test(whole) ? whole : inputs, breaks);
    Inputs renumbered = memory.renumber(small);
    return !renumbered.equals(small) && breaks.test(renumbered) ? renumbered : small;
  }

  /** Returns the passes, for {@link Size#of(Inputs)}. */
  public static List<Pass<Inputs>> all() {
    Pass<List<Reply>> replies = entries(InputPasses::simpler, true);
    Pass<List<Inputs.PureReply>> pure = entries(InputPasses::simpler, true);
    Pass<List<Constant>> loads = entries(Simpler::than, true);
    Pass<List<Constant>> arguments = entries(Simpler::thanInput, false);
    Pass<List<BigInteger>> choices = entries(InputPasses::simpler, true);
    return List.of(
        replies.within(Inputs::replies, (i, list) -> with(i, list, i.pureReplies(), i.loads())),
        pure.within(Inputs::pureReplies, (i, list) -> with(i, i.replies(), list, i.loads())),
        loads.within(Inputs::loads, (i, list) -> with(i, i.replies(), i.pureReplies(), list)),
        choices.within(Inputs::choices, (i, list) -> Optional.of(i.withChoices(list))),
        arguments.within(Inputs::arguments, (i, list) -> Optional.of(i.withArguments(list))));
  }

  private static Optional<Inputs> with(
      Inputs inputs, List<Reply> replies, List<Inputs.PureReply> pure, List<Constant> loads) {
    return Optional.of(
        new Inputs(inputs.arguments(), replies, pure, loads, inputs.choices(), inputs.memory()));
  }

  private static <E> Pass<List<E>> entries(Function<E, List<E>> simpler, boolean removable) {
    return list -> {
      List<Supplier<Optional<List<E>>>> candidates = new ArrayList<>();
      for (int count = removable ? list.size() : 0; count > 0; count /= 2) {
        int removed = count;
        candidates.add(() -> Optional.of(list.subList(0, list.size() - removed)));
        candidates.add(() -> Optional.of(list.subList(removed, list.size())));
      }
      for (int i = 0; i < (removable ? Math.min(list.size(), MOST_PLACES) : list.size()); i++) {
        int place = i;
        candidates.addAll(
            Pass.over(
                simpler.apply(list.get(place)),
                entry -> {
                  List<E> edited = new ArrayList<>(list);
                  edited.set(place, entry);
                  return Optional.of(edited);
                }));
      }
      return candidates;
    };
  }

  private static List<Reply> simpler(Reply reply) {
    List<Reply> simpler = new ArrayList<>();
    simpler(reply.writes())
        .forEach(writes -> simpler.add(new Reply(reply.ending(), reply.value(), writes)));
    (reply.ending() == Reply.Ending.RETURNS ? Simpler.than(reply.value()) : List.of(reply.value()))
        .forEach(value -> simpler.add(new Reply(Reply.Ending.RETURNS, value, reply.writes())));
    return simpler;
  }

  private static List<Inputs.PureReply> simpler(Inputs.PureReply entry) {
    BiFunction<Reply, List<Reply.Write>, Inputs.PureReply> with =
        (reply, given) ->
            new Inputs.PureReply(entry.callee(), entry.epoch(), entry.arguments(), reply, given);
    return Stream.concat(
            simpler(entry.reply()).stream().map(reply -> with.apply(reply, entry.given())),
            simpler(entry.given()).stream().map(given -> with.apply(entry.reply(), given)))
        .toList();
  }

  private static List<List<Reply.Write>> simpler(List<Reply.Write> writes) {
    Pass<List<Reply.Write>> pass =
        entries(
            write ->
                MemoryPasses.simpler(write.value()).stream()
                    .map(value -> new Reply.Write(write.pointer(), value))
                    .toList(),
            true);
    return pass.candidates(writes).stream().flatMap(candidate -> candidate.get().stream()).toList();
  }

  private static List<BigInteger> simpler(BigInteger choice) {
    return Stream.of(BigInteger.ZERO, BigInteger.ONE, choice.shiftRight(1))
        .filter(other -> other.compareTo(choice) < 0)
        .distinct()
        .toList();
  }
}
