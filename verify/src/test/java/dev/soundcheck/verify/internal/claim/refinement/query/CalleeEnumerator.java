package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Enumerates everything that a fixed set of callees can do, by depth-first search over the replies
 * that runs ask for. It takes each callee's properties from its own table, not from the attributes
 * that the reader parsed, and shares nothing with the verifier's model of calls.
 */
final class CalleeEnumerator {
  enum Memory {
    NONE,
    READS,
    WRITES
  }

  /** Each takes one i2. The constant's name, in lower case, is the function's. */
  enum Callee {
    EFFECT("i2", Memory.WRITES, true, true, ""),
    TOTAL_EFFECT("i2", Memory.WRITES, false, false, "nounwind willreturn"),
    PRINT("void", Memory.WRITES, true, true, ""),
    NOUNWIND_PRINT("void", Memory.WRITES, false, true, "nounwind"),
    READ("i2", Memory.READS, false, false, "memory(read) nounwind willreturn"),
    PURE("i2", Memory.NONE, false, false, "memory(none) nounwind willreturn"),
    PARTIAL("i2", Memory.NONE, false, true, "memory(none) nounwind"),
    THROWING_READ("i2", Memory.READS, true, false, "memory(read) willreturn"),
    SPECULATABLE("i2", Memory.NONE, false, false, "memory(none) nounwind willreturn speculatable");

    final String result;
    final Memory memory;
    private final boolean unwinds;
    private final boolean diverges;
    private final String attributes;

    Callee(String result, Memory memory, boolean unwinds, boolean diverges, String attributes) {
      this.result = result;
      this.memory = memory;
      this.unwinds = unwinds;
      this.diverges = diverges;
      this.attributes = attributes;
    }

    static Callee named(String name) {
      return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Returns the result type and the name, as a call or a declaration has them. */
    String head() {
      return result + " @" + name().toLowerCase(Locale.ROOT);
    }

    String declaration() {
      return "declare " + head() + "(i2) " + attributes + "\n";
    }

    /** An empty reply is undefined behaviour inside the callee. */
    private List<Optional<Reply>> replies() {
      List<Reply> replies = new ArrayList<>();
      if (result.equals("void")) {
        replies.add(Reply.of(Constant.VOID));
      } else {
        for (Lane lane : BruteForce.lanes(2, true, false)) {
          replies.add(Reply.of(new Constant(new Type.Int(2), List.of(lane))));
        }
      }
      if (unwinds) {
        replies.add(new Reply(Reply.Ending.UNWINDS, Constant.VOID));
      }
      if (diverges) {
        replies.add(new Reply(Reply.Ending.DIVERGES, Constant.VOID));
      }
      List<Optional<Reply>> all = new ArrayList<>(replies.stream().map(Optional::of).toList());
      // A call with side effects must be made by both sides, so its UB would tell nothing.
      if (memory != Memory.WRITES && this != SPECULATABLE) {
        all.add(Optional.empty());
      }
      return all;
    }
  }

  /** What a reply may depend on. */
  private record Question(Callee callee, int earlierEffects, Constant argument) {}

  private static final Map<Callee, List<Optional<Reply>>> REPLIES =
      Stream.of(Callee.values())
          .collect(Collectors.toUnmodifiableMap(callee -> callee, Callee::replies));

  private final Map<Question, Optional<Reply>> table = new LinkedHashMap<>();
  private final List<Integer> picks = new ArrayList<>();

  /**
   * Returns the callee's reply, or nothing for undefined behaviour. A call with side effects
   * replies by its position, since the two sides' arguments there are compared anyway.
   */
  Optional<Reply> reply(Callee callee, int earlierEffects, Constant argument) {
    Question question =
        new Question(
            callee,
            callee.memory == Memory.NONE ? 0 : earlierEffects,
            callee.memory == Memory.WRITES ? Constant.VOID : argument);
    if (!table.containsKey(question)) {
      if (picks.size() == table.size()) {
        picks.add(0);
      }
      table.put(question, REPLIES.get(callee).get(picks.get(table.size())));
    }
    return table.get(question);
  }

  /** Returns whether real callees can reply so: a value in place of poison refines the reply. */
  boolean isMonotone() {
    for (Question vague : table.keySet()) {
      for (Question exact : table.keySet()) {
        if (isPoison(vague.argument())
            && vague.callee() == exact.callee()
            && vague.earlierEffects() == exact.earlierEffects()
            && !isRefinedBy(table.get(vague), table.get(exact))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Moves to the next table of replies, unless this was the last. */
  boolean advance() {
    List<Question> asked = List.copyOf(table.keySet());
    table.clear();
    for (int last = asked.size() - 1; last >= 0; last--) {
      int next = picks.remove(last) + 1;
      if (next < REPLIES.get(asked.get(last).callee()).size()) {
        picks.add(next);
        return true;
      }
    }
    return false;
  }

  private static boolean isRefinedBy(Optional<Reply> vague, Optional<Reply> exact) {
    return vague.isEmpty()
        || vague.equals(exact)
        || (isPoison(vague.get().value())
            && exact.filter(reply -> reply.ending() == Reply.Ending.RETURNS).isPresent());
  }

  private static boolean isPoison(Constant value) {
    return value.lanes().contains(Lane.POISON);
  }
}
