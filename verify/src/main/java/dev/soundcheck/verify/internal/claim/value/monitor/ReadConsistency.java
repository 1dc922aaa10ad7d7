package dev.soundcheck.verify.internal.claim.value.monitor;

import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.MemoryEffects.Access;
import dev.soundcheck.ir.MemoryEffects.Location;
import dev.soundcheck.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the replies of callees that only read memory realisable. The interpreter lets each call
 * with side effects change every later reply. But a callee repeats its reply until some call may
 * write what it reads, and the caller's own attributes limit both.
 */
final class ReadConsistency {
  private final IrFunction function;

  /** The replies that still hold, by the effects of the call that got them. */
  private final Map<MemoryEffects, Map<Question, Reply>> known = new HashMap<>();

  private record Question(String callee, Type result, List<Constant> arguments) {
    Question(CallEvent call) {
      this(call.callee(), call.instruction().type(), call.values());
    }
  }

  ReadConsistency(IrFunction function) {
    this.function = function;
  }

  /** Returns the earlier reply that a call must repeat, if there is one. */
  Optional<Reply> expected(CallEvent call) {
    return Optional.ofNullable(known.get(Permissions.effects(function, call.instruction())))
        .map(replies -> replies.get(new Question(call)));
  }

  /** Notes a call and its reply. */
  void answered(CallEvent call, Reply reply) {
    MemoryEffects effects = Permissions.effects(function, call.instruction());
    if (effects.mayWrite()) {
      known.keySet().removeIf(reader -> overwrites(effects, reader));
    } else {
      known.computeIfAbsent(effects, unused -> new HashMap<>()).put(new Question(call), reply);
    }
  }

  /** Notes a store, which may write whatever the function can reach. */
  void stored() {
    MemoryEffects reachable = MemoryEffects.UNKNOWN.with(Location.INACCESSIBLEMEM, Access.NONE);
    known.keySet().removeIf(reader -> overwrites(reachable, reader));
  }

  private static boolean overwrites(MemoryEffects writer, MemoryEffects reader) {
    MemoryEffects writes = writer.intersect(MemoryEffects.of(Access.WRITE));
    return Arrays.stream(Location.values())
        .anyMatch(at -> writes.access(at) != Access.NONE && reader.access(at) != Access.NONE);
  }
}
