package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

  private InputPasses() {}

  /** Returns inputs, no more complex, that break the claim too, in at most {@code steps}. */
  public static Inputs shrink(Inputs inputs, Predicate<Inputs> breaks, int steps) {
    return new GreedyReducer<>(all(), Size::of, steps).run(inputs, breaks);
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
    return Optional.of(new Inputs(inputs.arguments(), replies, pure, loads, inputs.choices()));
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
    return reply.ending() == Reply.Ending.RETURNS
        ? Simpler.than(reply.value()).stream().map(Reply::of).toList()
        : List.of(Reply.of(reply.value()));
  }

  private static List<Inputs.PureReply> simpler(Inputs.PureReply entry) {
    return simpler(entry.reply()).stream()
        .map(reply -> new Inputs.PureReply(entry.callee(), entry.epoch(), entry.arguments(), reply))
        .toList();
  }

  private static List<BigInteger> simpler(BigInteger choice) {
    return Stream.of(BigInteger.ZERO, BigInteger.ONE, choice.shiftRight(1))
        .filter(other -> other.compareTo(choice) < 0)
        .distinct()
        .toList();
  }
}
