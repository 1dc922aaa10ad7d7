package dev.soundcheck.counterexamples.internal.export;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.counterexamples.internal.format.Linker;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.claim.rule.Cores;
import dev.soundcheck.verify.internal.claim.rule.RuleProver;
import dev.soundcheck.verify.internal.claim.rule.RuleRefutation;
import dev.soundcheck.verify.internal.claim.rule.RuleWitness;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Writes rules, pairs and counterexamples in one format. Each becomes a piece, and pieces with
 * different ids can share a document. Any method may throw {@link NotExported}.
 */
public final class Exporter {
  private static final int LONGEST_ID = 80;
  static final String LIT_HEADER =
      "; NOTE: Fill in the checks with llvm/utils/update_test_checks.py.\n"
          + runLine("instcombine")
          + "\n";

  private final LitExpectations expectations = new LitExpectations();
  private final Format format;
  private final Verifier verifier;
  private final Cores cores;
  private final boolean alone;

  /**
   * Makes an exporter, which many threads may share.
   *
   * @param alone whether each piece gets a document of its own, so that a pair can be just
   *     {@code @src} and {@code @tgt}
   */
  public Exporter(Format format, Verifier verifier, Cores cores, boolean alone) {
    this.format = format;
    this.verifier = verifier;
    this.cores = cores;
    this.alone = alone;
  }

  /**
   * Returns a word made from {@code name} that is safe in IR, in Java and as a file's name.
   *
   * @param taken the earlier ids in lower case, to which the new id is added
   */
  public static String id(String name, Set<String> taken) {
    String word = name.replaceAll("[^A-Za-z0-9]+", "_").replaceAll("^_|_$", "");
    word = word.matches("[A-Za-z].*") ? word : "fold_" + word;
    String stem = word.substring(0, Math.min(word.length(), LONGEST_ID));
    String id = stem;
    for (int n = 2; !taken.add(id.toLowerCase(Locale.ROOT)); n++) {
      id = stem + "_" + n;
    }
    return id;
  }

  /** Returns what should become of the lit tests that have been written so far. */
  public LitExpectations expectations() {
    return expectations;
  }

  static String runLine(String passes) {
    return "; RUN: opt < %s -passes="
        + (passes.matches("\\w+") ? passes : "'" + passes + "'")
        + " -S | FileCheck %s";
  }

  /** Returns the piece for a rule. A wrong rule is shown at widths where it is wrong. */
  public String rule(Rule rule, String id) {
    return cores.using(() -> rule(new RuleProver(verifier, cores), rule, id));
  }

  /** Returns the piece for a pair of functions. */
  public String pair(Refinement pair, String id) {
    Optional<String> obstacle = PairCompatibility.obstacle(pair.source(), pair.target());
    if (obstacle.isPresent()) {
      throw new NotExported(obstacle.get());
    }
    if (format == Format.LIT) {
      expectations.positive(id, pair.target());
    }
    return switch (format) {
      case LIT ->
          IrText.comment("To become:\n" + IrPrinter.print(pair.target()).replace(':', ';'))
              + LitTests.test(id, "The fold.", pair.source());
      case ALIVE2 -> print(pair, alone ? "" : "_" + id);
      case JUNIT ->
          JUnitText.pair(id, print(pair, ""), verifier.check(pair).verdict(), verifier.options());
      case SMT2 -> IrText.comment(id) + SmtText.pair(pair, verifier);
      case MARKDOWN ->
          MarkdownText.pair(id, print(pair, ""), verifier.check(pair), verifier.options());
    };
  }

  /** Returns the piece for a stored counterexample. */
  public String entry(Entry entry, String id) {
    if (format == Format.JUNIT) {
      return JUnitText.entry(id, entry.text());
    }
    Refutation refutation = entry.refutation();
    if (refutation instanceof RuleRefutation against) {
      Rule rule = against.claim().rule();
      if (rule.hasMemory()) {
        throw new NotExported("the rule has pointers or memory, so only junit can hold it");
      }
      if (rule.semantics() != Semantics.LLVM) {
        throw new NotExported("the rule is not in LLVM's semantics, so only junit can hold it");
      }
      if (format == Format.MARKDOWN) {
        return markdown(
            new RuleStatus(rule, against.typing(), Optional.of(against.witness()), null, List.of()),
            new RuleProver(verifier, cores).solver().deadline());
      }
      return format == Format.LIT
          ? heading(rule)
              + negative(id + LitTests.AGAINST, LitTests.against(rule, against.witness(), id))
          : heading(rule) + pair(RulePairs.particular(rule, against.witness()), id);
    }
    if (!(refutation.claim() instanceof Refinement pair)) {
      throw new NotExported(
          "an entry of the kind " + entry.kind() + " is no fold, so it has only a junit form");
    }
    return switch (format) {
      case LIT ->
          negative(
              id,
              LitTests.test(
                  id, "Negative test. A fold of this function was wrong.", pair.source()));
      case SMT2 ->
          pair(
              refutation instanceof Mismatch mismatch
                  ? withUndefArguments(pair, mismatch.witness())
                  : pair,
              id);
      case ALIVE2, JUNIT, MARKDOWN -> pair(pair, id);
    };
  }

