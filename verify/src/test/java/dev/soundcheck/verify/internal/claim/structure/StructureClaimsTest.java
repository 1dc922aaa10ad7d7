package dev.soundcheck.verify.internal.claim.structure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.rewrite.internal.ShippedRewrites;
import dev.soundcheck.rewrite.internal.place.InsertionPoint;
import dev.soundcheck.rewrite.internal.place.Placement;
import dev.soundcheck.rewrite.internal.place.PlacementProblem;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verdict;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.rule.RuleClaim;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructureClaimsTest {
  private static final Verifier VERIFIER = new Verifier();
  private static final Type I8 = new Type.Int(8);
  private static final IrFunction LOOP =
      IrReader.function(
          """
          define void @host(i8 %x, i1 %p, i8 %v) {
          entry:
            %e = add i8 %x, 1
            br label %head
          head:
            br i1 %p, label %body, label %exit
          body:
            %u = add i8 %v, 1
            br label %head
          exit:
            ret void
          }
          """);

  @AfterAll
  static void close() {
    VERIFIER.close();
  }

  private static PlacementProblem problem(Opcode opcode) {
    Instruction made =
        Instruction.of(opcode, "v", I8, new Register("x", I8), new Register("e", I8));
    return new PlacementProblem(LOOP, List.of(made));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ADD  | entry | 1 | proved",
        "ADD  | entry | 0 | refuted: %v at %entry:0 is not dominated by its operand %e",
        "ADD  | body  | 1 | refuted: %v at %body:1 does not dominate its use at %body:0",
        "ADD  | body  | 0 | refuted: %v is at %body:0, but %entry:1 is in a shallower loop",
        "ADD  | body  | 9 | refuted: some instruction is at no point that can hold it",
        "UDIV | body  | 0 | proved",
        "UDIV | entry | 1 | refuted: %v at %entry:1 can be undefined behaviour where no user follows"
      })
  void placementIsJudged(Opcode opcode, String block, int index, String verdict) {
    Placement answer = new Placement.Found(Map.of("v", new InsertionPoint(block, index)));
    assertEquals(verdict, VERIFIER.check(new BestPlacement(problem(opcode), answer)).toString());
  }

  @Test
  void givingUpIsWrongWhereAPlaceExists() {
    assertEquals(
        "refuted: every instruction has a place, though the placer found none",
        VERIFIER
            .check(new BestPlacement(problem(Opcode.ADD), new Placement.Impossible("?")))
            .toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DEPTH_FIRST        | r a b c d | proved",
        "DEPTH_FIRST        | r a c d b | refuted: the order should be r a b c d",
        "POST_ORDER         | b d c a r | proved",
        "REVERSE_POST_ORDER | r a c d b | proved",
        "WHOLE_REGIONS      | r a c d b | refuted: r is split: d comes before its member b",
        "WHOLE_REGIONS      | a r c b d | refuted: a comes before its region r",
        "WHOLE_REGIONS      | r a c b   | refuted: d is never visited",
        "WHOLE_REGIONS      | r a c b d | proved"
      })
  void orderIsJudged(RegionOrder.Manner manner, String order, String verdict) {
    RegionGraph graph =
        RegionGraph.parse(
            "region r from a to c -> d\nblock a in r -> b c\nblock b in r -> a\nblock c in r\nblock d");
    assertEquals(
        verdict,
        VERIFIER.check(new RegionOrder(graph, manner, List.of(order.split(" ", -1)))).toString());
  }

  private static IrFunction select(String predicate, String weights) {
    return IrReader.function(
        "define i8 @f(i8 %x, i8 %y) {\n%c = icmp "
            + predicate
            + " i8 %x, %y\n"
            + "%r = select i1 %c, i8 %x, i8 %y, !prof !{!\"branch_weights\", "
            + weights
            + "}\nret i8 %r\n}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "slt | i32 1, i32 9 | PROVED",
        "slt | i32 9, i32 1 | REFUTED",
        "sge | i32 9, i32 1 | PROVED",
        "sge | i32 1, i32 9 | REFUTED",
        "sgt | i32 9, i32 1 | REFUTED"
      })
  void weightsMustGoWithTheCondition(String predicate, String weights, Verdict verdict) {
    Claim claim =
        new BranchWeights(select("slt", "i32 1, i32 9"), "r", select(predicate, weights), "r");
    assertEquals(verdict, VERIFIER.check(claim).verdict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "%r = xor %x, %y                  | PROVED",
        "%r = add %y, %x                  | REFUTED",
        "%t = or %x, 0; %r = add %t, %y   | UNKNOWN"
      })
  void onlyARepeatedStateRefutesTermination(String target, Verdict verdict) {
    Rule rule = RuleReader.rule("%r = add %x, %y\n=>\n" + target.replace(';', '\n'));
    IrFunction input =
        IrReader.function("define i8 @f(i8 %x, i8 %y) {\n%r = add i8 %x, %y\nret i8 %r\n}");
    assertEquals(verdict, VERIFIER.check(new RewriteTermination(List.of(rule), input)).verdict());
  }

  @ParameterizedTest
  @CsvSource({"sge, REFUTED", "slt, UNKNOWN"})
  void anUndecidedSelectHidesNoLaterRefutation(String predicate, Verdict verdict) {
    IrFunction after =
        IrReader.function(
            """
            define i8 @f(i8 %x, i8 %y) {
              %c = icmp PREDICATE i8 %x, %y
              %new = select i1 %c, i8 %y, i8 %x, !prof !{!"branch_weights", i32 2, i32 3}
              %r = select i1 %c, i8 %x, i8 %new, !prof !{!"branch_weights", i32 1, i32 9}
              ret i8 %r
            }
            """
                .replace("PREDICATE", predicate));
    assertEquals(
        verdict,
        BranchWeights.check(select("slt", "i32 1, i32 9"), after, "r", VERIFIER).verdict());
  }

  @Test
  void everyShippedRuleIsProvedForPartlyUndefInputs() {
    Verifier narrow = VERIFIER.withOptions(Options.builder().widths(1, 3).build());
    for (Rule rule : ShippedRewrites.rules()) {
      assertEquals("proved", narrow.check(new RuleClaim(rule)).toString(), rule.name());
    }
  }
}
