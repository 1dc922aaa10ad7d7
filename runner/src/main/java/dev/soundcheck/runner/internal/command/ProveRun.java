package dev.soundcheck.runner.internal.command;

import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.Checker;
import dev.soundcheck.runner.internal.check.ClaimTasks;
import dev.soundcheck.runner.internal.check.ForeignRuleTasks;
import dev.soundcheck.runner.internal.check.PairTasks;
import dev.soundcheck.runner.internal.check.RuleTasks;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Remarks;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks the rules, pairs and claims in a set of files. */
public final class ProveRun {
  private static final String SOURCE_SUFFIX = ".src.ll";
  private static final String TARGET_SUFFIX = ".tgt.ll";
  private static final Pattern ARROW = Pattern.compile("(?md)^[ \\t]*+=>");

  private final Checker checker;
  private final NameFilter names;
  private final Semantics semantics;
  private final InputStream standardInput;
  private final PairTasks pairs;
  private final Remarks remarks = new Remarks();

  private volatile boolean sawRule;

  /** Prepares one run. */
  public ProveRun(
      Checker checker, NameFilter names, Semantics semantics, InputStream standardInput) {
    this.semantics = semantics;
    this.checker = checker;
    this.names = names;
    this.standardInput = standardInput;
    this.pairs = new PairTasks(checker::check, names);
  }

  /**
   * Lists the files that {@code paths} name or hold. A target file is left out if its source is
   * there, so a pair counts once, also when the list is cut into shards.
   */
  public static List<InputFile> find(List<String> paths) {
    return find(paths, ".ll", ".opt");
  }

  /** As {@link #find(List)}, where a folder is searched for these suffixes. */
  public static List<InputFile> find(List<String> paths, String... suffixes) {
    List<InputFile> files = InputFile.find(paths, suffixes);
    Set<String> all = new HashSet<>();
    for (InputFile file : files) {
      all.add(file.name());
    }
    files.removeIf(
        file -> file.name().endsWith(TARGET_SUFFIX) && all.contains(sibling(file).name()));
    return files;
  }

  /** Checks {@code files}. */
  public void run(List<InputFile> files, OrderedExecutor executor, Sink sink) {
    Cores cores = new Cores(executor.threads());
    List<Task> tasks = new ArrayList<>();
    for (InputFile file : files) {
      tasks.add(Task.expanding(file.origin(), () -> tasksOf(file, cores)));
    }
    executor.run(tasks, sink);
    remarks.tell(sink);
  }

  /** Returns whether the run has met a rule. */
  public boolean sawRule() {
    return sawRule;
  }

  static boolean holdsRules(InputFile file, SourceText text) {
    return file.name().endsWith(".opt")
        || (!file.name().endsWith(".ll") && ARROW.matcher(text.text()).find());
  }

  private List<Task> tasksOf(InputFile file, Cores cores) {
    SourceText text = file.read(standardInput);
    if (isSibling(file)) {
      requireLlvm();
      List<Task> tasks = siblings(file, text, standardInput, pairs, remarks);
      return tasks.isEmpty() ? file.nothingToCheck(InputFile.NO_FUNCTION, names, remarks) : tasks;
    }
    boolean isRules = holdsRules(file, text);
    List<Task> tasks = isRules ? rules(text, cores) : functions(IrReader.read(text));
    if (!tasks.isEmpty()) {
      if (isRules) {
        sawRule = true;
      }
      return tasks;
    }
    if (text.text().isBlank()) {
      return file.nothingToCheck("the input is empty; write a fold in it", names, remarks);
    }
    return file.nothingToCheck(
        isRules
            ? "there is no rule; a rule is a source, a line with =>, and a target"
            : "there is no @src with a @tgt and no '; claim:' comment; to compare two files, use"
                + " validate",
        names,
        remarks);
  }

  private List<Task> rules(SourceText text, Cores cores) {
    return semantics == Semantics.LLVM
        ? RuleTasks.proving(text, checker, names, cores)
        : ForeignRuleTasks.proving(text, semantics, checker, names, cores);
  }

  private void requireLlvm() {
    if (semantics != Semantics.LLVM) {
      throw new UsageException(
          "--semantics " + semantics + " is for rules, and this is LLVM's IR; write it as a rule");
    }
  }

  private List<Task> functions(IrModule module) {
    requireLlvm();
    List<Task> tasks = new ArrayList<>(pairs.within(module));
    tasks.addAll(ClaimTasks.within(module, checker, names));
    tasks.sort(Comparator.comparingInt(task -> task.origin().line()));
    return tasks;
  }

  /** Returns whether a file holds one side of its pairs. */
  static boolean isSibling(InputFile file) {
    return file.name().endsWith(SOURCE_SUFFIX) || file.name().endsWith(TARGET_SUFFIX);
  }

  static List<Task> siblings(
      InputFile file,
      SourceText text,
      InputStream standardInput,
      PairTasks pairs,
      Remarks remarks) {
    InputFile other = sibling(file);
    if (!Files.exists(other.path())) {
      throw new UsageException("there is no " + other.name() + " to compare it with");
    }
    SourceText otherText = other.read(standardInput);
    boolean isSource = file.name().endsWith(SOURCE_SUFFIX);
    IrModule before = IrReader.read(isSource ? text : otherText);
    return pairs.across(before, IrReader.read(isSource ? otherText : text), remarks);
  }

  private static InputFile sibling(InputFile file) {
    String stem = file.name().substring(0, file.name().length() - SOURCE_SUFFIX.length());
    return new InputFile(
        stem + (file.name().endsWith(SOURCE_SUFFIX) ? TARGET_SUFFIX : SOURCE_SUFFIX), file.named());
  }
}
