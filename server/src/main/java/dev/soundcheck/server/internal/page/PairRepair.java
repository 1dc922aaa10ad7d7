package dev.soundcheck.server.internal.page;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Expr;
import dev.soundcheck.rule.internal.Operation;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleStatement;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Carries a suggested rule's flags, constants and freezes back to the pair that it came from.
 * Statements are matched with instructions by name, which is a guess, so an edit is offered only
 * once the edited pair is proved.
 */
final class PairRepair {
  private static final Pattern LINE =
      Pattern.compile("(?<margin>\\s*+)[^;]*?(?<comment>(\\s*;.*)?)");

  private final SourceText text;
  private final NavigableMap<Integer, String> newLines = new TreeMap<>();

  private PairRepair(SourceText text) {
    this.text = text;
  }

  /** Returns the edit to the pair whose source is called {@code name}, if one is found. */
  static Optional<LineEdit> of(SourceText text, String name, Rule rule, Verifier verifier) {
    PairRepair repair = new PairRepair(text);
    pair(text, name)
        .ifPresent(
            pair -> {
              repair.restate(pair.source(), rule.source());
              repair.restate(pair.target(), rule.target());
            });
    return repair
        .edit()
        .filter(
            edit ->
                pair(SourceText.of(edit.applyTo(text), text.name()), name)
                    .filter(edited -> verifier.check(edited).verdict() == Verdict.PROVED)
                    .isPresent());
  }

  private static Optional<Refinement> pair(SourceText text, String name) {
    try {
      IrModule module = IrReader.read(text);
      Optional<IrFunction> target = module.function(name.replaceFirst("^src", "tgt"));
      return module.function(name).flatMap(source -> target.map(to -> new Refinement(source, to)));
    } catch (InputException e) {
      return Optional.empty(); // An edit has spoilt a line that held more than one instruction.
    }
  }

  private void restate(IrFunction function, List<RuleStatement> statements) {
    Map<String, Instruction> byName = new HashMap<>();
    function.instructions().forEach(instruction -> byName.put(instruction.name(), instruction));
    // A rule gives the result of both sides one name, whatever the pair calls each.
    function.instructions().stream()
        .filter(Instruction::hasResult)
        .reduce((earlier, later) -> later)
        .ifPresent(root -> byName.put(statements.get(statements.size() - 1).name(), root));
    Set<String> unplacedFreezes = new HashSet<>();
    Set<String> freezes = new HashSet<>();
    for (RuleStatement statement : statements) {
      Instruction old = byName.get(statement.name());
      if (old == null
          && statement.operation().equals(new Operation.Apply(Opcode.FREEZE, Set.of()))) {
        freezes.add(statement.name());
        unplacedFreezes.add(statement.name());
      } else if (old != null && old.operands().size() == statement.operands().size()) {
        restate(old, statement, freezes, unplacedFreezes);
      }
    }
  }

  private void restate(
      Instruction old, RuleStatement statement, Set<String> freezes, Set<String> unplacedFreezes) {
    List<String> lines = new ArrayList<>();
    List<Operand> operands = new ArrayList<>();
    for (Operand operand : old.operands()) {
      Expr wanted = statement.operands().get(operands.size());
      if (wanted instanceof Expr.Value value && freezes.contains(value.name())) {
        Register frozen = new Register(value.name(), operand.type());
        if (unplacedFreezes.remove(value.name())) {
          lines.add(frozen + " = freeze " + operand.type() + " " + operand);
        }
        operands.add(frozen);
      } else if (wanted instanceof Expr.Literal literal && operand.type() instanceof Type.Int) {
        operands.add(Constant.of(operand.type(), literal.value()));
      } else {
        operands.add(operand);
      }
    }
    Instruction changed = old.withOperands(operands).withFlags(statement.operation().flags());
    if (!changed.equals(old)) {
      Matcher parts = LINE.matcher(text.line(old.line()));
      if (parts.matches()) {
        lines.add(changed + parts.group("comment"));
        String margin = parts.group("margin");
        newLines.put(old.line(), margin + String.join("\n" + margin, lines));
      }
    }
  }

  private Optional<LineEdit> edit() {
    if (newLines.isEmpty()) {
      return Optional.empty();
    }
    String lines =
        IntStream.rangeClosed(newLines.firstKey(), newLines.lastKey())
            .mapToObj(line -> newLines.getOrDefault(line, text.line(line)))
            .collect(Collectors.joining("\n"));
    return Optional.of(new LineEdit(newLines.firstKey(), newLines.lastKey(), lines));
  }
}
