package dev.soundcheck.verify.internal.claim.structure;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.rewrite.internal.place.InsertionPoint;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.Verifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The claim that {@code answer} is a legal and best placement. Each new instruction is dominated by
 * its operands, dominates its users, and is not speculated if it can be undefined behaviour. Among
 * such points it has the least loop depth, and then comes latest. An answer of "impossible" is
 * right if some instruction has no legal point.
 */
public record BestPlacement(PlacementProblem problem, Placement answer) implements Claim {
  /** The checker tries every point, so it takes only small functions. */
  private static final int MAX_INSTRUCTIONS = 500;

  @Override
  public Result checkWith(Verifier verifier) {
    if (size() > MAX_INSTRUCTIONS) {
      return Result.unknown(
          "placement is checked on at most " + MAX_INSTRUCTIONS + " instructions");
    }
    Misplacement witness = new Misplacement(this);
    return witness
        .reproduce()
        .map(reason -> Result.refuted("brute force", reason, witness))
        .orElseGet(() -> Result.proved("brute force"));
  }

  /** Returns the lines of one block, with a {@code +} before each new instruction put there. */
  public List<String> listing(String block) {
    List<String> lines = new ArrayList<>(List.of(Names.quoted(block) + ":"));
    List<Instruction> instructions = problem.function().block(block).instructions();
    for (int i = 0; i < instructions.size(); i++) {
      for (Instruction added : problem.instructions()) {
        if (new InsertionPoint(block, i).equals(points().get(added.name()))) {
          lines.add("+ " + added);
        }
      }
      lines.add("  " + instructions.get(i));
    }
    return lines;
  }

  private int size() {
    return problem.function().instructions().size() + problem.instructions().size();
  }

  private Map<String, InsertionPoint> points() {
    return answer instanceof Placement.Found found ? found.points() : Map.of();
  }

  /** A witness, which is the answer itself. */
  public record Misplacement(BestPlacement claim) implements Refutation {
    @Override
    public Map<String, String> inputs() {
      Map<String, String> inputs = new LinkedHashMap<>();
      claim.points().forEach((name, point) -> inputs.put(Names.local(name), point.toString()));
      return inputs;
    }

    @Override
    public int instructions() {
      return claim.size();
    }

    @Override
    public Optional<String> reproduce() {
      return claim.size() > MAX_INSTRUCTIONS
          ? Optional.empty()
          : new PlacementOracle(claim.problem()).fault(claim.answer());
    }

    @Override
    public List<String> explain() {
      List<String> lines = new ArrayList<>();
      claim.problem().function().blocks().forEach(b -> lines.addAll(claim.listing(b.label())));
      if (claim.answer() instanceof Placement.Impossible impossible) {
        claim.problem().instructions().forEach(added -> lines.add("? " + added));
        lines.add("no place: " + impossible.reason());
      }
      return lines;
    }
  }
}
