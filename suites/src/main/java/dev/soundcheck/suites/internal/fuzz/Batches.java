package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.runner.internal.result.UsageException;
import java.time.Duration;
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

  /** What became of one function: the claims about it, or else the run that it alone broke. */
  record Answer(IrFunction function, FuzzTarget.Claims claims, Optional<OptResult> breakdown) {}

  /**
   * Gives each run of {@code opt} that {@code time}, or if it is zero, one that suits the batch.
   */
  Batches(Opt opt, FuzzTarget subject, Duration time) {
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

  /** Returns the answer for one function, in a module of its own and under its own name. */
  Answer askAsNamed(IrFunction function) {
    return isolate(List.of(function)).get(0);
  }

  /** Functions from different files may declare one name in different ways, and then must part. */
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

  private List<Answer> isolate(List<IrFunction> functions) {
    Opt limited =
        opt.withTime(
            time.isZero() ? START_UP.plus(PER_FUNCTION.multipliedBy(functions.size())) : time);
    OptResult result = subject.run(limited, IrPrinter.print(functions));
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
