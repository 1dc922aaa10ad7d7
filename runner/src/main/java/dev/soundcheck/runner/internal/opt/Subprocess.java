package dev.soundcheck.runner.internal.opt;

import dev.soundcheck.runner.internal.schedule.ShutdownHook;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run of another program, with no shell, under limits on time and output. However the run ends,
 * and also when this process is told to stop, the program and what it started are killed.
 */
public final class Subprocess {
  /** How a run ended. */
  public enum Ending {
    EXITED,
    TIMED_OUT,
    TOO_MUCH_OUTPUT,
    /** This thread or this process was told to stop. */
    INTERRUPTED
  }

  /**
   * What a run left.
   *
   * @param status the exit status, which counts only if the program {@link Ending#EXITED}
   */
  public record Exit(Ending ending, int status, String out, String err) {}

  private static final long POLL_MILLIS = 100;
  private static final long GRACE_MILLIS = 2000;

  private final Process process;
  private final int maxBytes;
  private final Set<ProcessHandle> descendants = new HashSet<>();
  private volatile boolean overflowed;
  private volatile boolean interrupted;

  private Subprocess(Process process, int maxBytes) {
    this.process = process;
    this.maxBytes = maxBytes;
  }

  /**
   * Runs {@code command} on {@code input}.
   *
   * @param maxBytes for standard output, and again for standard error
   * @throws IOException if the program cannot be started
   */
  public static Exit run(ProcessBuilder command, String input, Duration time, int maxBytes)
      throws IOException {
    return run(command, input.getBytes(StandardCharsets.UTF_8), time, maxBytes);
  }

  /** As the other {@code run}, for input that is no text. */
  static Exit run(ProcessBuilder command, byte[] input, Duration time, int maxBytes)
      throws IOException {
    Subprocess running = new Subprocess(command.start(), maxBytes);
    ShutdownHook hook = new ShutdownHook(running::interrupt);
    try {
      return running.finish(input, time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Exit(Ending.INTERRUPTED, -1, "", "");
    } finally {
      running.kill();
      hook.cancel();
    }
  }

  /**
   * Starts {@code command}, whose standard error is read as it comes and may have any length.
   *
   * @param patience how long the program may keep its reader waiting for one line
   * @param maxBytes for standard output
   */
  static Streaming stream(ProcessBuilder command, String input, Duration patience, int maxBytes)
      throws IOException {
    return new Subprocess(command.start(), maxBytes).new Streaming(input, patience);
  }

  /** A running program. It stands still while nobody reads, and that time does not count. */
  final class Streaming implements AutoCloseable {
    private final ShutdownHook hook = new ShutdownHook(Subprocess.this::interrupt);
    private final BufferedReader err = process.errorReader(StandardCharsets.UTF_8);
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Thread outReader = spawn(() -> drain(process.getInputStream(), out));
    private volatile boolean waiting;
    private volatile long lastLine = System.nanoTime();
    private volatile boolean late;

    private Streaming(String input, Duration patience) {
      spawn(() -> feed(input.getBytes(StandardCharsets.UTF_8)));
      spawn(() -> watch(patience));
    }

    /** Returns the next line of standard error, or null at its end. */
    @Nullable String readLine() throws IOException {
      lastLine = System.nanoTime();
      waiting = true;
      String line = err.readLine();
      waiting = line == null;
      return line;
    }

    /** Waits for the end of a program whose last line has been read. */
    Exit finish(String complaints) {
      try {
        process.waitFor();
        outReader.join(GRACE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        interrupt();
      }
      return exit(late || outReader.isAlive(), out, complaints);
    }

    private void watch(Duration patience) {
      try {
        while (!late && !process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          late = waiting && System.nanoTime() - lastLine > patience.toNanos();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      kill();
    }

    @Override
    public void close() throws IOException {
      kill();
      hook.cancel();
      err.close();
    }
  }

  private Exit finish(byte[] input, Duration time) throws InterruptedException {
    long start = System.nanoTime();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    spawn(() -> feed(input));
    Thread outReader = spawn(() -> drain(process.getInputStream(), out));
    Thread errReader = spawn(() -> drain(process.getErrorStream(), err));
    boolean late = false;
    while (!late && !process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      noteDescendants();
      late = System.nanoTime() - start > time.toNanos();
    }
    kill();
    process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS);
    outReader.join(GRACE_MILLIS);
    errReader.join(GRACE_MILLIS);
    // A descendant that was not killed still holds a pipe, so the output may be cut short.
    late |= outReader.isAlive() || errReader.isAlive();
    return exit(late, out, err.toString(StandardCharsets.UTF_8));
  }

  private Exit exit(boolean late, ByteArrayOutputStream out, String err) {
    if (interrupted || overflowed || late) {
      Ending limit = overflowed ? Ending.TOO_MUCH_OUTPUT : Ending.TIMED_OUT;
      return new Exit(interrupted ? Ending.INTERRUPTED : limit, -1, "", "");
    }
    return new Exit(Ending.EXITED, process.exitValue(), out.toString(StandardCharsets.UTF_8), err);
  }

  private static Thread spawn(Runnable work) {
    Thread thread = new Thread(work, "pipe");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private void feed(byte[] input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    } catch (IOException ignored) {
      // The program left without reading it all; its status and output say why.
    }
  }

  private void drain(InputStream pipe, ByteArrayOutputStream into) {
    byte[] buffer = new byte[1 << 16];
    boolean whole = false;
    try (pipe) {
      int count = pipe.read(buffer);
      while (count >= 0 && count <= maxBytes - into.size()) {
        into.write(buffer, 0, count);
        count = pipe.read(buffer);
      }
      whole = count < 0;
    } catch (IOException | OutOfMemoryError e) {
      into.reset();
    }
    if (!whole) {
      overflowed = true;
      kill();
    }
  }

  private void interrupt() {
    interrupted = true;
    kill();
  }

  /**
   * The children of a process that has exited cannot be listed, so they are noted while it runs.
   */
  private synchronized void noteDescendants() {
    if (process.isAlive()) {
      process.descendants().forEach(descendants::add);
    }
  }

  /** Kills through handles, since killing the process itself would close pipes not yet read. */
  private synchronized void kill() {
    noteDescendants();
    if (process.isAlive()) {
      process.toHandle().destroyForcibly();
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
