package dev.soundcheck.verify.internal.claim.acceleration;

import java.util.List;

/**
 * The part of a mismatch that holds its jumps. It has no public member, so that a mismatch offers
 * users none: soundcheck reaches it through {@link Jump#of}.
 */
public abstract class JumpOwner {
  volatile List<Jump> jumps = List.of();

  protected JumpOwner() {}
}
