package dev.soundcheck.runner.internal.opt;

import dev.soundcheck.runner.internal.result.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** LLVM's {@code opt}, of any version from 13 on. Many threads may share an instance. */
public final class Opt {
  /** The time that one run of {@code opt} gets, unless the user gives another. */
  public static final Duration DEFAULT_TIME = Duration.ofSeconds(60);

  /** The most that one run may print on each stream, which is the most that can be read back. */
  public static final int MAX_OUTPUT_BYTES = 64 << 20;

  private static final Pattern VERSION = Pattern.compile("LLVM version ((\\d{1,4})[\\w.+-]*)");

  private static final String OPAQUE_POINTERS = "-opaque-pointers";

  /** The release in which opaque pointers need that flag. */
  private static final int OPTIONAL_OPAQUE_POINTERS = 14;

  /** The first release whose bare instcombine checks for a fixpoint. */
  private static final int FIXPOINT_CHECK = 18;

  /** The status of a process that Ctrl-C ended, as it does every process of the terminal. */
  private static final int STATUS_AFTER_SIGINT = 130;

  /**
   * A release of LLVM.
   *
   * @param text such as {@code 14.0.6}
   */
  public record Version(int major, String text) {}

  private final String executable;
  private final Duration time;
  private final int maxBytes;
  private final AtomicBoolean checksFixpoint;
  private @Nullable Version version;

  /** Names a program, by its path or for a search of {@code PATH}. Nothing is started yet. */
  public Opt(String executable) {
    this(executable, DEFAULT_TIME, MAX_OUTPUT_BYTES, new AtomicBoolean());
  }

  private Opt(String executable, Duration time, int maxBytes, AtomicBoolean checksFixpoint) {
    this.executable = executable;
    this.time = time;
    this.maxBytes = maxBytes;
    this.checksFixpoint = checksFixpoint;
  }

  /** Returns the same program with another limit on the time of one run. */
  public Opt withTime(Duration limit) {
    return new Opt(executable, limit, maxBytes, checksFixpoint);
  }

  /** Returns the same program, with a run limited to {@code limit} unless its limit is lower. */
  public Opt withTimeAtMost(Duration limit) {
    return limit.compareTo(time) < 0 ? withTime(limit) : this;
  }

  /** Returns the same program with another limit on what one run prints on each stream. */
  public Opt withMaxOutput(int bytes) {
    return new Opt(executable, time, bytes, checksFixpoint);
  }

  /** Returns the limit on the time of one run. */
  public Duration time() {
    return time;
  }

  /** Returns the program as the user named it. */
  public String executable() {
    return executable;
  }

  /**
   * Returns the version, for which the program is asked once.
   *
   * @throws dev.soundcheck.runner.internal.result.UsageException if it cannot be run, or gives no
   *     version of LLVM
   */
  public synchronized Version version() {
    if (version == null) {
      OptResult result = run("", List.of("--version"));
      if (!result.succeeded()) {
        throw new UsageException(result.problem());
      }
      Matcher found = VERSION.matcher(result.out() + result.err());
      if (!found.find()) {
        throw new UsageException(
            executable + " --version names no version of LLVM; give --opt the path of LLVM's opt");
      }
      version = new Version(Integer.parseInt(found.group(2)), found.group(1));
    }
    return version;
  }

  /** Runs {@code passes} on a module's text; the new text is {@link OptResult#out()}. */
  public OptResult transform(String module, String passes) {
    // Since LLVM 18 a bare instcombine aborts if a second round would change more. That check
    // serves LLVM's own tests, and says nothing about whether the first round was right.
    if (!checksFixpoint.get()) {
      OptResult result = run(module, List.of("-S", "-passes=" + passes));
      if (result.succeeded() || !result.err().contains("did not reach a fixpoint")) {
        return result;
      }
      checksFixpoint.set(true);
    }
    return run(module, List.of("-S", "-passes=" + pipeline(passes)));
  }

  /** Returns {@code passes} as {@link #transform} now spells them. */
  public String pipeline(String passes) {
    return checksFixpoint.get() ? withoutFixpointCheck(passes) : passes;
  }

  private static String withoutFixpointCheck(String passes) {
    return passes.replaceAll("(?<![\\w-])instcombine(?![\\w<-])", "$0<no-verify-fixpoint>");
  }

  /** Reads bitcode; its text is {@link OptResult#out()}. */
  public OptResult disassemble(byte[] bitcode) {
    return start(bitcode, List.of("-S"));
  }

  /** Returns the flags that this {@code opt} needs before it reads {@code module}. */
  public List<String> flagsFor(String module) {
    return version().major() == OPTIONAL_OPAQUE_POINTERS
            && needsOpaquePointers(start(module, List.of("-disable-output")))
        ? List.of(OPAQUE_POINTERS)
        : List.of();
  }

