package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Spells passes as {@code --passes} does, where the pass manager's log names their classes. */
final class PassNames {
  /** The names that are not their class's name in another case. */
  private static final Map<String, String> IRREGULAR =
      Map.ofEntries(
          Map.entry("AlwaysInliner", "always-inline"),
          Map.entry("ArgumentPromotion", "argpromotion"),
          Map.entry("ConstantHoisting", "consthoist"),
          Map.entry("ConstantMerge", "constmerge"),
          Map.entry("ControlHeightReduction", "chr"),
          Map.entry("CorrelatedValuePropagation", "correlated-propagation"),
          Map.entry("DeadArgumentElimination", "deadargelim"),
          Map.entry("EliminateAvailableExternally", "elim-avail-extern"),
          Map.entry("EntryExitInstrumenter", "ee-instrument"),
          Map.entry("ForceFunctionAttrs", "forceattrs"),
          Map.entry("IndVarSimplify", "indvars"),
          Map.entry("InferFunctionAttrs", "inferattrs"),
          Map.entry("Inliner", "inline"),
          Map.entry("LoopFullUnroll", "loop-unroll-full"),
          Map.entry("LoopIdiomRecognize", "loop-idiom"),
          Map.entry("LoopLoadElimination", "loop-load-elim"),
          Map.entry("LoopStrengthReduce", "loop-reduce"),
          Map.entry("LowerExpectIntrinsic", "lower-expect"),
          Map.entry("MemProfRemoveInfo", "memprof-remove-attributes"),
          Map.entry("MergeFunctions", "mergefunc"),
          Map.entry("MergedLoadStoreMotion", "mldst-motion"),
          Map.entry("ModuleInliner", "module-inline"),
          Map.entry("PartialInliner", "partial-inliner"),
          Map.entry("PostOrderFunctionAttrs", "function-attrs"),
          Map.entry("Promote", "mem2reg"),
          Map.entry("RegToMem", "reg2mem"),
          Map.entry("ReversePostOrderFunctionAttrs", "rpo-function-attrs"),
          Map.entry("Sinking", "sink"),
          Map.entry("StraightLineStrengthReduce", "slsr"),
          Map.entry("Verifier", "verify"),
          Map.entry("WarnMissedTransformations", "transform-warning"));

  private final Opt opt;
  private final String pipeline;
  private final Map<String, String> byLetters = new HashMap<>();
  private final Set<String> onLoops = new HashSet<>();

  PassNames(Opt opt, String pipeline) {
    this.opt = opt;
    this.pipeline = pipeline;
    String heading = "";
    for (String line : opt.run("", List.of("-print-passes")).out().lines().toList()) {
      String name = line.strip().replaceFirst("<.*", "");
      if (!line.startsWith(" ")) {
        heading = line;
      } else if (heading.contains("passes") && !heading.startsWith("Machine")) {
        byLetters.putIfAbsent(letters(name), name);
        if (heading.startsWith("Loop")) {
          onLoops.add(name);
        }
      }
    }
  }

  /** Returns the name of a pass, or its class if {@code opt} lists none like it. */
  String of(String passClass) {
    String stem = passClass.replaceFirst("Pass$", "");
    String name = IRREGULAR.getOrDefault(stem, stem);
    return byLetters.getOrDefault(letters(name), passClass);
  }

  /**
   * Returns the pipelines that run one pass alone: first by its plain name, and then with each set
   * of parameters that it has in the whole pipeline.
   */
  List<String> waysToRun(String name) {
    Set<String> ways = new LinkedHashSet<>(List.of(name));
    OptResult expanded =
        opt.run("", List.of("-disable-output", "-print-pipeline-passes", "-passes=" + pipeline));
    Pattern.compile("(?<![\\w-])" + Pattern.quote(name) + "<[^>]+>")
        .matcher(pipeline + "," + expanded.out())
        .results()
        .forEach(found -> ways.add(found.group()));
    if (onLoops.contains(name)) {
      List.copyOf(ways).forEach(way -> ways.add("loop-mssa(" + way + ")"));
    }
    return List.copyOf(ways);
  }

  private static String letters(String name) {
    return name.replace("-", "").toLowerCase(Locale.ROOT);
  }
}
