package dev.soundcheck.runner.internal.schedule;

/** An action for when this process is told to stop, as by Ctrl-C. */
public final class ShutdownHook {
  private final Thread thread;

  /** Registers {@code action}, or runs it at once if the process is already stopping. */
  public ShutdownHook(Runnable action) {
    thread = new Thread(action);
    try {
      Runtime.getRuntime().addShutdownHook(thread);
    } catch (IllegalStateException stopping) {
      action.run();
    }
  }

  /** Withdraws the action, unless it has begun. */
  public void cancel() {
    try {
      Runtime.getRuntime().removeShutdownHook(thread);
    } catch (IllegalStateException ignored) {
      // The process is stopping, so the action runs.
    }
  }
}