  /** Starts {@code passes} on a module, and leaves what {@code opt} logs to be read as it comes. */
  public OptLog follow(String module, String passes, List<String> flags) throws IOException {
    List<String> arguments = new ArrayList<>(flagsFor(module));
    arguments.addAll(flags);
    arguments.add(
        "-passes=" + (version().major() >= FIXPOINT_CHECK ? withoutFixpointCheck(passes) : passes));
    return new OptLog(Subprocess.stream(command(arguments), module, time, maxBytes), this::ended);
  }

  /** Runs passes such as {@code print<scalar-evolution>}, which write {@link OptResult#err()}. */
  public OptResult print(String module, String passes) {
    return run(module, List.of("-disable-output", "-passes=" + passes));
  }

  /** Runs the program with {@code input} on its standard input. No failure of it is thrown. */
  public OptResult run(String input, List<String> arguments) {
    OptResult result = start(input, arguments);
    if (needsOpaquePointers(result)) {
      return start(input, Stream.concat(Stream.of(OPAQUE_POINTERS), arguments.stream()).toList());
    }
    return result;
  }

  @Override
  public String toString() {
    return executable;
  }

  /** LLVM 14 reads today's pointers only when it is told to. */
  private static boolean needsOpaquePointers(OptResult result) {
    return result.ending() == OptResult.Ending.REJECTED
        && result.err().contains("only supported in -opaque-pointers mode");
  }

  private ProcessBuilder command(List<String> arguments) {
    ProcessBuilder command = new ProcessBuilder(executable);
    command.command().addAll(arguments);
    // After a crash LLVM would spend seconds on naming the frames of its stack.
    command.environment().put("LLVM_DISABLE_SYMBOLIZATION", "1");
    return command;
  }

  private OptResult start(String input, List<String> arguments) {
    return start(input.getBytes(StandardCharsets.UTF_8), arguments);
  }

  private OptResult start(byte[] input, List<String> arguments) {
    try {
      return ended(Subprocess.run(command(arguments), input, time, maxBytes));
    } catch (IOException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst(".*error=\\d+, ", "");
      String problem = "cannot run " + executable + " (" + cause + ")";
      return failed(OptResult.Ending.MISSING, problem + "; give --opt the path of LLVM's opt");
    }
  }

  private OptResult ended(Subprocess.Exit exit) {
    return switch (exit.ending()) {
      case EXITED -> exited(exit);
      case TIMED_OUT ->
          failed(
              OptResult.Ending.TIMED_OUT,
              executable + " was stopped after " + time.toMillis() / 1000.0 + " s");
      case TOO_MUCH_OUTPUT ->
          failed(
              OptResult.Ending.TOO_MUCH_OUTPUT,
              executable + " was stopped after printing more than " + size(maxBytes));
      case INTERRUPTED -> failed(OptResult.Ending.INTERRUPTED, executable + " was interrupted");
    };
  }

  private OptResult exited(Subprocess.Exit exit) {
    if (exit.status() == 0) {
      return new OptResult(OptResult.Ending.FINISHED, exit.out(), exit.err(), "");
    }
    if (exit.status() == STATUS_AFTER_SIGINT) {
      return failed(OptResult.Ending.INTERRUPTED, executable + " was interrupted");
    }
    boolean rejected = exit.status() == 1 && !exit.err().contains("LLVM ERROR:");
    String what = rejected ? " refused the input" : " crashed with status " + exit.status();
    return new OptResult(
        rejected ? OptResult.Ending.REJECTED : OptResult.Ending.CRASHED,
        exit.out(),
        exit.err(),
        executable + what + complaint(exit.err()));
  }

  /** Returns the line that says most: an error or a failed assertion, or else the first. */
  private static String complaint(String err) {
    List<String> lines =
        err.lines().filter(line -> !line.isBlank() && !line.startsWith("PLEASE submit")).toList();
    return lines.stream()
        .filter(line -> line.matches("(?is).*(error:|assertion |unreachable executed).*"))
        .findFirst()
        .or(() -> lines.stream().findFirst().filter(line -> !line.startsWith("Stack dump")))
        .map(line -> line.replaceFirst("^\\S*opt[\\w.-]*: ", "").replace("<stdin>:", "line "))
        .map(line -> ": " + (line.length() > 300 ? line.substring(0, 300) + "..." : line))
        .orElse("");
  }

  private static String size(int bytes) {
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : bytes + " bytes";
  }

  private static OptResult failed(OptResult.Ending ending, String problem) {
    return new OptResult(ending, "", "", problem);
  }
}
