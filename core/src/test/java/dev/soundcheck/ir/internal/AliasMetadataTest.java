package dev.soundcheck.ir.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected answers are those of {@code opt -passes=aa-eval}. */
class AliasMetadataTest {
  private static final String NODES =
      """
      !0 = !{!"root"}
      !1 = !{!"char", !0, i64 0}
      !2 = !{!"int", !1, i64 0}
      !3 = !{!"float", !1, i64 0}
      !4 = !{!"S", !2, i64 0, !2, i64 4}
      !5 = !{!"T", !3, i64 0, !4, i64 4}
      !6 = !{!"S", !2, i64 0, !3, i64 4}
      !7 = !{!"other", !{!"another root"}, i64 0}
      !8 = !{!"old", !1}
      !10 = distinct !{!10}
      !11 = distinct !{!11}
      !12 = distinct !{!12, !10, !"same"}
      !13 = distinct !{!13, !10, !"same"}
      !14 = distinct !{!14, !11}
      """;

  private static IrFunction stores(String first, String second) {
    return IrReader.function(
        "define void @f(ptr %p, ptr %q) {\nstore i8 0, ptr %p, "
            + first
            + "\nstore i8 0, ptr %q, "
            + second
            + "\nret void\n}\n"
            + NODES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          !tbaa !{!2, !2, i64 0}         | !tbaa !{!3, !3, i64 0}  | true
          !tbaa !{!2, !2, i64 0}         | !tbaa !{!1, !1, i64 0}  | false
          !tbaa !{!4, !2, i64 0}         | !tbaa !{!4, !2, i64 4}  | true
          !tbaa !{!4, !2, i64 4}         | !tbaa !{!2, !2, i64 0}  | false
          !tbaa !{!5, !2, i64 8}         | !tbaa !{!4, !2, i64 4}  | false
          !tbaa !{!5, !2, i64 4}         | !tbaa !{!4, !2, i64 4}  | true
          !tbaa !{!4, !2, i64 0}         | !tbaa !{!6, !2, i64 0}  | true
          !tbaa !{!2, !2, i64 0}         | !tbaa !{!7, !7, i64 0}  | false
          !tbaa !8                       | !tbaa !{!2, !2, i64 0}  | true
          !tbaa !8                       | !tbaa !{!1, !1, i64 0}  | false
          !tbaa !8                       | !noalias !{!12}         | false
          !alias.scope !{!12}            | !noalias !{!12}         | true
          !alias.scope !{!12}            | !noalias !{!13}         | false
          !alias.scope !{!12, !13}       | !noalias !{!12}         | false
          !alias.scope !{!12, !13, !14}  | !noalias !{!14}         | true
          !noalias !{!12}                | !noalias !{!12}         | false
          """)
  void tellsAccessesApartBeforeAndAfterPrinting(String first, String second, boolean disjoint) {
    IrFunction written = stores(first, second);
    for (IrFunction function : List.of(written, IrReader.function(IrPrinter.print(written)))) {
      List<Instruction> both = function.instructions();
      assertEquals(List.of(), function.doubts());
      assertEquals(disjoint, AliasMetadata.areDisjoint(both.get(0), both.get(1)));
      assertEquals(disjoint, AliasMetadata.areDisjoint(both.get(1), both.get(0)));
    }
  }

  @Test
  void aTypeImpliesThoseOnItsPath() {
    List<Instruction> all =
        stores("!tbaa !{!5, !2, i64 8}", "!tbaa !{!2, !2, i64 0, i64 1}").instructions();
    Instruction field = all.get(0);
    Instruction scalar = all.get(1);
    Instruction untyped = scalar.withMetadata(Metadata.NONE);
    assertEquals(
        List.of(true, false, true, false),
        List.of(
            AliasMetadata.typeFollowsFrom(scalar, field),
            AliasMetadata.typeFollowsFrom(field, scalar),
            AliasMetadata.typeFollowsFrom(untyped, field),
            AliasMetadata.typeFollowsFrom(field, untyped)));
    assertEquals(
        List.of(false, true),
        List.of(AliasMetadata.isInvariant(field), AliasMetadata.isInvariant(scalar)));
  }
}