  /**
   * Returns the document that holds {@code pieces}, named after {@code id} where it needs a name.
   */
  public String document(String id, List<String> pieces) {
    return switch (format) {
      case LIT -> LIT_HEADER + "\n" + IrText.withoutDirectives(IrText.module(pieces));
      case ALIVE2 -> IrText.module(pieces);
      case JUNIT -> JUnitText.testClass(id, pieces);
      case MARKDOWN -> String.join("", pieces).stripTrailing() + "\n";
      case SMT2 -> String.join("(reset)\n\n", pieces);
    };
  }

  private String rule(RuleProver prover, Rule rule, String id) {
    RuleStatus finding = RuleStatus.of(prover, rule, format == Format.MARKDOWN);
    Optional<RuleWitness> witness = finding.witness();
    // Deciding the rule may use up the time limit, so writing has a limit of the same length.
    RuleProver writing = new RuleProver(verifier, cores);
    Deadline deadline = writing.solver().deadline();
    return switch (format) {
      case LIT ->
          heading(rule)
              + "\n"
              + LitTests.of(writing, rule, finding.typing(), id, expectations)
              + witness
                  .map(
                      against ->
                          negative(id + LitTests.AGAINST, LitTests.against(rule, against, id)))
                  .orElse("");
      case ALIVE2 -> heading(rule) + "\n" + proofs(finding, alone ? "" : "_" + id, deadline);
      case MARKDOWN -> markdown(finding, deadline);
      case JUNIT ->
          JUnitText.rule(
              id,
              rule,
              witness.isPresent()
                  ? Verdict.REFUTED
                  : finding.proved() ? Verdict.PROVED : Verdict.UNKNOWN,
              verifier.options());
      case SMT2 ->
          witness.filter(RuleWitness::hasUndef).isPresent()
              ? heading(rule) + SmtText.pair(RulePairs.particular(rule, witness.get()), verifier)
              : finding.typings().stream()
                  .map(
                      t ->
                          heading(rule)
                              + IrText.comment("At " + t + ".")
                              + SmtText.rule(rule, t, writing))
                  .collect(Collectors.joining("(reset)\n\n"));
    };
  }

  private String markdown(RuleStatus finding, Deadline deadline) {
    return MarkdownText.rule(
        finding, IrText.module(List.of(proofs(finding, "", deadline))), verifier.options());
  }

  private String negative(String test, String text) {
    expectations.negative(test);
    return text;
  }

  private String proofs(RuleStatus finding, String suffix, Deadline deadline) {
    StringBuilder text = new StringBuilder();
    List<Typing> typings = finding.typings();
    for (Typing typing : typings) {
      NotExported.unlessInTime(deadline);
      Refinement pair = RulePairs.general(new Instance(finding.rule(), typing));
      // An assume also rules out poison, and an argument is never partly undef, so the general
      // pair can be right where the rule is wrong.
      if (finding.witness().isPresent() && verifier.check(pair).verdict() != Verdict.REFUTED) {
        pair = RulePairs.particular(finding.rule(), finding.witness().get());
        text.append(
            "; The rule is wrong in a way that arguments cannot show, so this is a case of it.\n");
      }
      String predicates =
          typing.predicates().values().stream()
              .map(choice -> "." + choice)
              .collect(Collectors.joining());
      text.append(print(pair, suffix + (typings.size() > 1 ? predicates : ""))).append('\n');
    }
    return text.toString();
  }

  /** A query has no undef arguments, so the witness's undef arguments become literals. */
  private static Refinement withUndefArguments(Refinement pair, Inputs witness) {
    UnaryOperator<IrFunction> fill =
        function -> {
          IrFunction filled = function;
          for (int i = 0; i < witness.arguments().size(); i++) {
            if (witness.arguments().get(i).hasUndef()) {
              filled =
                  Edits.replace(
                      filled, function.parameters().get(i).name(), witness.arguments().get(i));
            }
          }
          return filled;
        };
    return new Refinement(fill.apply(pair.source()), fill.apply(pair.target()));
  }

  /** In a test for lit, a rule's name could hold a command, and the tests' names show it anyway. */
  private String heading(Rule rule) {
    String text = rule.toString();
    return IrText.comment(format == Format.LIT ? text.substring(text.indexOf('\n') + 1) : text);
  }

  private static String print(Refinement pair, String suffix) {
    return Linker.ofPair(pair.source(), pair.target(), suffix).text();
  }
}
