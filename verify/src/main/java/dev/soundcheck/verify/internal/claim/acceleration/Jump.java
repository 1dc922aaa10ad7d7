package dev.soundcheck.verify.internal.claim.acceleration;

import java.math.BigInteger;
import java.util.List;

/**
 * Iterations of a loop that a witness skips. The witness's other inputs leave those iterations out.
 * Where they lead is proved whenever the witness is reproduced.
 *
 * @param inTarget whether the loop is in the target of a pair
 * @param step how many instructions have run when the jump starts, at the loop's header
 * @param iterations how many back edges it takes
 */
public record Jump(boolean inTarget, long step, BigInteger iterations) {
  /** Returns a mismatch's jumps. */
  public static List<Jump> of(JumpOwner owner) {
    return owner.jumps;
  }

  /** Gives jumps to a mismatch that has just been made, and returns it. */
  public static <T extends JumpOwner> T attach(T owner, List<Jump> jumps) {
    ((JumpOwner) owner).jumps = List.copyOf(jumps);
    return owner;
  }

  /** Returns how many of {@code steps} instructions a plain run shares with one that jumps. */
  public static long stepsBefore(List<Jump> jumps, long steps) {
    return jumps.stream().mapToLong(Jump::step).reduce(steps, Math::min);
  }
}
