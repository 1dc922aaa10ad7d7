package dev.soundcheck.verify.internal.engine.z3;

import com.microsoft.z3.Native;
import java.util.function.Supplier;

/** Lets another thread stop one query, and never touches a context that the query has let go. */
final class Interrupter {
  private static final long NO_CONTEXT = 0;

  private long context = NO_CONTEXT;
  private volatile boolean fired;

  /** Does work in {@code target}, during which {@link #fire} reaches that context. */
  <T> T during(long target, Supplier<T> work) {
    aim(target);
    try {
      return work.get();
    } finally {
      aim(NO_CONTEXT);
    }
  }

  /** Asks Z3 to stop. Z3 forgets a request that comes before its search begins, so repeat it. */
  synchronized void fire() {
    fired = true;
    if (context != NO_CONTEXT) {
      Native.interrupt(context);
    }
  }

  boolean hasFired() {
    return fired;
  }

  private synchronized void aim(long target) {
    context = target;
  }
}
