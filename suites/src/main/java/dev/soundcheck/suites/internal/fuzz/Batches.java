package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.UsageException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Asks {@code opt} about many functions at once, and finds those that make it crash or hang. */
final class Batches {
  private static final Duration START_UP = Duration.ofSeconds(5);
  private static final Duration PER_FUNCTION = Duration.ofMillis(10);

  private final Opt opt;
  private final FuzzTarget subject;
  private final Duration time;
  private final Instant deadline;

  /**
   * The campaign's time ended before {@code opt} answered, which says nothing about {@code opt}.
   */
  static final class OutOfTime extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** What became of one function: the claims about it, or else how {@code opt} failed on it. */
  record Answer(IrFunction function, FuzzTarget.Claims claims, Optional<OptResult> breakdown) {}

  /**
   * Prepares to run {@code opt}. Any run may throw {@link OutOfTime}.
   *
   * @param time for one run of {@code opt}; zero for a time that grows with the batch
   * @param deadline at which the campaign ends
   */
  Batches(Opt opt, FuzzTarget subject, Duration time, Instant deadline) {
    this.deadline = deadline;
    this.time = time;
    this.opt = opt;
    this.subject = subject;
  }

  /**
   * Returns an answer for each function, in order.
   *
   * @throws CancellationException if the user interrupted {@code opt}
   */
  List<Answer> ask(List<IrFunction> functions) {
    Answer[] answers = new Answer[functions.size()];
    for (List<Integer> module : modules(functions)) {
      List<IrFunction> named = new ArrayList<>();
      for (int index : module) {
        IrFunction function = functions.get(index);
        named.add(function.withDeclaration(function.declaration().withName("case." + index)));
      }
      Iterator<Answer> found = isolate(named).iterator();
      module.forEach(index -> answers[index] = found.next());
    }
    return List.of(answers);
  }

  /** As {@link #ask}, but with no answer at all once the campaign's time has ended. */
  List<Answer> askInTime(List<IrFunction> functions) {
    try {
      return hasTime() ? ask(functions) : List.of();
    } catch (OutOfTime e) {
      return List.of();
    }
  }

  boolean hasTime() {
    return Instant.now().isBefore(deadline);
  }

  /** Returns the answer for one function, in a module of its own and under its own name. */
  Answer askAsNamed(IrFunction function) {
    return isolate(List.of(function)).get(0);
  }

  /** Groups the functions into modules, none of which declares one name in two ways. */
  private static List<List<Integer>> modules(List<IrFunction> functions) {
    List<List<Integer>> modules = new ArrayList<>();
    List<Map<String, Object>> declared = new ArrayList<>();
    for (int index = 0; index < functions.size(); index++) {
      Map<String, Object> needs = needs(functions.get(index));
      int home = 0;
      while (home < modules.size() && !agree(declared.get(home), needs)) {
        home++;
      }
      if (home == modules.size()) {
        modules.add(new ArrayList<>());
        declared.add(new HashMap<>());
      }
      modules.get(home).add(index);
      declared.get(home).putAll(needs);
    }
    return modules;
  }

  private static Map<String, Object> needs(IrFunction function) {
    Map<String, Object> needs = new HashMap<>(Map.of("byte order", function.bigEndian()));
    if (Pointers.occurIn(function)) {
      needs.put("target", List.of(function.dataLayout(), function.triple()));
      function.globals().forEach((name, global) -> needs.put("the global " + name, global));
    }
    for (Instruction instruction : function.instructions()) {
      if (instruction.detail() instanceof Detail.Call call) {
        needs.put("@" + call.callee().name(), call.callee());
      }
    }
    return needs;
  }

  private static boolean agree(Map<String, Object> module, Map<String, Object> needs) {
    return needs.entrySet().stream()
        .allMatch(
            need -> module.getOrDefault(need.getKey(), need.getValue()).equals(need.getValue()));
  }

  /** Returns the version of {@code opt}, within the time of a run on no function. */
  Opt.Version version() {
    try {
      return limited(0).version();
    } catch (UsageException e) {
      requireTime();
      throw e;
    }
  }

  /** Runs {@code opt} once on a module of {@code functions}. */
  OptResult run(List<IrFunction> functions) {
    String module =
        functions.stream().anyMatch(Pointers::occurIn)
            ? OlderSyntax.print(functions, opt.version().major())
            : IrPrinter.print(functions);
    OptResult result = subject.run(limited(functions.size()), module);
    if (result.ending() == OptResult.Ending.TIMED_OUT) {
      requireTime();
    }
    return result;
  }

  private Opt limited(int functions) {
    requireTime();
    Duration limit = time.isZero() ? START_UP.plus(PER_FUNCTION.multipliedBy(functions)) : time;
    return opt.withTime(limit).withTimeAtMost(Duration.between(Instant.now(), deadline));
  }

  private void requireTime() {
    if (!hasTime()) {
      throw new OutOfTime();
    }
  }

  /** Runs {@code opt}, and on a failure splits the batch until each culprit is alone. */
  private List<Answer> isolate(List<IrFunction> functions) {
    OptResult result = run(functions);
    List<Answer> answers = new ArrayList<>();
    switch (result.ending()) {
      case INTERRUPTED -> throw new CancellationException(result.problem());
      case MISSING -> throw new UsageException(result.problem());
      case FINISHED -> {
        Iterator<FuzzTarget.Claims> claims = subject.read(functions, result).iterator();
        functions.forEach(
            function -> answers.add(new Answer(function, claims.next(), Optional.empty())));
      }
      case REJECTED, CRASHED, TIMED_OUT, TOO_MUCH_OUTPUT -> {
        if (functions.size() == 1) {
          return List.of(new Answer(functions.get(0), verifier -> List.of(), Optional.of(result)));
        }
        // Only the part with the culprit waits for the time limit, so many parts waste little.
        int part = (functions.size() + 7) / 8;
        for (int from = 0; from < functions.size(); from += part) {
          answers.addAll(isolate(functions.subList(from, Math.min(from + part, functions.size()))));
        }
      }
    }
    return answers;
  }
}
