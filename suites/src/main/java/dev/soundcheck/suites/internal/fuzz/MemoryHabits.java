package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Recognises the departure from the LangRef that runs through LLVM's passes on memory: they take no
 * byte to be poison. So they widen a load or turn a {@code memcpy} into one, which spreads a poison
 * byte over the whole value, and they drop a store of undef over poison. All this is one cause, so
 * that rarer causes stand out.
 */
final class MemoryHabits {
  static final String POISON_BYTES = "a pass that overlooks poison bytes in memory";

  private MemoryHabits() {}

  /** Returns whether the witness needs its poison bytes, and no witness without poison is found. */
  static boolean explain(Refutation refutation, Verifier verifier) {
    if (!(refutation instanceof Mismatch mismatch)) {
      return false;
    }
    Inputs plain = withoutPoisonBytes(mismatch.witness());
    return !plain.equals(mismatch.witness())
        && new Mismatch(mismatch.claim(), plain, mismatch.steps()).reproduce().isEmpty()
        && verifier
                .withOptions(verifier.options().toBuilder().poisonInputs(false).build())
                .check(mismatch.claim())
                .verdict()
            != Verdict.REFUTED;
  }

  private static Inputs withoutPoisonBytes(Inputs inputs) {
    return new Inputs(
        inputs.arguments(),
        inputs.replies().stream().map(MemoryHabits::withoutPoisonBytes).toList(),
        inputs.pureReplies().stream()
            .map(
                pure ->
                    new Inputs.PureReply(
                        pure.callee(),
                        pure.epoch(),
                        pure.arguments(),
                        withoutPoisonBytes(pure.reply()),
                        pure.given()))
            .toList(),
        inputs.loads(),
        inputs.choices(),
        inputs.memory().stream().map(MemoryHabits::withoutPoisonBytes).toList());
  }

  private static Reply withoutPoisonBytes(Reply reply) {
    return new Reply(
        reply.ending(),
        reply.value(),
        reply.writes().stream()
            .map(write -> new Reply.Write(write.pointer(), plain(write.value())))
            .toList());
  }

  private static MemoryBlock withoutPoisonBytes(MemoryBlock block) {
    SortedMap<Long, MemoryByte> bytes = new TreeMap<>(block.bytes());
    bytes.replaceAll((offset, held) -> plain(held));
    return new MemoryBlock(
        block.id(),
        block.global(),
        block.address(),
        block.size(),
        block.kind(),
        bytes,
        plain(block.fill()));
  }

  private static MemoryByte plain(MemoryByte held) {
    return held.poison() ? MemoryByte.of(0) : held;
  }
}
