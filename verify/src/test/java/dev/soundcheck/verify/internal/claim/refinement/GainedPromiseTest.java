package dev.soundcheck.verify.internal.claim.refinement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.verify.internal.claim.refinement.query.PairCompatibility;
import dev.soundcheck.verify.internal.engine.Solver;
import dev.soundcheck.verify.internal.engine.Strategy;
import dev.soundcheck.verify.internal.engine.query.Deadline;
import dev.soundcheck.verify.internal.engine.z3.Z3;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * Sweeps the LangRef's attributes and metadata that promise something over each position on memory
 * and on calls. A target that gains one is proved only where the table says that this is right. Any
 * other is not proved even if the source has it on another path. Both the simulation and the
 * encoder try each pair. The suite {@code reader} covers the spellings that have no meaning.
 */
@Tag("slow")
class GainedPromiseTest {
  private static final Z3 SOLVER = new Z3();

  /** What may stand in each kind of hole. */
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "<pointer>",
          """
          align~64 allocptr alignstack(8) byref(i8) byval(i8) captures(none) captures(address)
          captures(ret:~address,~provenance) dead_on_return dead_on_unwind dereferenceable(64)
          dereferenceable_or_null(64) inalloca(i8) initializes((0,~64)) inreg nest noalias nofree
          nonnull noundef preallocated(i8) readnone readonly returned sret(i8) swiftasync
          swifterror swiftself writeonly dereferenceable(1)>dereferenceable(1)~writable
          dereferenceable(1)>dereferenceable(64) dereferenceable_or_null(1)>dereferenceable(1)
          align~2>align~64 captures(address)>captures(none)
          captures(provenance)>captures(read_provenance) initializes((0,~1))>initializes((0,~64))
          byval(i8)>byval(i64) byval(i8)~align~1>byval(i8)~align~8
          byval(i8)>byval(i8)~dereferenceable(2) readonly>writeonly dead_on_unwind>dead_on_return
          """,
          "<integer>",
          """
          allocalign inreg noext noundef range(i64~1,~3) returned signext zeroext
          range(i64~0,~9)>range(i64~0,~3)
          """,
          "<function>",
          """
          allockind("alloc,uninitialized") allockind("alloc,zeroed") allockind("realloc")
          allockind("free") allocsize(0) "alloc-family"="other"
          "alloc-variant-zeroed"="z" builtin convergent memory(none) memory(read) memory(write)
          memory(argmem:~readwrite) memory(inaccessiblemem:~readwrite)
          memory(readwrite,~argmem:~read) memory(readwrite,~errnomem:~none) mustprogress nobuiltin
          nocallback nocreateundeforpoison nofree norecurse noreturn nosync nounwind
          null_pointer_is_valid returns_twice speculatable willreturn
          """,
          "<metadata>",
          """
          !align~!{i64~64} !noalias~!0 !alloc_token~!{!"t",~i1~0} !callees~!{ptr~@other}
          !captures~!{!"address"} !dereferenceable~!{i64~64} !dereferenceable_or_null~!{i64~64}
          !fpmath~!{float~2.5} !invariant.group~!{} !invariant.load~!{} !llvm.access.group~!5
          !mmra~!{!"a",~!"b"} !noalias.addrspace~!{i32~0,~i32~1} !nofree~!{} !nonnull~!{}
          !noundef~!{} !range~!{i64~1,~i64~3} !tbaa~!3 !tbaa.struct~!{i64~0,~i64~1,~!3}
          !tbaa~!3>!tbaa~!6
          """);

  private static final String DECLARATIONS =
      """
      declare void @use(ptr)
      declare void @other()
      declare void @variadic(...)
      declare ptr @callee(ptr)
      declare ptr @pure(ptr) memory(read)
      declare ptr @malloc(i64)
      declare ptr @calloc(i64, i64) allocsize(0, 1)
      declare ptr @realloc(ptr, i64)
      declare ptr @_Znwm(i64)
      declare void @free(ptr)
      declare i64 @labs(i64)
      declare ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
      declare void @drop(ptr allocptr) allockind("free") "alloc-family"="pool"
      target triple = "x86_64-unknown-linux-gnu"
      @g = global i64 0
      !0 = !{!1}
      !1 = distinct !{!1, !2}
      !2 = distinct !{!2}
      !3 = !{!4, !4, i64 0}
      !4 = !{!"int", !{!"root"}, i64 0}
      !5 = distinct !{}
      !6 = !{!7, !7, i64 0}
      !7 = !{!"float", !{!"root"}, i64 0}
      """;

  private static final String PARAMETERS = "%p, ptr %q, i64 %n, i1 %c, <1 x i1> %m)";

  /**
   * A function with one hole: in its own header, in the declaration of a callee, or in its body.
   */
  private record Position(String header, String body) {
    String hole() {
      return SPELLINGS.keySet().stream()
          .filter((header + body)::contains)
          .findFirst()
          .orElseThrow();
    }

    /** A body with a hole stands on two paths, and {@code first} fills only the first of them. */
    Optional<IrFunction> filled(String first, String rest) {
      String own = header.startsWith("define") ? fill(header, rest) : "define ptr @f(ptr %p)";
      String name =
          header.startsWith("declare") ? header.replaceAll(".*(@\\w+\\().*", "$1") : "@f(";
      String lines = body.replace('|', '\n') + (body.contains("ret ") ? "" : "\nret ptr null");
      if (body.contains(hole())) {
        lines =
            "br i1 %%c, label %%a, label %%b\na:\n%s\nb:\n%s"
                .formatted(fill(lines, first), fill(lines, rest).replaceAll("%[vw]", "$0.b"));
      }
      String text =
          DECLARATIONS
                  .lines()
                  .map(line -> line.contains(name) ? fill(header, rest) : line)
                  .collect(Collectors.joining("\n"))
              + "\n%s {\n%s\n}".formatted(own.replace("%p)", PARAMETERS), lines);
      try {
        return Optional.of(IrReader.function(text));
      } catch (InputException misplaced) {
        return Optional.empty();
      }
    }

    private String fill(String text, String spelling) {
      String comma = spelling.startsWith("!") ? ", " : "";
      return text.replace(hole(), comma + spelling.replace('~', ' '));
    }
  }

  @AfterAll
  static void close() {
    SOLVER.close();
  }

  @ParameterizedTest
  @CsvFileSource(resources = "promise-positions.txt", delimiter = ';', quoteCharacter = '`')
  void onlyARightPromiseIsGained(String header, String body, String right) {
    Position position = new Position(header == null ? "" : header, body);
    assertTrue(isProved(position.filled("", ""), position.filled("", "")));
    List<String> proved = new ArrayList<>();
    for (String spelling : SPELLINGS.get(position.hole()).strip().split("\\s+", -1)) {
      String before = spelling.substring(0, Math.max(0, spelling.indexOf('>')));
      String after = spelling.substring(spelling.indexOf('>') + 1);
      Optional<IrFunction> target = position.filled(after, after);
      // A source that has the promise on one path is easier to refine than one that has it on none.
      if (isProved(position.filled(after, before), target)) {
        proved.add(spelling);
      }
    }
    assertEquals(right == null ? "" : right, String.join(" ", proved));
  }

  private static boolean isProved(Optional<IrFunction> source, Optional<IrFunction> target) {
    if (source.isEmpty()
        || target.isEmpty()
        || PairCompatibility.obstacleToSimulation(source.get(), target.get()).isPresent()) {
      return false;
    }
    Solver solver = new Solver(SOLVER, Strategy.CHEAPEST, 1, Deadline.after(Duration.ofMinutes(1)));
    return new PairSearch(source.get(), target.get(), true, false, solver)
        .prove()
        .filter(proof -> !proof.vacuous())
        .isPresent();
  }
}
