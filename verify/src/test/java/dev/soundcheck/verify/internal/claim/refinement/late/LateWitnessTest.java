package dev.soundcheck.verify.internal.claim.refinement.late;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verifier;
import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import dev.soundcheck.verify.internal.engine.Solver;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateWitnessTest {

  /** Each target differs from the source in one line, which matters only after 2^30 iterations. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      call void @use(i64 %wide) | add i32 %i | add nsw i32 %i | UNDEFINED
      call void @use(i64 %wide) | zext       | sext           | CALLS
      %unused = add i32 %i, 1   | zext       | sext           | VALUE
      %unused = add i32 %i, 1   | add i32 %i, 2 | add nuw i32 %i, 2 | UNDEFINED
      """)
  void findsAWitnessThatReproducesFromItsInputs(
      String body, String old, String replacement, Mismatch.Kind kind) {
    Refinement claim = new Refinement(read(text(body)), read(text(body).replace(old, replacement)));
    try (Verifier verifier =
        new Verifier(Options.builder().timeout(Duration.ofMinutes(2)).build())) {
      Solver solver = Solver.of(verifier);
      LateWitnessSearch.Found found =
          new LateWitnessSearch(claim.source(), claim.target(), solver)
              .run(() -> solver)
              .orElseThrow();
      assertFalse(found.jumps().isEmpty());
      assertEquals(
          Optional.of(kind),
          Jump.attach(new Mismatch(claim, found.inputs()), found.jumps()).kind());
    }
  }

  /** A witness may name any jumps, and none of them may make a function differ from itself. */
  @ParameterizedTest
  @CsvSource({"2000, 2000", "2000, 1999", "2000, 0", "0, 2000", "9000, 9000"})
  void callsAreSkippedOnlyOnBothSidesAlike(int ours, int theirs) {
    IrFunction function = read(text("call void @use(i64 %wide)"));
    Inputs inputs = Inputs.of(List.of(Constant.of(new Type.Int(32), 5000)));
    List<Jump> jumps =
        List.of(
            new Jump(false, 6, BigInteger.valueOf(ours)),
            new Jump(true, 6, BigInteger.valueOf(theirs)));
    assertEquals(
        Optional.empty(),
        Jump.attach(new Mismatch(new Refinement(function, function), inputs), jumps).kind());
  }

  /** Both sides divide by the fourth reply, which is zero. */
  @Test
  void theSourceSkipsNoReplyOnWhichTheTargetFailed() {
    IrFunction function =
        read("declare i32 @get()\n" + text("%got = call i32 @get()\n%q = udiv i32 1, %got"));
    Type type = new Type.Int(32);
    List<Reply> replies = Collections.nCopies(3, Reply.of(Constant.of(type, 1)));
    Inputs inputs =
        new Inputs(List.of(Constant.of(type, 20)), replies, List.of(), List.of(), List.of());
    List<Jump> jumps = List.of(new Jump(false, 7, BigInteger.valueOf(8)));
    assertEquals(
        Optional.empty(),
        Jump.attach(new Mismatch(new Refinement(function, function), inputs), jumps).kind());
  }

  /** Only the target jumps, and so forgets a checksum that it would have returned unchanged. */
  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aForgottenResultIsNoDifference(boolean inTarget) {
    IrFunction function =
        read(
            text("%hash = phi i64 [ 1, %entry ], [ %mixed, %loop ]\n%mixed = mul i64 %hash, 3")
                .replace("%wide = zext i32 %i to i64", "")
                .replace("ret i64 %wide", "ret i64 %hash"));
    Inputs inputs = Inputs.of(List.of(Constant.of(new Type.Int(32), 5000)));
    List<Jump> jumps = List.of(new Jump(inTarget, 5, BigInteger.valueOf(2000)));
    Mismatch mismatch =
        Jump.attach(new Mismatch(new Refinement(function, function), inputs), jumps);
    assertEquals(
        1, mismatch.explain().stream().filter(line -> line.matches(".*returns +poison")).count());
    assertEquals(Optional.empty(), mismatch.kind());
  }

  private static String text(String body) {
    return String.join(
        "\n",
        "declare void @use(i64)",
        "define i64 @f(i32 noundef %n) {",
        "entry: br label %loop",
        "loop: %i = phi i32 [ 0, %entry ], [ %next, %loop ]",
        "%wide = zext i32 %i to i64",
        body,
        "%next = add i32 %i, 2",
        "%go = icmp ult i32 %next, %n",
        "br i1 %go, label %loop, label %exit",
        "exit: ret i64 %wide",
        "}");
  }

  private static IrFunction read(String text) {
    return IrReader.function(text);
  }
}
