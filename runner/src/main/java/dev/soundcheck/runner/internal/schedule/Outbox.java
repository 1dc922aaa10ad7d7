package dev.soundcheck.runner.internal.schedule;

/**
 * Takes what a running job has to say before it ends. Early results and jobs keep the order in
 * which they are given, and stand before whatever the job returns.
 */
public interface Outbox<R> {
  /** Passes on a result, which is shown as soon as all earlier results are. */
  void result(R result);

  /** Passes on a job, which the next free worker runs. */
  void job(Job<R> job);

  /** Tells the user a line at once, whatever results are still awaited. */
  void remark(String line);

  /** Tells how far the job is, from 0 to 1, and says so in a few words. */
  void progress(double fraction, String status);
}
