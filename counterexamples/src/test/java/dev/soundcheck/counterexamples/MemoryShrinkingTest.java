package dev.soundcheck.counterexamples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.counterexamples.internal.kinds.Kinds;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.Mismatch;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Refutation;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shrinks witnesses that are as untidy as a solver's, and asserts all that is then shown. */
class MemoryShrinkingTest {
  /** Returns a pair whose two bodies follow {@code header}, with a witness of these lines. */
  private static Mismatch mismatch(
      String module, String header, String source, String target, String... witness) {
    String text =
        "; soundcheck counterexample, format 2\n; kind: pair\n; witness: "
            + String.join("\n; witness: ", witness)
            + "\n; seed: 0\n\n"
            + (module + "\ndefine " + header.replace("@f", "@src") + " {\n" + source + "\n}")
            + ("\ndefine " + header.replace("@f", "@tgt") + " {\n" + target + "\n}");
    return (Mismatch) Entry.read(SourceText.of(text, "entry")).refutation();
  }

  private static String explained(Refutation refutation) {
    return String.join("\n", refutation.explain()) + "\n";
  }

  private static Refutation shrunk(Mismatch mismatch) {
    try (Verifier verifier = new Verifier(Options.builder().build())) {
      return Shrinker.shrink(mismatch, verifier);
    }
  }

  @Test
  void aliasesOnlyWhereTheFailureNeedsIt() {
    Mismatch found =
        mismatch(
            "",
            "void @f(ptr %p, ptr %q, ptr %r, ptr %unused)",
            "store i8 1, ptr %q\n%v = load i16, ptr %p\nstore i16 %v, ptr %r\nret void",
            "%v = load i16, ptr %p\nstore i8 1, ptr %q\nstore i16 %v, ptr %r\nret void",
            "block77 is 200 bytes at 0xfffe1230, heap",
            "block9 is 50 bytes at 0x31",
            "holds block77 + 10: 5a 00 33 poison",
            "%p = block77 + 10",
            "%q = block77 + 11",
            "%r = block77 + 100",
            "%unused = block9 + 3");
    assertEquals(
        """
        inputs   %p = block1   %q = block1   %r = block2   %unused = null
        memory   block1   2 bytes: all 00
                 block2   2 bytes: all 00
                 %p and %q point into block1
        source   store i8 1, ptr %q
                 %v = load i16, ptr %p   1
                 store i16 %v, ptr %r
                 returns
        target   %v = load i16, ptr %p   0
                 store i8 1, ptr %q
                 store i16 %v, ptr %r
                 returns
        differs  block2  +0  +1
                 source  01  00
                 target  00  00
                         ^^
        """,
        explained(Kinds.shrinkWitness(found)));
  }

  @Test
  void aStoredPointerFollowsItsBlock() {
    String load = "%q = load ptr, ptr %p\n%v = load i8, ptr %q\n";
    Mismatch found =
        mismatch(
            "",
            "i8 @f(ptr %p)",
            load + "ret i8 %v",
            load + "ret i8 0",
            "block5 is 64 bytes at 0x88",
            "block3 is 9 bytes at 0x777",
            "holds block5 + 8: 7b>block3 07",
            "holds block3 + 3: ff c4 12",
            "%p = block5 + 8");
    assertEquals(
        Map.of("%p", "block1", "block1", "8 bytes: [block2]", "block2", "1 byte: 01"),
        Kinds.shrinkWitness(found).inputs());
  }

  @Test
  void aGlobalKeepsItsSizeAndAlignment() {
    Mismatch found =
        mismatch(
            "@g = external global [40 x i8], align 16384",
            "i8 @f()",
            "%v = load i8, ptr @g\nret i8 %v",
            "ret i8 0",
            "block8 is 40 bytes at 0x7770000, for @g",
            "holds block8: 06 09");
    assertEquals(
        Optional.of("block1 is 40 bytes at 0x4000, for @g\nholds block1: 01"),
        Entry.builder(Kinds.shrinkWitness(found)).build().field("witness"));
  }

  @Test
  void aMisalignedLoadDoesNotBecomeOneOutOfBounds() {
    String rest = "\n%w = load i32, ptr %p, align 8\ncall void @use(i64 %v)\nret i32 %w";
    Mismatch found =
        mismatch(
            "declare void @use(i64)",
            "i32 @f(ptr noalias nonnull %p)",
            "%v = load i64, ptr %p, align 8" + rest,
            "%v = load i64, ptr %p, align 16" + rest,
            "block2 is 99 bytes at 0x5550",
            "%p = block2 + 24");
    assertEquals(
        """
        inputs   %p = block1
        memory   block1   8 bytes at 0x1008: all 00
        source   %v = load i64, ptr %p, align 8    0
                 call void @use(i64 %v)
                 returns
        target   %v = load i64, ptr %p, align 16   undefined: the pointer is not aligned to 16
        """,
        explained(shrunk(found)));
  }

  @Test
  void dropsTheGlobalsAndAttributesThatAreNotTheBug() {
    String before = "store volatile i32 3, ptr @g, align 4\n";
    Mismatch found =
        mismatch(
            "@g = external global i32",
            "void @f(ptr noalias nonnull %p)",
            before + "store i8 1, ptr %p\nret void",
            before + "store i8 2, ptr %p\nret void",
            "block1 is 4 bytes at 0x10, for @g",
            "block2 is 9 bytes at 0x20",
            "%p = block2 + 8");
    String text = Entry.builder(shrunk(found)).build().text();
    assertEquals(
        """
        define void @src(ptr %p) {
        entry:
          store i8 1, ptr %p
          ret void
        }

        define void @tgt(ptr %p) {
        entry:
          store i8 2, ptr %p
          ret void
        }
        """,
        text.substring(text.indexOf("\n\n") + 2));
  }

  @Test
  void namesALocalBlockAndSaysWhatACalleeWrites() {
    String call = "%a = alloca i16\nstore i16 0, ptr %a\ncall void @set(ptr %a)\n";
    Mismatch found =
        mismatch(
            "declare void @set(ptr)",
            "void @f()",
            call
                + "%b = getelementptr i8, ptr %a, i64 1\n%v = load i8, ptr %b\n%c = getelementptr i8, ptr %a, i8 %v\ncall void @set(ptr %c)\nret void",
            call + "call void @set(ptr %a)\nret void",
            "call returns",
            "writes arg0: 63 02");
    Refutation small = Kinds.shrinkWitness(found);
    assertEquals(Map.of("call 1 writes", "01 at arg0 + 1"), small.inputs());
    assertEquals(
        Optional.of("the target calls @set(%a) where the source calls @set(%a + 1)"),
        small.reproduce());
  }

  @Test
  void storesAPairWhoseGlobalHasTheNameOfASide(@TempDir Path folder) throws IOException {
    UnaryOperator<String> module =
        body -> "@src = external global i8\ndefine void @f() {\n" + body + "\nret void\n}";
    Refinement pair =
        new Refinement(
            IrReader.function(module.apply("store i8 1, ptr @src")),
            IrReader.function(module.apply("store i8 2, ptr @src")));
    MemoryBlock global =
        new MemoryBlock(
            1, "src", 0x1000, 1, MemoryBlock.Kind.WRITABLE, new TreeMap<>(), MemoryByte.of(0));
    Path file =
        new Store(folder)
            .add(
                Entry.builder(new Mismatch(pair, Inputs.of(List.of()).withMemory(List.of(global))))
                    .build());
    assertEquals(
        Optional.of("the target leaves another value in byte 0 of @src.callee"),
        EntryFile.at(file).read().refutation().reproduce());
  }
}
